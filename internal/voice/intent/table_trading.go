package intent

var orderEntries = []entry{
	{Order, "Stage an order and read it back. The strategy note fills in a size, strike or expiry that you leave open.", []pattern{
		{"buy some NVDA calls", `(<side>|<open>) <size>? <before> (long =buy|protective =buy|naked =sell =opening|short =sell)? <option> <after> <afterthoughts>`},
		{"buy NVDA, two contracts, 140 calls", `<side> {symbol} ({count} contract[s]|{count} =rare {strike}) <before> <option> <after> <afterthoughts>`},
		{"buy ten shares of Apple at $250 with a 5% stop", `<side> (<number>|half a =half|(some|a few|more) =some)? <shares> =counted ((of|in|on)? (<stock>|{unknown}))? <terms>`},
		{"sell 40 Disney, good till cancelled", `<side> (<number> of?|(some more?|more) =some)? {symbol} <shares>? <terms>`},
		{"buy $500 worth of Costco, no stop", `<side> <money> (worth of?|of|in) (shares (of|in))? {symbol} <shares>? <terms>`},
		{"put $2,000 into SPY", `(put|invest|spend) =buy <money> (in|into|on) ({symbol} <shares>?|<before> <option> <after>) <terms>`},
		{"add ten shares to my Apple position", `add =buy <number> <shares> to <my> {symbol} position? <terms>`},
		{"buy ten shares at $250 of Apple", `<side> <number> <shares> (<limit>|<market>) of <stock> <terms>`},
		{"buy Apple, ten shares, at the market", `<side> {symbol} (<number> <shares>|{count} at {limit}|<money> worth|with <money>) <terms>`},
		{"Apple, buy ten shares", `(on|for)? {symbol} <side> ({count}|<size> <shares>|<size>? <before> <option> <after>) <terms>`},
		{"NVDA January 15 140 calls, buy two", `{symbol} <before> <option> <verb> <number> contract[s]? <terms>`},
		{"ten shares of Apple, buy", `({count} <shares> of {symbol}|{symbol} {count} <shares>|{count} {symbol} <before> <option>) <verb> <terms>`},
		{"at 2.50, buy two NVDA 140 calls", `(at {limit}|for <date>) <verb> <size> (<before> <option> <after>|<shares> of {symbol}) <terms>`},
		{"sell two 30 delta calls against my Apple shares", `<sell> <size>? <before> covered? call[s] =call =noun =structure:covered_call <after> against <my>? {symbol} (shares|stock|position)? <after> <terms>`},
		{"buy the NVDA 140 call and sell the 150 call", `<side> <size>? <before> <right> =noun and? (buy =leg:buy|sell =leg:sell) <size>? <before> <right>? <after> <terms>`},
		{"bid 2.50 for two NVDA 140 calls", `(bid|pay (up to)?) =buy {limit} (for|on) <size>? (<before> <option> <after>|<shares> of {symbol}|{symbol} <shares>?) <lifetime>?`},
		{"offer two NVDA 140 calls at 6", `offer =sell {count} <before> <option> at {limit} <lifetime>?`},
		{"buy two NVDA January 15 140", `<side> <size> =options <expiry>? {symbol} (<expiry>? {strike} s? (for? <expiry>)?|(weeklies =week|monthlies =monthly) =noun) <terms>`},
		{"buy some Acme calls", `<side> <size>? {unknown} <option> <terms>`},
		{"ten shares of Apple", `(<place> <kind>? order for|i want|id like|give me)? (<number> <shares> of {symbol}|{count} {symbol} <before> <option> <after>) <terms>`},
	}},
	{Amend, "Change the staged order, which is then read back again.", []pattern{
		{"make it three", `(no|sorry|wait)* (((make|change|switch) (it|that) to?|(how|what) about =terse|i (said|meant)) <change>+ instead?|make a {count})`},
		{"change the limit to 2.40", `(no|sorry|wait)* <set> the? ((limit price?|price) to? ({limit}|<going rate>)|(quantity|size) to? {count}|strike to? {strike}|(expiry|expiration|date) to? <expiry>)`},
		{"no, three", `=terse ((no|sorry|actually) ({count} (shares =shares|contracts)?|the {strike} s?|at? {odd price})|(sorry|actually) <right>)`},
		{"limit 2.40", `=terse (limit (of|at)? {limit}|at {odd price}|at the market =market|good (till|until) (cancelled|canceled) =gtc)`},
		{"puts instead", `(do|use|try)? <change>+ instead|same (thing|order|trade)? (but|for|with|in) <change>+`},
		{"just two", `=terse (just|only|do) {count} (shares =shares|contract[s])?`},
		{"double it", `=terse ((double =times:2|triple =times:3|(halve|half) =times:0.5) (it|that|the (size|order|quantity))|make it (double =times:2|triple =times:3)|cut (it|that) in half =times:0.5)`},
		{"make it one more", `=terse (add|make it) {count} (more =more|(less|fewer) =fewer)`},
		{"try the mid", `=terse (try|use|at) the? <peg>`},
		{"add a stop at 130", `(add|with) a (stop loss? (at|of) {stop}|{stop percent} percent stop loss?|target (at|of) {target})|with? no stop loss? =nostop`},
	}},
	{CancelOrder, "Cancel an order that is working at the broker.", []pattern{
		{"cancel my Apple order", `<drop> (my {symbol}? (bid =buy|offer =sell)|my <working>|(the|that)? =picked <working>)`},
		{"cancel all my orders", `(<drop> (all of? <my>?|every) <working>|cancel (everything|them all|all)) =all`},
	}},
	{Reprice, "Give a working order a new price.", []pattern{
		{"change my Apple order to 251.50", `(<set>|reprice|re price|modify|replace) (the (limit|price) (on|of))? <my>? <working> (limit|price)? ((up|down)? (to|at) (a? limit of?)? {limit}|(to|into)? (the|a)? market order? =market|to the? <peg>)`},
		{"raise my bid to 2.60", `<set> my {symbol}? (bid|offer|ask|limit price?) (<of> <my>? {symbol} <option>? order?)? (up|down)? to ({limit}|<going rate>)`},
		{"raise my bid by ten cents", `=terse ((<raise> (it|my {symbol}? (bid|offer|limit|order)) (up =up|down =down)?|go (up =up|down =down)) by? <step>|(up =up|down =down) <coin> =by)`},
		{"reprice NVDA to 2.60", `(reprice|re price|cancel and? replace) (it|that|<my>? {symbol} <option>?)? ((to|at) ({limit}|<going rate>))?`},
	}},
}

