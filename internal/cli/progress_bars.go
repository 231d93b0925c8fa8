package cli

import (
	"fmt"
	"io"

	"github.com/schollz/progressbar/v3"

	"outcry/internal/cli/interview"
)

// progressBars draws a bar for each step in a terminal, and elsewhere prints a line for each.
type progressBars struct {
	out  io.Writer
	step string
	bar  *progressbar.ProgressBar
}

func (p *progressBars) update(step string, done, total int64) {
	if step != p.step {
		p.end()
		p.step = step
		if total == 0 || !interview.IsTerminal(p.out) {
			_, _ = fmt.Fprintln(p.out, step+"...")
		} else {
			p.bar = progressbar.DefaultBytes(total, step)
		}
	}
	if p.bar != nil {
		_ = p.bar.Set64(done)
	}
}

func (p *progressBars) end() {
	if p.bar != nil && !p.bar.IsFinished() {
		_ = p.bar.Exit()
	}
	p.bar = nil
}
