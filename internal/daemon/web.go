package daemon

func (d *Daemon) wireWeb() error { return nil }
