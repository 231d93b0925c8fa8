package vet

import (
	"regexp"
	"strings"
)

const (
	done = `bought|sold|purchased|placed|sent|submitted|filled|executed|cancell?ed|staged|confirmed|queued|entered|exited|` +
		`opened|closed|rolled|trimmed|liquidated|flattened|added|moved|raised|lowered|changed|updated|set|removed|cleared|` +
		`enabled|disabled|turned|switched|halted|resumed|completed?|done|processed|went through|gone through`
	doing = `buy|sell|purchas|plac|send|submit|execut|cancel|stag|confirm|enter|exit|open|clos|roll|trim|add|mov|rais|lower|` +
		`chang|set|clear|enabl|disabl|turn|switch|halt|resum|put|pick|grab|got|get|took|take|made|make`
)

// actionClaim errs towards silence: a sentence wrongly held back costs little.
var actionClaim = regexp.MustCompile(strings.Join([]string{
	`\bsen[dt]\W*it\b`,
	`\b(autopilot|auto-pilot|auto pilot|kill switch|robo|breakers?|(halt|resume) trading|close everything)\b`,
	`\b(i|we|outcry|desk|let me)\b('\w+)?( \S+){0,3} (` + done + `|(` + doing + `)\w*)\b`,
	`\byou('ve| have)?( just| now| already)? (bought|sold|purchased|closed|opened)\b`,
	`\byou('re| are)? now\b`,
	`\borders?\b.*\b(` + done + `|is in|working|live|on its way)\b`,
	`\b(` + done + `)\b.*\b(orders?|for you)\b`,
	`\b(trades?|positions?|purchase|sale|stops?|limits?|mode|shares|calls?|puts?|contracts?|trading|it|that)('s| is| are| was| were| has| have| got)( been| being| now| all| just)* (` + done + `|yours)\b`,
	`^\W*((ok|okay|sure|all|trade|position|purchase|successfully)\W+)*(` + done + `|buying \d|selling \d|placing|sending)\b`,
}, "|"))
