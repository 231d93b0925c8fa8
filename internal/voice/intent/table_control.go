package intent

var controlEntries = []entry{
	{Confirm, "Approve the one thing just read back. It must be all that you say, but for the wake word or \"please\".", []pattern{
		{"send it", `send it`},
	}},
	{Cancel, "Drop what is staged. Working orders are left alone.", []pattern{
		{"cancel", `(no|nope|wait|sorry|hold on|hang on)* (no|nope|wait|hold on|hang on|(cancel|abort|scratch|scrap|discard) (that one?|it|this|(the|that|this)? staged? (order|trade))?|never mind that?|nevermind|forget about? (it|that))`},
		{"don't send it", `(no|wait)* (dont|do not) (send (it|that|the order)?|do (it|that)) (just? yet|though)?`},
		{"send it, no, wait", `send it (actually|no|wait|hold on)* (no|wait|hold on|stop|dont|cancel (that|it)?|never mind|not yet)`},
	}},
	{Again, "Stage the order again after \"not sent\".", []pattern{{"again", `(try|stage it)? again|restage it?`}}},
	{AutopilotOn, "Send addressed orders without confirming each. This is itself read back and confirmed.", []pattern{
		{"turn on autopilot", `(<on>|put (it|me|us) (on|in)) <autopilot>|((turn|switch|put|set) <autopilot> (back|to)?|<autopilot>) on`},
	}},
	{AutopilotOff, "Go back to confirming each order, at once.", []pattern{
		{"autopilot off", `(<off>|no more|take (it|me|us) off) <autopilot>|(turn|switch|shut|take|set)? <autopilot> (back|to)? off|((go back|switch back?|go|back) to)? (confirm|manual) mode`},
	}},
	{Halt, "Trip the kill switch. Exits go on working.", []pattern{
		{"halt trading", `halt (all|the)? trading|halt (everything|all trades)`},
		{"stop trading", `=clear ((stop|freeze|suspend|pause) all? trading|(trip|hit|pull|activate|engage) the? kill switch|emergency (stop|halt))`},
		{"computer, halt", `(halt|kill switch) =addressed`},
	}},
	{Resume, "Say how to clear the kill switch, which cannot be done by voice.", []pattern{
		{"resume trading", `(resume|restart|start|continue|unhalt) trading again?|(resume|unhalt) =addressed|(clear|reset|lift|turn off) the? (kill switch|halt)`},
	}},
	{Repeat, "Say the last reply again.", []pattern{
		{"repeat that", `repeat (that|it|the order)?|say (that|it)? again|what (was that|did you say)|come again|read (that|it) (back|back? again)|one more time|pardon me?|what =addressed`},
	}},
	{Stop, "Stop talking, and stop a dive or a job.", []pattern{
		{"stop", `stop (talking|it|that)?|shut up|that[s] enough|enough|(stop|cancel|abort) the (deep? dive|backtest|back test|optimizer|research|job)`},
	}},
	{Mute, "Stop listening. Push-to-talk and typing still work.", []pattern{
		{"mute", `mute (<my>? (microphone|mic)|yourself)?|stop listening|(microphone|mic) off|turn off the (microphone|mic)`},
	}},
	{Unmute, "Listen again.", []pattern{
		{"unmute", `(unmute|un mute) (<my>? (microphone|mic)|yourself)?|start listening|(microphone|mic) on|turn on the (microphone|mic)`},
	}},
	{Quiet, "Send alerts to the screen only.", []pattern{
		{"quiet", `(be|go|keep)? quiet|<on>? quiet mode|turn? quiet mode? on|do not disturb`},
	}},
	{QuietOff, "Speak alerts again.", []pattern{
		{"quiet off", `turn? quiet mode? off|<off> quiet mode?|speak up|you can (talk|speak) again?`},
	}},
	{Help, "Say what can be said, on one topic or all.", []pattern{
		{"help", `help me?|i need help|what can (i say|you do|i ask you?)|<ask> commands`},
		{"help with trading", `help me? (with|on|for|about)? the? ((trading|order[s]|options) =topic:trading|(control|autopilot) =topic:control|questions =topic:questions
			|(advice|research) =topic:advice|books =topic:books|(screen|charts) =topic:screen|alerts =topic:alerts)`},
	}},
}

