package intent

var adviceEntries = []entry{
	{Dive, "Convene the committee on a name.", []pattern{
		{"deep dive NVDA", `((do|run|start|give me|take) a?)? (deep dive|deepdive) =noun ((<of>|into)? (<stock>|{unknown}))?|{symbol} deep dive`},
		{"analyze Tesla", `(analyze|analyse|dive (into|on)|(run|convene|ask) the committee (on|about)) <stock>`},
	}},
	{Explain, "Say more about the last dive.", []pattern{
		{"why", `why (is that|that)?|explain (that|why)?|tell me (more|why)|whats the reasoning`},
		{"what did the bear say", `what (did|does|do) the <member> (say|think|find|argue)|(<what>|<show>) the <member> (case|argument|view|thesis)`},
	}},
	{Verdict, "Run a thesis through the decision ladder.", []pattern{
		{"what's the verdict on Microsoft", `(<what>|<show>)? (the|a|your)? (verdict (<of>? <stock>)?|{symbol} verdict)|run the ladder (on|for) <stock>`},
	}},
	{DoThat, "Stage the action of the last verdict.", []pattern{{"do that", `(do|stage) that`}}},
	{ReviewPortfolio, "Give the verdict on every thesis.", []pattern{
		{"review my portfolio", `(review|go (over|through)) all? <my>? (portfolio|theses|holdings|positions)|portfolio review`},
	}},
	{DraftThesis, "Have a model draft a thesis from your notes, for you to approve.", []pattern{
		{"draft a thesis for Apple", `(draft|write up?|create) (a|the|my)? (thesis <of> <stock>|{symbol} thesis)`},
	}},
	{RoboStart, "Start the robo trader.", []pattern{{"start the robo trader", `(<on>|run|launch) <robo>|(turn|switch)? <robo> on`}}},
	{RoboStop, "Stop the robo trader.", []pattern{{"stop the robo trader", `(<off>|halt) <robo>|(turn|switch|shut)? <robo> off`}}},
	{RoboStatus, "Say what the robo trader is doing.", []pattern{
		{"what is the robo trader doing", `<what> <robo> (doing|up to)|(<what>|<show>)? <robo> status|is <robo> (on|running)`},
	}},
	{Backtest, "Backtest the strategy note on a name.", []pattern{{"backtest NVDA", `((run|do|start) a?)? (backtest|back test) =noun <studied>`}}},
	{Optimize, "Search the strategy's parameters on a name.", []pattern{{"optimize SPY", `(optimize|optimise|run (the optimizer|an optimization)) <studied>`}}},
	{Research, "Run the research loop on a name.", []pattern{{"research the strategy on Apple", `(run|do|start)? research <studied>`}}},
	{Jobs, "Say how background jobs are going.", []pattern{
		{"what jobs are running", `what jobs are running|whats running|<ask> running? jobs|job status|(<what>|is) the (backtest|back test|optimizer|research|job) (going|doing|done|finished)`},
	}},
}

var booksEntries = []entry{
	{LogTrade, "Take in the files in the inbox.", []pattern{
		{"log the trade", `(log|import|book) (<my>|that|this|these) (trade[s]|confirmation[s])|(check|import|process) <my> inbox`},
	}},
	{RecordTrade, "Book something that happened at another broker. It is never an order.", []pattern{
		{"my Schwab Apple calls were assigned", `=past (my <broker>?|{count} of my <broker>?) {count}? <held> <at broker>? (were|was|got|have been|has been|just)* ((assigned|called away|exercised) =event:assigned|expired worthless? =event:expired) <circumstance>*`},
		{"I sold two Apple January 15 250 calls at Schwab for 3.10", `=past <at broker>? i just? (sold =sell|wrote =sell|bought back? =buy) =event:traded (<size>|my <broker>)? (<held>|<shares> of {symbol}) <circumstance>*`},
		{"I got assigned on my Fidelity Ford puts", `=past i (got|was) assigned =event:assigned on my <broker>? <held> <circumstance>*`},
	}},
	{ReviewCalls, "Go over the open covered calls.", []pattern{
		{"review my calls", `(review|go over) <my>? open? covered? calls|(<what>|<show>) my open? covered calls`},
	}},
	{Premium, "Say the premium collected.", []pattern{
		{"how much premium this year", `(how much (premium|income)|(<what>|<show>) my (premium income?|income)) ((have|did) i (made|make|collected|collect|earned|earn|take in|taken in))? (so far|<year>|(<of>|from) {symbol})*`},
	}},
	{SuggestCalls, "Offer a conservative, a balanced and an aggressive covered call.", []pattern{
		{"suggest covered calls on Apple", `(suggest|recommend|find me?) (some|a)? ({symbol} covered? call[s]|covered? call[s] (to sell)? ((<of>|against) (my? {symbol} (shares|stock)?|everything|all? my (holdings|portfolio)))?)`},
		{"what calls can I sell", `(what|which) covered? calls (can|should|could) i (sell|write) ((on|against) my? {symbol})?`},
	}},
	{TakeSuggestion, "Stage one of the suggested calls.", []pattern{
		{"take the balanced one", `(ill? take|sell|do|stage|go with|pick|give me) the (conservative =topic:conservative|balanced =topic:balanced|aggressive =topic:aggressive) (one|call)?`},
	}},
	{Drafts, "Say which drafts wait for approval.", []pattern{
		{"what drafts are waiting", `(what|which) drafts are (waiting|there)|<ask> (waiting|pending)? drafts|(are there)? any drafts waiting?`},
	}},
	{ApproveDraft, "Book a draft.", []pattern{{"approve draft 3", `(approve|accept) (the|that)? draft (number? {draft})?`}}},
	{DiscardDraft, "Throw a draft away.", []pattern{{"discard the draft", `(discard|reject|delete) (the|that)? draft (number? {draft})?`}}},
	{UndoImport, "Undo the last import.", []pattern{{"undo the import", `undo (<my>|that)? last? import`}}},
	{Lots, "Say the tax lots.", []pattern{{"show my Apple lots", `(<what>|<show>) <my> {symbol}? tax? lots (<of> {symbol})?`}}},
	{ExportBooks, "Write the books to a workbook.", []pattern{{"export my books", `export <my>? (books|trades|records) (for? <year>)?`}}},
}

