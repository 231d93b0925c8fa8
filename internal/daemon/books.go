package daemon

func (d *Daemon) wireBooks() error { return nil }
