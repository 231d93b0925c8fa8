package intent

import "maps"

// opening and closing are the politeness around any command.
const (
	opening = `(ok|okay|alright|all right|so|well|now|hey|hi|and|then|also|yeah|yes|just|actually|kindly|quickly|oh|like
		|lets|let us|let me|go ahead and?|go and|(can|could) (you|we) =request|(would|will) you =hedged
		|(i (want|need|would like)|id like|im (gonna|going to) need) you? to|i wanna|do me a favor and)*`
	closing = `((thanks|thank you) (very much|a lot|so much)?|right? now|for me|right away|immediately|ok|okay|blank audio
		|(if you (would|could)|(would|will|could) you) =request)*`
)

// fragments are the parts that patterns share, by the name that goes in angle brackets.
var fragments = merged(askingFragments, actionFragments, contractFragments, termFragments, subjectFragments)

func merged(groups ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, group := range groups {
		maps.Copy(all, group)
	}
	return all
}

var askingFragments = map[string]string{
	"what":  `whats|what (is|are)|hows|how (is|are)`,
	"show":  `show me?|give me|tell me|get me?|check|list|read me?|pull up|bring up|display|view|see|look at|can i (get|have|see)|i (want|need)`,
	"ask":   `(<what>|<show>)? (all of?)? (the|my|a|an|our)? (current|latest)?`,
	"of":    `of|on|for|in|about`,
	"stock": `the? ((ticker symbol?|symbol) =noun)? {symbol} stock?`,
	"my":    `(my|our) =owned|the`,
}

var actionFragments = map[string]string{
	"set":  `change|set|move|make|adjust|update|raise|lower|bump|drop|increase|decrease|reduce|switch`,
	"on":   `turn on|switch on|enable|activate|start up?|engage|go (to|on|into)|switch to|enter|use`,
	"off":  `turn off|switch off|shut (off|down)|disable|deactivate|stop|disengage|kill|end|exit|cancel|leave|pause|(get|go|come) (off|out of)`,
	"drop": `cancel|kill|pull|delete|remove|clear|scrap|withdraw|drop`,

	"buy":        `(go? buy me?|purchase|go long|(get me|pick up|grab me?|add|acquire|ill take) =casual) =buy|(buy to open|bto) =buy =opening`,
	"sell":       `go? sell =sell|write =casual =sell =writing|(sell to open|sto|sell short|go short|short =casual|short sell) =sell =opening`,
	"verb":       `buy =buy|sell =sell`,
	"side":       `(<place> <kind>? order (to|for)?|<kind>)? (<buy>|<sell>)|<place>? <kind>? <verb> <kind>? order (for|of)?`,
	"trade verb": `buy|sell|close|roll|short|write|purchase|trim|dump|exit|flatten|get me? out|put|place|open|add`,
	"raise":      `(raise|bump|increase) =up|(lower|drop|reduce) =down|move|adjust`,
	"place":      `(place|put in|enter|submit|create|stage) (a|an)?`,
	"kind":       `limit|market =market`,
	// An order that is only "opened" takes its side from the name of its structure.
	"open": `open up?|put on|enter|do|trade|set up|start`,
	"exit": `close out? of?|exit|liquidate|flatten|get me? out of|take profit[s] on|unwind|(dump|unload|get rid of|cut|reduce =trim) =casual|(trim|scale out of|lighten up? on?) =trim
		|(sell to close|stc|sell off|sell out of) =sell|(buy to close|btc|buy back|cover =casual|buy to cover) =buy`,

	"number": `(another|like)? {count} (more|x)?|(a|an|another|a single) =one|a (couple|pair) of? =two`,
	"size":   `a {count} lot =options of? the?|<money> =unsure|<number> ((contract[s]|lot[s]) =options)? (of the?)?|(some more?|a few|the|more) =some|<money> (worth of?|of|in) the?`,
	"money":  `(about|around|up to)? {dollars}`,
	// Thirds are rounded up, so that a third of three is not rounded down to none.
	"portion": `(all|the rest) =whole|(a|one)? half =part:0.5|(a|one) (third =part:0.333334|quarter =part:0.25)|two thirds =part:0.666667
		|three quarters =part:0.75|{part} percent`,
	"part": `<portion>|some =trim`,
}

