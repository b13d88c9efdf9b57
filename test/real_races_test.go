//go:build real

package test_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/trace"
)

func TestRealRaces(t *testing.T) {
	const outcome = "race/outcome:"
	for _, c := range []struct {
		target string
		traces int
		ids    []string
	}{
		{v137, 8000, []string{outcome + "pop-asleep", outcome + "pod-lost", outcome + "update-lost", outcome + "delete-lost"}},
		{scheduler, 8000, []string{outcome + "update-lost", outcome + "delete-lost", outcome + "backoff-skipped"}},
		{"scheduler@v1.36.8", 8000, []string{"race/data:Scheduler.handleSchedulingFailure+Scheduler.handleSchedulingFailure"}},
		{v134, 2000, []string{"race/data:PriorityQueue.UnschedulablePods+"}},
	} {
		t.Run(c.target, func(t *testing.T) {
			slow(t)
			r := conformQuietly(t, fmt.Sprint("run --race --no-corpus --seed 1 --traces ", c.traces), c.target)
			for _, id := range c.ids {
				if !strings.Contains(ids(r), id) {
					t.Errorf("no %s:\n%s", id, r.Text(false))
				}
			}
			wantEveryReplay(t, r)
		})
	}
}

// wantEveryReplay checks that each concurrent finding, except data races, fails in 100 of 100 replays while every core is busy.
func wantEveryReplay(t *testing.T, r report.Report) {
	const runs = 100
	spec, err := build.Parse(r.Target)
	if err != nil {
		t.Fatal(err)
	}
	how := build.Options{Race: true, Yields: true, Scratch: t.TempDir(), Slow: func(string) {}, Note: func(text string) { t.Error(text) }}
	built, err := build.Build(t.Context(), spec, how)
	if err != nil {
		t.Fatal(err)
	}
	target, err := supervise.Open(t.Context(), spec, built, how, session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	client := target.Client()
	defer client.Close()
	for range runtime.NumCPU() {
		go func() {
			for t.Context().Err() == nil { //nolint:revive // The empty loop keeps a core busy.
			}
		}()
	}
	for _, f := range r.Findings {
		tr, err := trace.Parse(f.ID, []byte(f.Trace))
		if err != nil {
			t.Fatal(err)
		}
		if !tr.Concurrent() || f.Rule == "race/data" {
			continue
		}
		hits := 0
		for range runs {
			result, err := client.Run(tr, target.Session.RunOptions())
			if err != nil {
				t.Fatal(err)
			}
			if result.Find(f.ID) != nil {
				hits++
			}
		}
		if t.Logf("%s replays in %d of %d runs", f.ID, hits, runs); hits < runs {
			t.Errorf("want this trace to fail in every run:\n%s", f.Trace)
		}
	}
}