var questionEntries = []entry{
	{Quote, "Say the price of a stock or an option.", []pattern{
		{"what's the price of Apple", `<ask> (stock|share|last)? (price|quote =noun|(bid and? ask spread?|bid|ask|(mid|mark|spread|market) on) =noun) (check|me)? <of>? my? <quoted> today?`},
		{"where is Tesla trading", `(<what>|wheres|where (is|are)) <quoted> (trading (at|for)?|at|doing|going for|worth) today?|(how much (is|are)|wheres|where is|hows|how is|check on?) <quoted> today?`},
		{"NVDA price", `=clear <ask> {symbol} ((stock|share) =noun)? (price|quote =noun)|(quote|price) check?`},
	}},
	{Chain, "Say or show the option chain.", []pattern{
		{"show me the option chain for NVDA", `<ask> ({symbol} <expiry>?|<expiry>)? (option[s]|call[s] =call|put[s] =put)? chain[s] (<of>? <stock>)? <when>?`},
		{"show me Apple options", `(show me?|list|pull up|bring up) the? ({symbol} options|options <of> <stock>) <when>?`},
	}},
	{Volatility, "Say the implied volatility.", []pattern{
		{"what's the implied volatility on Tesla", `<ask> (<volatility> (<of>? my? <quoted>)?|{symbol} <volatility>)|how volatile is <stock>|<ask> expected move <of> <stock> <when>?`},
	}},
	{Greeks, "Say the greeks of a position, an option or the portfolio.", []pattern{
		{"what are the greeks on my NVDA calls", `<ask> ((portfolio|net|total)? <greek> (<of>? (<my>? <held>|<my> portfolio))?|{symbol} <greek>) today?`},
	}},
	{Earnings, "Say when a company next reports.", []pattern{
		{"when does Apple report earnings", `when (does|will) {symbol} (report earnings?|have earnings) next?|(whens|when (is|are)|<what>) the? ({symbol} next? earnings date?|next? earnings date? <of> {symbol})`},
	}},
	{Positions, "Say what is held.", []pattern{
		{"show my positions", `<ask> open? (position[s]|holdings|portfolio) (<of> <stock>)?|(<what>|<show>) my {symbol} (position[s]|shares|calls|puts) =noun`},
		{"what do I own", `what (positions|stocks)? (do i (own|have|hold) open?|am i (holding|in))|whats in my (portfolio|account)|do i have any open? positions`},
		{"what expires this week", `(what expires|whats expiring|what do i have expiring|is anything expiring) (on|in)? <expiry> =options`},
		{"how many shares of Apple do I have", `how (many|much) (shares of)? {symbol} (shares|calls|puts|contracts)? do i (have|own|hold)|do i (own|have|hold) any? {symbol} (shares|calls|puts)?`},
	}},
	{ProfitLoss, "Say the profit or loss.", []pattern{
		{"what's my P&L", `<ask> (todays|daily|days|total|open|unrealized)? {symbol}? (p (and|n) l|pnl|p slash? l|profit[s] (and|or) loss|profit) (<of> <my>? <held>)? (for? today|for the day)?`},
		{"how am I doing today", `(how (am i|are we) doing|how did (i|we) do|am i (up or down|up|down)|how much money? (am i (up|down)|(have|did) i (made|make|lost|lose))) (on <my>? <held>)? today?`},
		{"how is my Apple position doing", `(hows|how (is|are)) my (<held>|portfolio|account) doing today?`},
		{"what did I pay for Apple", `what did i pay for <my>? <held>|<what> my ((cost basis|average (cost|price)|entry price?|fill price?) <of> <my>? <held>|<held> worth)`},
	}},
	{BuyingPower, "Say the buying power, cash and equity.", []pattern{
		{"what's my buying power", `<ask> available? (buying power|(account|cash) (balance|value)|account summary)|(<what>|<show>) my (cash|balance|equity)|whats my account worth`},
		{"how much cash do I have", `how much (cash|money|buying power) (do i have|is there|is|have i got) (left|available)?|how much can i (spend|buy)`},
	}},
	{Orders, "Say the working orders.", []pattern{
		{"show my open orders", `<ask> (open|working|pending)? orders|(do i have|are there)? any (open|working|pending)? orders|what orders (are (open|working|pending)|do i have (open|working)?)|order status|did (my|the|that) {symbol}? order (fill|get filled)|(did i get|am i) filled|whats working`},
	}},
	{Risk, "Say the mode, the kill switch and how much of each breaker is used.", []pattern{
		{"risk status", `<ask> (risk (status|report|check|limits)?|status|exposure|breakers|limits)|how much (risk (do i have|am i taking)|am i risking|is at risk)`},
		{"is autopilot on", `is <autopilot> (on|off)|what mode (am i|are (we|you)) in|(is trading|are we|am i) halted|is the kill switch (on|tripped)`},
	}},
	{WhyRefused, "Say which rules the last order failed.", []pattern{
		{"why was that refused", `why (was|did|is)? (that|it|(my|the|that) last? (order|trade))? get? (refused|rejected|denied|blocked|fail)|why did you (refuse|reject|deny|block) (that|it|(my|the|that) order)?|why not|why didnt (that|it) go through?`},
	}},
}
