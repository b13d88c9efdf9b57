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

// maxFruitless limits how often the fuzzer may stop without a new finding, as it does each time it hits the same crash again.
const maxFruitless = 20

// Fuzz runs Go's fuzzer until the plan's time is up. The fuzzer stops at its first violation, so Fuzz records the finding and
// restarts the fuzzer, telling it to ignore that finding. Pass the error to [Target.Report].
func (t *Target) Fuzz(ctx context.Context, plan Plan) (err error) {
	w := t.Workers()
	defer w.Close()
	client := w.Runner
	if err := t.Session.Begin(ctx, client); err != nil {
		return err
	}
	if t.Session.Info().System != nil {
		// After each finding the fuzzer runs all its seeds again, and a whole system is slow. So report the seeds' findings first.
		seeds := plan
		seeds.Traces, seeds.Time, seeds.Shard = generate.SystemSeedCount, 0, report.Shard{Count: 1}
		if err := t.generate(ctx, seeds, w); err != nil {
			return err
		}
	}
	// --no-corpus also leaves out the inputs that the fuzzer kept from earlier runs.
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
			return errKeepsCrashing
		}
		plan.Note("the fuzzer keeps stopping at a known crash, so the remaining time is spent on random traces")
		return t.generate(ctx, plan, w)
	}
	return cmp.Or(t.tallyInputs(ctx, client, filepath.Join(cache, t.test)), t.stopped(ctx))
}

var execs = regexp.MustCompile(`execs: (\d+)`)

// fuzzOnce runs the fuzzer until it stops, and records what it found.
func (t *Target) fuzzOnce(ctx context.Context, client session.Runner, plan Plan, cache string, deadline time.Time) (err error) {
	order := &worker.FuzzConfig{
		Options:   session.Options{Scope: t.options.Scope, NoCorpus: t.options.NoCorpus},
		Ignorable: t.Session.IgnorableByFuzzer(), Avoid: t.Session.TriggersOfHangs(), Seed: plan.Seed,
	}
	if order.Dir, err = os.MkdirTemp(t.scratch, "round"); err != nil {
		return err
	}
	if t.base != nil {
		order.Base = t.base.pool.Command()
	}
	printed, failure := t.pool.Fuzz(order, "-test.run=^$", "-test.fuzz=^"+t.test+"$",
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
	// Go's fuzzer sometimes reports its own deadline as a failure.
	timeIsUp := time.Now().After(deadline) && strings.Contains(printed, context.DeadlineExceeded.Error())
	if err != nil || explained || timeIsUp || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%w\nno trace reproduces this, so it is not a finding; if the fuzzer ran out of memory, lower --jobs", failure)
}

// recordRound records the violations that stopped the fuzzer. explained is false if no trace accounts for the stop.
func (t *Target) recordRound(ctx context.Context, client session.Runner, order *worker.FuzzConfig) (explained bool, err error) {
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
	// A fuzzing process crashed or had a data race. Only a replay of its last trace can give the details.
	for _, tr := range last {
		result, err := client.Run(tr, t.Session.RunOptions())
		if err != nil {
			return false, err
		}
		t.Session.Count(&result.Tally)
		if err := t.Session.RecordResult(ctx, client, tr, result); err != nil {
			return false, err
		}
		explained = explained || len(result.Violations) > 0
	}
	return explained, nil
}

// tallyInputs replays the inputs that the fuzzer kept, to count checks and coverage, which the fuzzer's processes cannot report.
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
			continue // Go's fuzzer ignores a malformed file too.
		}
		if err := t.Session.Try(ctx, client, generate.Fit(generate.Decode([]byte(data), t.Session.Info().Custom), t.Session.Info(), t.options.Scope)); err != nil {
			return err
		}
	}
	return nil
}