var positionEntries = []entry{
	{Close, "Close all or part of a position, at the market or at a price.", []pattern{
		{"close my NVDA position", `<exit> ((<part>|{count} (<shares>|contract[s] =options)?|<money> worth?) of?)? <my>? <held> out? <price> <stop>?`},
		{"sell half of my Apple calls at 3.20", `sell =sell (<portion> of? <my>?|({count} (<shares>|contract[s] =options)? of|<money> worth? of|some of =trim)? (my|our) =owned ({count}|{held count})?) <held> <price> (<stop>|<target>)?`},
		{"offer my NVDA calls at 6", `offer =sell my =owned <held> at {limit} <lifetime>?`},
		{"trim NVDA by half", `(trim|(reduce|cut) =casual) <my>? <held> (by|in) (<portion>|{count} (<shares>|contract[s] =options)?) <price>`},
		{"sell half", `(sell =sell|close) <portion> (of (it|them))? =owned <price>`},
		{"take half off my Tesla puts", `take (<part> off (of|on)?|off <part> of?) <my>? <held> <price>`},
		{"close my Acme position", `<exit> my =owned {unknown} <holding>`},
	}},
	{CloseAll, "Close every position but the core holdings, and turn autopilot off.", []pattern{
		{"close everything", `=clear (close out?|sell|exit|liquidate|flatten|dump|get me? out of) (everything (i (own|have|hold))?|it all|all of them|all of? <my>? open? (positions|trades|holdings)
			|every position|<my> (whole|entire)? (account|portfolio|book)) out? (at the? market)?`},
		{"computer, flatten", `flatten =addressed|(go|get me?) flat|close all`},
	}},
	{Roll, "Close an option and open a later one, or another strike, as one order.", []pattern{
		{"roll my Apple call out a month", `roll <my>? ({count} of <my>|one =one|half =part:0.5 of? <my>)? <rolled> =to (and? ((out|forward) =out|over|(up =up|down =down) <distance>?|(to|into) (the|a)? <destination>+|by? <length>|<tenor>))* <price>`},
		{"roll out my Apple call to February", `roll ((out|forward) =out|up =up|down =down) (and out =out)? <my>? <rolled> =to (by? <length>|<distance>|<tenor>|to the? <destination>+)? <price>`},
	}},
	{ShowStop, "Say a position's stop and target.", []pattern{
		{"what's my stop on NVDA", `(<what>|<show>|wheres|where (is|are)) (<my>? ((stop[s] loss?|exit plan) (<of> <my>? <held>)?|target <of> <my>? <held>|{symbol} (stop loss?|target))|my target[s]) (set|at)*`},
	}},
	{MoveStop, "Move or remove a stop. Loosening one needs confirming.", []pattern{
		{"move my stop on NVDA to 130", `(<set>|tighten|loosen|widen|put|place) (<my>|a)? (<held>? stop loss?|stop loss? <of> <my>? <held>) (up|down)? ((to|at) <new stop>)?`},
		{"set a stop at 8% on my Apple shares", `(<set>|tighten|loosen|widen|put|place) (<my>|a)? (stop loss? (up|down)? (to|at) <new stop>|{stop percent} percent stop loss?) <of> <my>? <held>`},
		{"raise my stop on NVDA by two dollars", `=terse <raise> <my> (<held>? stop loss?|stop loss? <of> <my>? <held>) ((up =up|down =down)? by|up =up|down =down) ({limit} point[s]?|<coin>) =by`},
		{"protect my Apple with a stop at 240", `(protect <my> <held> with a stop loss?|(add|put) a stop loss? (to|under) <my>? <held>|add a stop loss? on <my>? <held>|stop loss? on <my>? <held>|=terse stop loss?) at <new stop>`},
		{"stop me out of Apple at 240", `stop me out of <my>? <held> at <new stop>`},
		{"remove my stop on Apple", `(remove|cancel|delete|clear|take off) <my> (<held>? stop loss?|stop loss? (<of>|from) <my>? <held>) =nostop`},
	}},
	{MoveTarget, "Move a profit target.", []pattern{
		{"set my target on NVDA to 160", `<set> (<my>|a)? (<held>? (profit? target|take profit)|(profit? target|take profit) <of> <my>? <held>) (up|down)? (to|at) ({target}|{target percent} percent) (<of> <my>? <held>)?`},
	}},
	{Manage, "Apply the exit rules to a position that was opened elsewhere.", []pattern{
		{"manage my Apple position", `(manage|start managing|take over|look after|adopt) <my>? <held>`},
	}},
	{SetEarnings, "Record an earnings date.", []pattern{
		{"NVDA reports earnings on February 24", `{symbol} (reports earnings?|has earnings|earnings date? (is|are)?) on? =dated <date>`},
		{"set the earnings date for Apple to January 28", `(set|note|record)? the? (earnings date? <of> {symbol}|{symbol} earnings date?) (to|for|as|is|are) on? =dated <date>`},
	}},
}
