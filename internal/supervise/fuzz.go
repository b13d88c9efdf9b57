package supervise

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
)

// maxFruitless is how often the fuzzer may stop with nothing new, as it does on a crash that has been found.
const maxFruitless = 20

// Fuzz runs Go's fuzzer until the plan's time ends. That fuzzer stops at a failure, so Fuzz
// records the finding, makes it known, and starts it again. Its error is for [Target.Report].
func (t *Target) Fuzz(ctx context.Context, plan Plan) (err error) {
	w := t.Workers()
	defer w.Close()
	client := w.Runner
	if err := t.Session.Begin(ctx, client); err != nil {
		return err
	}
	// The inputs of earlier runs are a corpus too.
	cache := filepath.Join(t.scratch, "fuzz")
	if !t.options.NoCorpus {
		if cache, err = build.FuzzCache(report.FileName(t.Name)); err != nil {
			return err
		}
	}
	fruitless, deadline := 0, time.Now().Add(plan.Time)
	for fruitless < maxFruitless && t.stopped(ctx) == nil && time.Now().Before(deadline) {
		_, before := t.Session.Progress()
		if err := t.fuzzOnce(ctx, client, plan, cache, deadline); err != nil {
			return err
		}
		if _, after := t.Session.Progress(); len(after) == len(before) {
			fruitless++
		}
	}
	if plan.Time = time.Until(deadline); fruitless == maxFruitless && plan.Time > 0 {
		if t.failed() {
			return errKeepsDying
		}
		plan.Note("the fuzzer cannot get past a known crash, so random traces take the rest of the time")
		return t.generate(ctx, plan, w)
	}
	return cmp.Or(t.tallyInputs(ctx, client, filepath.Join(cache, t.test)), t.stopped(ctx))
}

var execs = regexp.MustCompile(`execs: (\d+)`)

// fuzzOnce runs the fuzzer until it stops, and records what it found.
func (t *Target) fuzzOnce(ctx context.Context, client session.Runner, plan Plan, cache string, deadline time.Time) (err error) {
	order := &worker.FuzzOrder{Options: session.Options{Scope: t.options.Scope, NoCorpus: t.options.NoCorpus}, Passable: t.Session.Passable(), Seed: plan.Seed}
	if order.Dir, err = os.MkdirTemp(t.scratch, "round"); err != nil {
		return err
	}
	if t.base != nil {
		order.Base = t.base.crew.Command()
	}
	printed, failure := t.crew.Fuzz(order, "-test.run=^$", "-test.fuzz=^"+t.test+"$",
		"-test.fuzzcachedir="+cache, "-test.fuzzminimizetime=0x",
		"-test.fuzztime="+max(time.Until(deadline), time.Second).String(), fmt.Sprint("-test.parallel=", plan.Jobs))
	if counts := execs.FindAllStringSubmatch(printed, -1); counts != nil {
		n, _ := strconv.Atoi(counts[len(counts)-1][1])
		t.Session.Count(&check.Tally{Traces: n})
	}
	if failure == nil {
		return nil
	}
	explained, err := t.recordRound(ctx, client, order)
	// The fuzzer sometimes takes the end of its own time for a failure.
	timeIsUp := time.Now().After(deadline) && strings.Contains(printed, context.DeadlineExceeded.Error())
	if err != nil || explained || timeIsUp || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%w\nno trace shows why, so that is no finding; if it was killed for want of memory, lower --jobs", failure)
}

// recordRound records what made the fuzzer fail, and reports whether any trace shows that.
func (t *Target) recordRound(ctx context.Context, client session.Runner, order *worker.FuzzOrder) (explained bool, err error) {
	violations, last, err := order.Collect()
	if err != nil {
		return false, err
	}
	explained = len(violations) > 0
	violations = slices.DeleteFunc(violations, func(v check.Violation) bool { return v.ID == check.RaceReported })
	err = t.Session.Record(ctx, client, violations)
	if err != nil || len(violations) > 0 || ctx.Err() != nil {
		return explained, err
	}
	// A process died or raced, and only running its last trace again can say how.
	for _, tr := range last {
		result, err := client.Run(tr, t.Session.RunOptions())
		if err != nil {
			return false, err
		}
		t.Session.Count(&result.Tally)
		if err := t.Session.Take(ctx, client, tr, result); err != nil {
			return false, err
		}
		explained = explained || len(result.Violations) > 0
	}
	return explained, nil
}

// tallyInputs runs the inputs that the fuzzer kept, since its processes cannot report what they reached.
func (t *Target) tallyInputs(ctx context.Context, client session.Runner, dir string) error {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	deadline := time.Now().Add(5 * time.Second)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
		_, literal, _ := bytes.Cut(text, []byte("[]byte("))
		data, err := strconv.Unquote(strings.TrimSuffix(strings.TrimSpace(string(literal)), ")"))
		if err != nil {
			continue // The fuzzer passes over such a file too.
		}
		if err := t.Session.Try(ctx, client, generate.Fit(generate.Decode([]byte(data), t.Session.Info().Custom), t.Session.Info(), t.options.Scope)); err != nil {
			return err
		}
	}
	return nil
}
