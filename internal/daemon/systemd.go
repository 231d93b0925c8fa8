package daemon

import (
	"context"

	systemd "github.com/coreos/go-systemd/v22/daemon"

	"outcry/internal/sleep"
)

// reportToSystemd says that the daemon is ready, then feeds the watchdog for
// as long as the desk answers. Outside a service it does nothing.
func reportToSystemd(ctx context.Context, deskAnswers func(context.Context) bool) {
	_, _ = systemd.SdNotify(false, systemd.SdNotifyReady)
	defer func() { _, _ = systemd.SdNotify(false, systemd.SdNotifyStopping) }()
	limit, _ := systemd.SdWatchdogEnabled(false)
	for limit > 0 && sleep.For(ctx, limit/3) {
		if deskAnswers(ctx) {
			_, _ = systemd.SdNotify(false, systemd.SdNotifyWatchdog)
		}
	}
	<-ctx.Done()
}
