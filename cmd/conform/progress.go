package main

import (
	"fmt"
	"os"
	"time"

	"github.com/queueconform/queueconform/internal/report"
)

// progress prints status messages. On a terminal it redraws one line, and otherwise it prints a line every 30 seconds.
type progress struct {
	out      *os.File
	terminal bool
	quit     chan struct{}
}

func newProgress(out *os.File) *progress {
	info, err := out.Stat()
	return &progress{out: out, terminal: err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"}
}

// print drops errors, since there is nowhere left to report them.
func (p *progress) print(text string) { _, _ = p.out.WriteString(text) }

func (p *progress) say(line string) { p.print(report.Escape(line) + "\n") }

// watch keeps printing the result of status, with the elapsed time, until stop is called.
func (p *progress) watch(status func() string) {
	const clearLine = "\r\x1b[K"
	interval, before, after := 30*time.Second, "", "\n"
	if p.terminal {
		interval, before, after = 250*time.Millisecond, clearLine, ""
	}
	quit, began := make(chan struct{}), time.Now()
	p.quit = quit
	go func() {
		defer close(quit)
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				p.print(fmt.Sprintf("%s%s (%s)%s", before, report.Escape(status()), time.Since(began).Round(time.Second), after))
			case <-quit:
				p.print(before)
				return
			}
		}
	}()
}

// stop ends watch, and waits until the status line has been cleared.
func (p *progress) stop() {
	if p.quit != nil {
		p.quit <- struct{}{}
		<-p.quit
		p.quit = nil
	}
}
