package daemon

func (d *Daemon) wireResearch() error { return nil }