var screenEntries = []entry{
	{Chart, "Show a chart, or change its bars or its span.", []pattern{
		{"show me NVDA", `(show me?|pull up|bring up|display|chart|graph) <stock> (on (the|a) <bars> chart?)?`},
		{"five minute chart", `(<show>|switch to|go to)? (the|a|an)? ({symbol} <bars>?|<bars> {symbol}?)? (chart|candles|bars) (<of> <stock>)?`},
		{"zoom to one month", `(zoom (in|out)? to|show me? the (last|past)) (the? (last|past))? (<length>|=length:1 (day =unit:1|week =unit:7|month =unit:30|year =unit:365))`},
	}},
	{ShowScreen, "Go to a page of the dashboard.", []pattern{
		{"show the journal", `(show me?|open|go back? to|switch to|pull up|bring up) <my>? (desk =topic:desk|committee =topic:committee|research =topic:research|books =topic:books|(journal|log) =topic:journal|health =topic:health) (page|screen|tab)?`},
	}},
	{OpenDashboard, "Open the dashboard in the browser.", []pattern{{"open the dashboard", `(open up?|show me?|launch|pull up|bring up) <my>? (dashboard|dash board)`}}},
	{CloseView, "Go back to the desk. It never closes a position.", []pattern{
		{"close that", `(close|hide|dismiss) (that|this|(the|that|this) (chart|chain|window|page|screen))|go back`},
	}},
}

var alertEntries = []entry{
	{Alert, "Announce once when a price crosses a level or moves by a percentage.", []pattern{
		{"alert me if Tesla drops below 300", `((alert|tell|notify|warn|ping) me|let me know|(set|create|add) (a|an) price? alert) (if|when|once|for when?|on) <stock> <trigger> today?`},
		{"set an alert on Apple at 260", `(set|create|add) (a|an) ({symbol} price? alert|price? alert (on|for) <stock>) (at|for) {level}`},
	}},
	{Alerts, "Say the alerts that are set.", []pattern{{"show my alerts", `<ask> (active|price)? alerts|what alerts (do i have set?|are set)`}}},
	{CancelAlert, "Remove alerts.", []pattern{
		{"cancel my Tesla alert", `<drop> <my>? ({symbol} alert[s]|alert[s] <of> <stock>)`},
		{"clear all alerts", `<drop> (all of? <my>?|my) alerts =all`},
	}},
	{Watch, "Add a name to the watchlist.", []pattern{{"add AMD to my watchlist", `(add|put) <stock> (to|on) <watchlist>|(watch|start watching|keep an eye on) <stock>`}}},
	{Unwatch, "Take a name off the watchlist.", []pattern{
		{"remove AMD from my watchlist", `(remove|delete|drop|take) <stock> (from|off of?) <watchlist>|(unwatch|stop watching) <stock>`},
	}},
	{Watchlist, "Say the watchlist.", []pattern{{"what's on my watchlist", `(<what> on?|<show>)? <watchlist>|what am i watching`}}},
	{ScreenWatchlist, "Run the entry signal over the watchlist.", []pattern{{"screen my watchlist", `(screen|scan) <watchlist>`}}},
	{News, "Say the news on a name, or on all that is held and watched.", []pattern{
		{"any news on Apple", `(<ask>|(is there)? any) ((news|headlines) (<of> <stock>)?|{symbol} (news|headlines)) today?`},
	}},
	{Brief, "Sum up the account and the day ahead.", []pattern{{"brief me", `brief me|<ask> (morning|daily)? (briefing|rundown)|(morning|daily) brief`}}},
	{Missed, "Say what happened while you were away.", []pattern{
		{"what did I miss", `what (did i miss|have i missed)|catch me up|what happened while i was (away|gone|out)`},
	}},
}
