package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"outcry/internal/books/bookstest"
	"outcry/internal/trading/backtest/walks"
)

// A block's first line gives its language, and for a file its place: "```yaml notes/strategy.md".
var fenced = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```")

// needsMore matches the commands that ask questions, or need models, sound, keys
// or files that no test has here. Their own tests run them; here their flags are checked.
var needsMore = regexp.MustCompile(`^outcry (run|init|account \w|doctor|models pull|calibrate|devices|bench|eval|dive|thesis|research|restore|dashboard|books approve)|--chains|/mnt/`)

// page is one page of the manual, tried in a home of its own.
type page struct {
	*testing.T
	folder  string
	running bool
}

func TestTheExamplesInTheDocsWork(t *testing.T) {
	files, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	for _, file := range append(files, "../../README.md") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			p := newPage(t)
			for _, block := range fenced.FindAllStringSubmatch(string(text), -1) {
				switch language, place, body := block[1], block[2], block[3]; {
				case language == "sh":
					p.runCommands(body)
				case language == "console":
					p.runSession(body)
				case language == "conversation":
					p.converse(body)
				case place != "":
					newPage(t).checkFile(place, body)
				}
			}
			requireLinksResolve(t, file, string(text))
		})
	}
}

func newPage(t *testing.T) *page {
	p := &page{T: t, folder: t.TempDir()}
	p.write("SPY.csv", walks.Walk{Seed: 1, Bars: 1500, Volatility: 0.01}.CSV())
	p.write("QQQ.csv", walks.Walk{Seed: 2, Bars: 1500, Volatility: 0.01}.CSV())
	p.write("calendar.csv", []byte("Symbol,Date\nNVDA,"+time.Now().AddDate(0, 2, 0).Format(time.DateOnly)+"\n"))
	p.write("Downloads/Individual_XXX123_Transactions_20270102.csv", bookstest.Schwab("2026-01-05 | Buy | AAPL | 100 | 200"))
	return p
}

func (p *page) write(name string, content []byte) {
	path := filepath.Join(p.folder, name)
	require.NoError(p, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(p, os.WriteFile(path, content, 0o600))
}

func (p *page) shell(line string) *exec.Cmd {
	command := exec.Command("bash", "-c", line)
	command.Dir = p.folder
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.folder, "OUTCRY_HOME=" + filepath.Join(p.folder, "home"), "OUTCRY_PROFILE=test"}
	return command
}

func (p *page) run(line string) string {
	if !p.running && strings.HasPrefix(line, "outcry say") {
		p.startDaemon()
	}
	output, err := p.shell(line).CombinedOutput()
	require.NoError(p, err, "%s\n%s", line, output)
	return string(output)
}

func (p *page) startDaemon() {
	daemon := p.shell("exec outcry run --no-audio --no-models --listen 127.0.0.1:0")
	require.NoError(p, daemon.Start())
	p.Cleanup(func() {
		_ = daemon.Process.Signal(syscall.SIGTERM)
		_ = daemon.Wait()
	})
	require.Eventually(p, func() bool { return p.shell("outcry status").Run() == nil }, time.Minute, 50*time.Millisecond)
	p.running = true
}

func (p *page) runCommands(block string) {
	for line := range strings.Lines(block) {
		command, _, _ := strings.Cut(strings.TrimSpace(line), " #")
		switch {
		case needsMore.MatchString(command) && strings.HasPrefix(command, "outcry "):
			require.Contains(p, p.run(command+" --help"), "outcry "+strings.Fields(command)[1])
		case strings.HasPrefix(command, "outcry "):
			p.run(command)
		}
	}
}

// figures is what differs from day to day in a reply.
var figures = regexp.MustCompile(`[\d,.]*\d|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`)

func requireSameShape(t *testing.T, want, got string) {
	require.Equal(t, figures.ReplaceAllString(strings.TrimSpace(want), "#"), figures.ReplaceAllString(strings.TrimSpace(got), "#"))
}

func (p *page) runSession(block string) {
	for _, exchange := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, want, _ := strings.Cut(exchange, "\n")
		require.Equal(p, strings.TrimSpace(want), strings.TrimSpace(p.run(command)))
	}
}

func (p *page) converse(block string) {
	for _, exchange := range strings.Split("\n"+block, "\nyou ")[1:] {
		said, replies, _ := strings.Cut(exchange, "\n")
		requireSameShape(p.T, strings.ReplaceAll(replies, "outcry  ", ""), p.run(`outcry say "`+strings.TrimSpace(said)+`"`))
	}
}

func (p *page) checkFile(place, content string) {
	p.write(filepath.Join("home", place), []byte(content))
	if symbol, isThesis := strings.CutPrefix(place, "notes/theses/"); isThesis {
		p.run("outcry verdict " + strings.TrimSuffix(symbol, ".md"))
	} else {
		p.run("outcry doctor settings")
	}
}

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	notSlug = regexp.MustCompile(`[^\w -]`)
)

func requireLinksResolve(t *testing.T, file, text string) {
	for _, found := range link.FindAllStringSubmatch(text, -1) {
		target := file
		if found[1] != "" {
			target = filepath.Join(filepath.Dir(file), found[1])
		}
		_, err := os.Stat(target)
		require.NoError(t, err)
		if found[2] == "" {
			continue
		}
		linked, err := os.ReadFile(target)
		require.NoError(t, err)
		var anchors []string
		for _, title := range heading.FindAllStringSubmatch(string(linked), -1) {
			anchors = append(anchors, strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
		}
		require.Contains(t, anchors, found[2], "in %s", target)
	}
}
