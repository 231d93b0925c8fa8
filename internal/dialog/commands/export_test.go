package commands

import (
	"context"

	"outcry/internal/dialog"
)

// Order lets a test give the handler a turn that was not typed.
func (c *Commands) Order(ctx context.Context, turn *dialog.Turn) dialog.Reply {
	return c.order(ctx, turn)
}
