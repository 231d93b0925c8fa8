package daemon

func (d *Daemon) openDesk() error { return nil }

func (d *Daemon) farewell() string { return "" }
