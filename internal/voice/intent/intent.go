// Package intent decides what a turn means. The text is normalised into words,
// and one table of anchored regular expressions, whose letters are those
// words, gives the command. The same words always give the same command, and no
// model is involved.
//
// When nothing matches as written, the same expressions are tried by sound. A
// command found that way is marked as guessed. The confirm phrase is never
// guessed, and a number is never changed into another.
package intent

// Intent is the kind of a command.
type Intent string

// Turns that are no whole command.
const (
	None    Intent = "none"
	Clarify Intent = "clarify" // see Command.Question and Router.Answer
	Wake    Intent = "wake"    // the wake word alone
)

// Trading.
const (
	Order       Intent = "order"        // also a sale of what is held, when the words do not say so
	Close       Intent = "close"        // the slots pick the position; Quantity, Dollars or Fraction a part of it
	CloseAll    Intent = "close_all"    // "close everything"
	Roll        Intent = "roll"         // the slots pick the position, and RollTo says where it goes
	CancelOrder Intent = "cancel_order" // a working order, picked by the slots, or All
	Reprice     Intent = "reprice"      // a working order: Limit or AtMarket
	ShowStop    Intent = "show_stop"    // Symbol is optional
	MoveStop    Intent = "move_stop"    // Stop, StopPercent, Breakeven or NoStop
	MoveTarget  Intent = "move_target"  // Target or TargetPercent
	Manage      Intent = "manage"       // take over the exits of a position opened elsewhere
	SetEarnings Intent = "set_earnings" // Symbol and Date
)

// The conversation and the mode.
const (
	Confirm      Intent = "confirm"
	Cancel       Intent = "cancel" // drops only what is staged or asked
	Amend        Intent = "amend"  // see Slots.Amend
	Again        Intent = "again"  // restage after "not sent"
	Repeat       Intent = "repeat"
	Stop         Intent = "stop" // stop talking, and stop a dive or job
	Mute         Intent = "mute" // stop listening
	Unmute       Intent = "unmute"
	Quiet        Intent = "quiet" // alerts go to the screen only
	QuietOff     Intent = "quiet_off"
	AutopilotOn  Intent = "autopilot_on"
	AutopilotOff Intent = "autopilot_off"
	Halt         Intent = "halt"
	Resume       Intent = "resume" // never obeyed: the reply says how to clear the kill switch by hand
	Help         Intent = "help"   // Topic is optional
)

// Questions about the market and the account.
const (
	Quote       Intent = "quote" // of a stock, or of an option when Right is set
	Chain       Intent = "chain" // Symbol is optional: the one last spoken of
	Volatility  Intent = "volatility"
	Greeks      Intent = "greeks"    // of the portfolio when there is no Symbol
	Earnings    Intent = "earnings"  // when Symbol reports
	Positions   Intent = "positions" // Symbol is optional
	ProfitLoss  Intent = "pnl"       // Symbol is optional
	BuyingPower Intent = "buying_power"
	Orders      Intent = "orders"
	Risk        Intent = "risk" // breakers, mode and kill switch
	WhyRefused  Intent = "why_refused"
)

// Advice and research.
const (
	Dive            Intent = "dive"
	Explain         Intent = "explain" // "why"; Topic may name a member of the committee
	Verdict         Intent = "verdict"
	DoThat          Intent = "do_that"
	ReviewPortfolio Intent = "review_portfolio"
	DraftThesis     Intent = "draft_thesis"
	RoboStart       Intent = "robo_start"
	RoboStop        Intent = "robo_stop"
	RoboStatus      Intent = "robo_status"
	Backtest        Intent = "backtest"
	Optimize        Intent = "optimize"
	Research        Intent = "research"
	Jobs            Intent = "jobs"
)

// The books.
const (
	LogTrade       Intent = "log_trade"    // take in the inbox
	RecordTrade    Intent = "record_trade" // a trade elsewhere: Event, Account if it was named, and Limit as its price
	ReviewCalls    Intent = "review_calls"
	Premium        Intent = "premium"         // Year and Symbol are optional
	SuggestCalls   Intent = "suggest_calls"   // on every holding when there is no Symbol
	TakeSuggestion Intent = "take_suggestion" // Topic is conservative, balanced or aggressive
	Drafts         Intent = "drafts"
	ApproveDraft   Intent = "approve_draft" // Draft is optional
	DiscardDraft   Intent = "discard_draft" // Draft is optional
	UndoImport     Intent = "undo_import"
	Lots           Intent = "lots"         // Symbol is optional
	ExportBooks    Intent = "export_books" // Year is optional
)

// The screen and watching.
const (
	Chart           Intent = "chart"       // any of Symbol, Timeframe and SpanDays
	ShowScreen      Intent = "show_screen" // Topic is desk, committee, research, books, journal or health
	OpenDashboard   Intent = "open_dashboard"
	CloseView       Intent = "close_view" // "close that", which is never a trade
	Watch           Intent = "watch"
	Unwatch         Intent = "unwatch"
	Watchlist       Intent = "watchlist"
	ScreenWatchlist Intent = "screen_watchlist"
	Alert           Intent = "alert" // Level or Percent, and Direction unless either way will do
	Alerts          Intent = "alerts"
	CancelAlert     Intent = "cancel_alert" // Symbol or All
	News            Intent = "news"         // Symbol is optional
	Brief           Intent = "brief"
	Missed          Intent = "missed"
)
