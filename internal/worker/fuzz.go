package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/trace"
)

const fuzzEnv = "QUEUECONFORM_FUZZ"

// FuzzOrder is what a supervisor tells the processes of Go's fuzzer. They
// answer through files, since the fuzzer owns their input and output.
type FuzzOrder struct {
	Options session.Options
	Seed    uint64
	Dir     string

	journal *Journal
}

// Env returns the environment variable that carries the order.
func (o *FuzzOrder) Env() (string, error) {
	data, err := json.Marshal(o)
	return fuzzEnv + "=" + string(data), err
}

// ReadFuzzOrder returns this process's order, or nil if it has no supervisor.
func ReadFuzzOrder() (order *FuzzOrder, err error) {
	if data := os.Getenv(fuzzEnv); data != "" {
		err = json.Unmarshal([]byte(data), &order)
	}
	return order, err
}

func (o *FuzzOrder) path(kind string) string {
	return filepath.Join(o.Dir, fmt.Sprintf("%d.%s", os.Getpid(), kind))
}

// Note records the trace that is about to run.
func (o *FuzzOrder) Note(t trace.Trace) (err error) {
	if o.journal == nil {
		if o.journal, err = OpenJournal(o.path("journal")); err != nil {
			return err
		}
	}
	return o.journal.Note(0, t)
}

// Keep hands violations to the supervisor.
func (o *FuzzOrder) Keep(violations []finding.Violation) error {
	data, err := json.Marshal(violations)
	if err != nil {
		return err
	}
	return os.WriteFile(o.path("found"), data, 0o644)
}

// Collect returns what the fuzzer's processes kept, and the trace that each ran last.
// It passes over a file that a dying process left unfinished.
func (o *FuzzOrder) Collect() (violations []finding.Violation, last []trace.Trace, err error) {
	entries, err := os.ReadDir(o.Dir)
	for _, entry := range entries {
		path := filepath.Join(o.Dir, entry.Name())
		var kept []finding.Violation
		if _, t, err := ReadJournal(path); err == nil {
			last = append(last, t)
		} else if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &kept) == nil {
			violations = append(violations, kept...)
		}
	}
	return violations, last, err
}
