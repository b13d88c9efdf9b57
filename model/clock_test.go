package model

import (
	"strings"
	"testing"
	"time"
)

func TestBackoffEndsAtMostASecondLate(t *testing.T) {
	table{
		backingOff + "advance 999ms":      "backoff",
		backingOff + "advance 1s":         "backoff (active)",
		backingOff + "advance 1999ms":     "backoff (active)",
		backingOff + "advance 2s":         "active",
		"set max-backoff=0;" + backingOff: "active",
	}.places(t, Traits{})
}

func TestLengthOfBackoff(t *testing.T) {
	const rejection, erring = "activate a; pop; fail a fit; event node;", "activate a; pop; fail a error;"
	times := func(n int, steps string) string { return strings.Repeat(steps, n) }
	table{
		"add a;" + rejection:            "1s",
		"add a;" + times(2, rejection):  "2s",
		"add a;" + times(4, rejection):  "8s",
		"add a;" + times(5, rejection):  "10s",
		"add a;" + times(99, rejection): "10s",
		"add a;" + times(3, erring):     "4s",
		// An error backs off by the number of consecutive errors, and a rejection by the number of all rejections.
		"add a;" + times(3, rejection) + erring:              "1s",
		"add a;" + times(2, erring) + rejection + erring:     "1s",
		"add a;" + times(2, rejection) + erring + rejection:  "4s",
		"set initial-backoff=1m; add a;" + rejection:         "10s",
		"add a;" + times(3, rejection) + "restart;" + erring: "1s",
	}.check(t, Traits{}, func(m *Model) string { return (m.Pod("a").Earliest - m.Now()).Round(time.Second).String() })
}
