package web

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"outcry/internal/notes/yamldoc"
)

const (
	portsTried = 100
	// browserPatience is how long a browser gets to fail. Some openers last as long as the browser does.
	browserPatience = time.Second
)

// Settings is the section "dashboard".
type Settings struct {
	Listen string   `yaml:"listen"`
	Hosts  []string `yaml:"hosts"`
}

// Validate implements the check that config.Settings makes.
func (s *Settings) Validate() error {
	if _, err := ParseAddress(s.Listen); err != nil {
		return yamldoc.KeyError{Key: "listen", Problem: "must be an address and a port, such as 127.0.0.1:8700"}
	}
	for _, host := range s.Hosts {
		if _, err := netip.ParseAddr(host); err != nil && (host == "" || strings.ContainsAny(host, ":/* ")) {
			return yamldoc.KeyError{Key: "hosts", Problem: fmt.Sprintf("has %q, but takes bare names such as desk.lan", host)}
		}
	}
	return nil
}

// ParseAddress reads an address to listen on. A port alone means loopback, never every interface.
func ParseAddress(text string) (netip.AddrPort, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if host == "localhost" {
		host = ""
	}
	address, err := netip.ParseAddrPort(net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return address, fmt.Errorf("%q is not an address to listen on, such as 127.0.0.1:8700", text)
	}
	return address, nil
}

// listen takes the next free port in order, so that a second installation finds the same one each time.
func listen(address netip.AddrPort) (listener net.Listener, err error) {
	for port := range portsTried {
		listener, err = net.Listen("tcp", net.JoinHostPort(address.Addr().String(), strconv.Itoa(int(address.Port())+port)))
		if !errors.Is(err, syscall.EADDRINUSE) {
			break
		}
	}
	return listener, err
}

// OpenBrowser shows a link in the user's browser.
func OpenBrowser(link string) error {
	// Without a desktop, xdg-open would start a text browser that nobody sees, and spend the link.
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no desktop here to open a browser on")
	}
	opener := exec.Command("xdg-open", link)
	// Ctrl-C in the daemon's terminal must not close the browser.
	opener.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	ended := make(chan error, 1)
	go func() { ended <- opener.Run() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("the browser could not be opened: %w", err)
		}
	case <-time.After(browserPatience):
	}
	return nil
}
