package run

import "sync"

// mostLines is how much of one step's log is kept.
const mostLines = 50

// targetLog holds the first lines that the target logs during a step.
type targetLog struct {
	mu    sync.Mutex
	lines []string
}

func (l *targetLog) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.lines) < mostLines {
		l.lines = append(l.lines, line)
	}
}

func (l *targetLog) take() (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.lines = l.lines, nil
	return lines
}
