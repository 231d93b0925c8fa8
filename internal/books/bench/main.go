// Command bench times `outcry books` on made-up histories, as a user would run it.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"outcry/internal/books/bookstest"
)

const (
	rows          = 100_000
	mostSeconds   = 3
	mostMegabytes = 300
	// Four times the rows may take this many times as long.
	mostGrowth = 5
	runs       = 3
)

type cost struct {
	seconds   float64
	megabytes int64
}

func run(home string, args ...string) cost {
	command := exec.Command(os.Args[1], append([]string{"books"}, args...)...)
	command.Env, command.Stderr = append(os.Environ(), "OUTCRY_HOME="+home), os.Stderr
	started := time.Now()
	if err := command.Run(); err != nil {
		log.Fatalf("outcry books %v: %v", args, err)
	}
	return cost{time.Since(started).Seconds(), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10}
}

// importing is the quickest of a few imports into empty books, and the home of the last.
func importing(file string) (best cost, home string) {
	for attempt := range runs {
		home = fmt.Sprintf("%s.%d", file, attempt)
		if took := run(home, "import", file); attempt == 0 || took.seconds < best.seconds {
			best = took
		}
	}
	return best, home
}

func main() {
	// A child inherits its parent's peak memory, so the histories are made by a process of their own.
	if os.Args[1] == "make" {
		for _, count := range []int{500, rows / 4, rows} {
			history := bookstest.Schwab(bookstest.History(1, count, 200, 60)...)
			if err := os.WriteFile(filepath.Join(os.Args[2], fmt.Sprint(count, ".csv")), history, 0o600); err != nil {
				log.Fatal(err)
			}
		}
		return
	}
	file := func(count int) string { return filepath.Join(os.Args[2], fmt.Sprint(count, ".csv")) }
	small, _ := importing(file(500))
	quarter, _ := importing(file(rows / 4))
	whole, home := importing(file(rows))
	fmt.Printf("import of 500 rows: %.2f s, %d MB\n", small.seconds, small.megabytes)
	for _, args := range [][]string{{"lots"}, {"export", "--format", "csv"}, {"import", "--preview", file(rows / 4)}} {
		took := run(home, args...)
		fmt.Printf("%s, with %d rows in the books: %.2f s, %d MB\n", args[0], rows, took.seconds, took.megabytes)
	}
	growth := whole.seconds / quarter.seconds
	fmt.Printf("books: %d rows in %.2f s (target under %d s), %d MB (under %d MB), %.1f times the time of a quarter as many (under %d)\n",
		rows, whole.seconds, mostSeconds, whole.megabytes, mostMegabytes, growth, mostGrowth)
	if whole.seconds >= mostSeconds || whole.megabytes >= mostMegabytes || growth >= mostGrowth {
		os.Exit(1)
	}
}