var contractFragments = map[string]string{
	"shares":  `(share[s]|stock[s]) =shares`,
	"right":   `(call[s] =call|put[s] =put) (option[s]|contract[s])?`,
	"options": `(option[s]|contract[s]) =options`,
	"spread":  `(spread[s]|vertical[s]|vertical spread[s]) =structure:vertical`,
	"net":     `debit =named:buy|credit =named:sell`,
	"covered": `covered =call =structure:covered_call`,
	"secured": `(cash secured|cash covered|secured) =put =structure:cash_secured_put`,
	"structure": `<covered> call[s]|<secured> put[s]|csp[s] =put =structure:cash_secured_put
		|(vertical? <net>? (call =call|put =put)|(call =call|put =put)? <net>)? <spread>
		|(bull call =call =named:buy|bear put =put =named:buy|bull put =put =named:sell|bear call =call =named:sell) <net>? <spread>
		|(long =named:buy|short =named:sell)? (straddle[s] =structure:straddle|strangle[s] =structure:strangle|iron? condor[s] =structure:iron_condor)`,
	"option": `(<options>? <right>|<structure>|<options>|{strike} (c =call|p =put) =struck =terse) =noun`,

	"month": `(january|jan) =month:1|(february|feb) =month:2|(march|mar) =month:3|(april|apr) =month:4|may =month:5|(june|jun) =month:6
		|(july|jul) =month:7|(august|aug) =month:8|(september|sept|sep) =month:9|(october|oct) =month:10|(november|nov) =month:11|(december|dec) =month:12`,
	"weekday": `monday[s] =weekday:1|tuesday[s] =weekday:2|wednesday[s] =weekday:3|thursday[s] =weekday:4|friday[s] =weekday:5`,
	"date": `<weekday>? (<month> the? {day}|{day} of? <month>|{month} slash {day}) (slash? {year})?|<weekday>? the ({nth}|{day} of <month>)
		|(this|this coming|coming|next =next)? <weekday>|<weekday> next week =next|a week from <weekday> =later|today[s] =in:0|tomorrow[s] =in:1`,
	"length": `({length}|(a|an) =length:1) ((day[s]|dte|d t e) =unit:1|week[s] =unit:7|month[s] =unit:30|year[s] =unit:365)`,
	"expiry": `(<date>|<month> {year}? ((monthly|monthlies) =monthly)?|the third friday (of|in) <month> =monthly|(monthly|monthlies|front month) =monthly
		|(this|next =next) (week[s] =week|month[s] =loose)|(weekly|weeklies) =week|the? end of (the|this)? (week =week|month =loose)
		|leap[s] =length:1 =unit:365|same day =in:0|(about|around)? <length> (out|away|left|from now|(to|till|until) (expiry|expiration))?|out <length>) ((expiry|expiration|exp) =expiring)?`,
	"when": `and? ((that? (expiring|expire|expires|exp)|with? (a|an)? (expiry|expiration) date? of?|dated|going) =expiring)?
		(on|in|at|(for the?|with (a|an)?) =expiring)? <expiry> =late`,

	"moneyness": `(at the money|atm|a t m|near the money) =moneyness:at|slightly? ((in the money|itm) =moneyness:in|(out of? the money|otm) =moneyness:out)`,
	"strikes":   `{strike} ((slash|to|by|and) {strike})*`,
	// A marked strike has a word that says so, and cannot be taken for a price.
	"marked strike": `<strikes> (s|strike[s] price?) =struck|strike[s] price? (of|at)? =struck <strikes>
		|minus? {delta} delta|delta of? (around|about|near)? minus? {delta}|<moneyness> strike?|{width} point[s]? wide`,
	"strike": `<strikes>|<marked strike>`,
	"where":  `((at|for) =at|(at|for)? (the|a|an) =struck|and? (with|around|near|struck at) (a|an|the)? =struck)? <strike>`,
	"before": `({symbol}|<expiry>|<strike>)*`,
	"after":  `(<of> (my =owned|the)? {symbol} (stock|shares|position)?|{symbol}|<when>|<where>)*`,
}

var termFragments = map[string]string{
	"limit": `((at|for) (a|an)? (net? (debit =debit|credit =credit) of?|price of|or (below|under) =ceiling|or (above|over) =floor)?|(with|at|and)? a? (limit|lmt) (price|order)? (of|at)?
		|(for|at|paying)? ((up to|no more than|at most) =ceiling|(at least|no less than) =floor)|max =ceiling|paying)
		{limit} (limit|or better|(max|or (less|lower)) =ceiling|or (more|higher) =floor|each|apiece|(a|per) (share|contract)|debit =debit|credit =credit)*
		|(with a)? {limit} (limit|debit =debit|credit =credit)|(at|for) <coin> (debit =debit|credit =credit)?`,
	"coin":       `a (penny =cents:1|nickel =cents:5|dime =cents:10|quarter =cents:25)`,
	"step":       `({odd price}|<coin>) =by`,
	"peg":        `(bid =peg:bid|(ask|offer) =peg:ask|(mid|midpoint|mid point|mark) =peg:mid) price?`,
	"going rate": `the? (market =market|<peg>)`,
	"market":     `(at the? market price?|(as|with)? a? market order?|mkt) =market`,
	"lifetime":   `(good (till|til|until|to) (cancelled|canceled|cancel)|gtc|g t c) =gtc|(good? for the day|(as? a)? day order) =day|today`,
	"stop": `(with|and)? (a|an|the|my)? (stop loss? (at|of)? ({stop}|{stop percent} percent)|({stop}|{stop percent} percent) stop loss?)
		|((with|and)? no|without a?) stop loss? =nostop|as an investment =nostop|at {stop} stop =triggered =rare`,
	"target":   `(with|and)? (a|an)? ((profit? target|take profit[s]) (at|of)? ({target}|{target percent} percent)|({target}|{target percent} percent) profit? target)`,
	"new stop": `{stop}|{stop percent} percent|(break even|breakeven|my? entry price?) =breakeven`,
	"pricing":  `<limit>|<market>|<lifetime>|(at|on) the? <peg>|at the? current price|for a (credit =credit|debit =debit)`,
	"price":    `<pricing>*`,
	"term":     `<pricing>|<stop>|<target>|to open =opening|to close =closing`,
	"terms":    `<term>*`,
	// After an option's name its other parts may come in any order, but a bare number would be unclear.
	"afterthoughts": `(<term>|<when>|and? (at|with)? (a|an|the)? <marked strike>|<of> {symbol}|<covered>|<secured>|<number> contract[s]|(quantity|times|x) {count})*`,

	"change": `{count} (shares =shares|contract[s])?|<money> worth|<portion>|{odd price}|<limit>|<market>|at? the <peg>|<lifetime>|a <verb>|the? {symbol}
		|the? <when>|(the|a) {strike} s?|{odd strike}|=marked <where>|(the|a)? {strike}? <right>|shares instead =shares|<stop>|<target>|and`,
}

