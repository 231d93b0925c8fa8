package lab

import (
	"context"
	"runtime"

	"outcry/internal/dialog"
	"outcry/internal/lab/report"
	"outcry/internal/market"
	"outcry/internal/trading/backtest"
	"outcry/internal/voice/intent"
)

var spokenKinds = map[intent.Intent]report.Kind{
	intent.Backtest: report.Backtest, intent.Optimize: report.Optimize, intent.Research: report.Research,
}

// Answer starts the work that a turn asks for as a background job.
func (l *Lab) Answer(_ context.Context, turn *dialog.Turn) dialog.Reply {
	style, known := spokenStyle(turn.Slots)
	if !known {
		return dialog.Reply{Outcome: dialog.Refused, Text: "I can test shares, long options, verticals, credit spreads and covered calls."}
	}
	// One core is left for the desk and the voice.
	request := Request{Kind: spokenKinds[turn.Intent], Symbols: []string{turn.Symbol}, Style: style, Cores: max(runtime.GOMAXPROCS(0)-1, 1)}
	return turn.Background(request.Kind.Noun()+" on "+turn.Symbol, func(ctx context.Context, progress func(string)) (dialog.Reply, error) {
		result, err := l.Run(ctx, request, progress)
		if err != nil {
			return dialog.Reply{}, err
		}
		return dialog.Reply{Text: result.Text(), Speech: result.Speech(), Data: result.Entry}, nil
	})
}

func spokenStyle(slots intent.Slots) (backtest.Style, bool) {
	switch {
	case slots.Structure == intent.CoveredCall:
		return backtest.CoveredCalls, true
	case slots.Structure == intent.Vertical && slots.Side == market.Sell:
		return backtest.CreditVerticals, true
	case slots.Structure == intent.Vertical:
		return backtest.Verticals, true
	case slots.Right != "":
		return backtest.LongOptions, slots.Structure == ""
	}
	return backtest.Shares, slots.Structure == ""
}
