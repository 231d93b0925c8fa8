package daemon

func (d *Daemon) wireAdvisor() error { return nil }