var subjectFragments = map[string]string{
	"holding": `(<shares>|<option>|(position|trade|holding|stake|(positions|trades|holdings) =several) =noun) position?`,
	// held picks a position: "Apple", "Apple January calls", "position in Apple".
	"held":        `(entire|whole|open|remaining|long =named:buy|short =named:sell)* (<before> <holding> <after>|{symbol} <expiry>? ({strike} s)?)`,
	"rolled":      `(long =named:buy|short =named:sell)? (<before> <option> (<of> {symbol})?|{symbol} (position =noun)?) (from (the? <expiry>|the? <strike>)+)?`,
	"destination": `<expiry>|<strike>|call[s] =call|put[s] =put|same strike`,
	"tenor":       `to <length> (out|to (expiry|expiration))? =tenor|(back|in) <length> =earlier`,
	"distance":    `by? ({width} point[s]?|(a|one) strike =struck)`,
	"working": `(last|(open|working|pending) =owned|limit|<verb>)* <before> (<shares>|<option>)? (<verb>|limit)? (order|orders =whole) =noun
		((<of>|to <verb> {count}?) (<shares> of)? <before> (<shares>|<option>)?)?`,
	"quoted": `<stock>|(the|a|an)? <before> (<right>|<structure>) =noun <after>`,

	"autopilot":  `the? (autopilot|auto pilot) mode?`,
	"volatility": `(implied (volatility|vol)|volatility|vol|(iv|i v) rank?) =noun`,
	"greek":      `greeks|delta|gamma|theta|vega`,
	"member": `bull[s] =topic:bull|bear[s] =topic:bear|judge =topic:judge|analysts =topic:analysts
		|(volatility =topic:volatility|setup =topic:setup|catalyst[s] =topic:catalysts) analyst?`,
	"robo":      `<my>? ((robo|robot) (trader|trading)?|robotrader)`,
	"studied":   `(<my> strategy)? ((<of>? <tested>)? (<of>? <stock>)?|<of>? {symbol} with? <tested>)`,
	"tested":    `<shares>|long? (<right>|options =call)|<structure>`,
	"watchlist": `<my>? (watchlist|watch list) =noun`,
	"bars": `({length}|(a|an) =length:1) ((minute[s]|min) =bars:Min|hour[s] =bars:Hour)|=length:1 (minute =bars:Min|hourly =bars:Hour|daily =bars:Day|weekly =bars:Week)
		|{length} (day[s] =unit:1|week[s] =unit:7|month[s] =unit:30|year[s] =unit:365)`,
	"trigger": `(drops|falls|dips|goes|gets|is|trades|breaks|crosses|moves|rises|climbs)? ((below|under|down to) =down|(above|over|up to) =up) {level}
		|((drops|falls|dips) to =down|(rises|climbs) to =up|hits|reaches|touches|crosses|(gets|goes) to|at) {level}
		|(moves|(drops|falls|loses|(is|goes|moves) down) =down|(rises|gains|jumps|climbs|(is|goes|moves) up) =up) by? (more than|over)? {percent} percent`,

	"broker": `(charles? schwab =account:schwab|fidelity =account:fidelity|(robinhood|robin hood) =account:robinhood|(tastytrade|tasty trade?) =account:tastytrade
		|(ibkr|interactive brokers) =account:ibkr|merrill (edge|lynch)? =account:merrill|(etrade|e trade) =account:etrade
		|(firstrade|first trade) =account:firstrade|vanguard =account:vanguard) account?`,
	"at broker":    `(at|in|on|with|through) my? <broker>`,
	"circumstance": `<at broker>|<limit>|=dated (today =in:0|yesterday =ago|(on|last)? <weekday>|on <month> {day})`,
	"year":         `this year =years:0|last year =years:1|year to date =years:0|this month =years:0|(in|for)? {year}`,
}
