package model

import (
	"fmt"
	"testing"
)

func TestAPodCountsAsFlushedOnlyIfTheTimeoutWokeIt(t *testing.T) {
	table{
		rejected + "advance 6m":                        "true true",
		rejected + "activate a":                        "false false",
		rejected + "advance 310s; activate a":          "true false",
		rejected + "advance 6m; pop; fail a error":     "false false",
		"add a gates; advance 6m; update a drop-gates": "false false",
	}.check(t, Traits{}, func(m *Model) string {
		record := m.Pod("a").Record
		return fmt.Sprint(record.MayBeFlushed, record.MustBeFlushed)
	})
}

func TestAttemptsAreCounted(t *testing.T) {
	table{"add a": "0", backingOff + "pop": "2", rejected + "restart": "0", rejected + "delete a; add a": "0"}.
		check(t, Traits{}, func(m *Model) string { return fmt.Sprint(m.Pod("a").Record.Attempts) })
}
