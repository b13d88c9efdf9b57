package supervise

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
)

// exploreLate runs traces as if crashed workers had already cost more than maxLostTime.
func exploreLate(t *testing.T, test string) report.Report {
	tgt := userPackage{tests: test}.mustOpen(t.Context(), t)
	e := &exploration{Target: tgt, plan: planOf(60)}
	e.lost.Store(int64(time.Hour))
	client := tgt.Workers()
	cause := e.work(t.Context(), client)
	client.Close()
	r, err := tgt.Report(cause)
	if err != nil || len(r.Findings) != 1 {
		t.Fatalf("got %+v, %v", r.Findings, err)
	}
	return r
}

func TestAKnownCrashDoesNotEndTheRunEarly(t *testing.T) {
	if r := exploreLate(t, "TestKnownCrash"); r.Verdict != report.Pass || r.Traces != 60 {
		t.Errorf("got %s (%s) after %d traces", r.Verdict, r.Reason, r.Traces)
	}
}

func TestANewCrashMayEndTheRunEarly(t *testing.T) {
	if r := exploreLate(t, "TestCrash"); r.Verdict != report.Fail || r.Traces >= 60 {
		t.Errorf("got %s (%s) after %d traces", r.Verdict, r.Reason, r.Traces)
	}
}

func TestAWorkerThatDoesNotStartShowsWhy(t *testing.T) {
	tgt := userPackage{tests: "TestOnlyOnce"}.mustOpen(t.Context(), t)
	r, err := tgt.Report(tgt.Explore(t.Context(), planOf(10)))
	if r.Verdict != report.Inconclusive || !strings.Contains(fmt.Sprint(err), "the port is taken") {
		t.Errorf("got %s, %v", r.Verdict, err)
	}
}

func TestAnInterruptedRunIsInconclusiveWithoutAnError(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	tgt := userPackage{tests: "TestCorrect"}.mustOpen(ctx, t)
	interrupt()
	if r, err := tgt.Report(tgt.Explore(ctx, planOf(10))); r.Verdict != report.Inconclusive || r.Reason != "interrupted" || err != nil {
		t.Errorf("got %s (%s), %v", r.Verdict, r.Reason, err)
	}
}

func TestAFindingIsKeptIfAnErrorFollows(t *testing.T) {
	tgt := userPackage{tests: "TestCrash", flags: session.Options{NoCorpus: true}}.mustOpen(t.Context(), t)
	if err := tgt.Explore(t.Context(), planOf(20)); err != nil {
		t.Fatal(err)
	}
	later := errors.New("a worker was killed")
	if r, err := tgt.Report(later); r.Verdict != report.Fail || !errors.Is(err, later) {
		t.Errorf("got %s, %v", r.Verdict, err)
	}
}

func TestTheShardsAreAskedForAllTheTraces(t *testing.T) {
	for index, want := range []int{200, 150, 100} {
		if got := (Plan{Traces: 450, Shard: report.Shard{Index: index, Count: 3}}).Asked(); got != want {
			t.Errorf("shard %d is asked for %d traces, want %d", index, got, want)
		}
	}
}
