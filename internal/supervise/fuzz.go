package supervise

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/search/codec"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/worker"
)

// maxFruitless ends a run whose fuzzer keeps stopping with nothing new, as it does on a crash that is already known.
const maxFruitless = 20

// Fuzz runs Go's fuzzer until the plan's time ends. That fuzzer stops at a
// failure, so Fuzz records the finding, makes it known, and starts it again.
func (t *Target) Fuzz(ctx context.Context, plan Plan) (shortfall string, err error) {
	client := t.Client()
	defer client.Close()
	if err := t.Session.Begin(ctx, client); err != nil {
		return "", err
	}
	// The inputs of earlier runs are a corpus too.
	cache := filepath.Join(t.scratch, "fuzz")
	if !t.options.NoCorpus {
		if cache, err = build.FuzzCache(report.FileName(t.Name)); err != nil {
			return "", err
		}
	}
	fruitless := 0
	for deadline := time.Now().Add(plan.Time); ctx.Err() == nil && time.Now().Before(deadline); {
		_, before := t.Session.Progress()
		complaint, err := t.fuzzOnce(ctx, client, plan, cache, time.Until(deadline))
		if err != nil {
			return "", err
		}
		_, after := t.Session.Progress()
		if complaint == "" || len(after) > len(before) {
			continue
		}
		if fruitless++; fruitless == maxFruitless && len(after) == 0 {
			return "", fmt.Errorf("the fuzzer keeps stopping, and no trace shows why:\n%s", complaint)
		} else if fruitless == maxFruitless {
			return keepsDying, nil
		}
	}
	if ctx.Err() != nil {
		return interrupted, nil
	}
	return "", t.tallyInputs(ctx, client, filepath.Join(cache, t.test))
}

var execs = regexp.MustCompile(`execs: (\d+)`)

// fuzzOnce runs the fuzzer until it stops, and records what it found. It returns its output if it failed.
func (t *Target) fuzzOnce(ctx context.Context, client *worker.Client, plan Plan, cache string, limit time.Duration) (complaint string, err error) {
	order := worker.FuzzOrder{Options: t.options, Seed: plan.Seed}
	if order.Dir, err = os.MkdirTemp(t.scratch, "round"); err != nil {
		return "", err
	}
	_, found := t.Session.Progress()
	order.Options.Known, order.Options.KnownIDs = nil, slices.Concat(t.Session.Accepted(), found)
	env, err := order.Env()
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, t.command.Path, "-test.run=^$", "-test.fuzz=^"+t.test+"$",
		"-test.fuzzcachedir="+cache, "-test.fuzzminimizetime=0x",
		"-test.fuzztime="+max(limit, time.Second).String(), fmt.Sprint("-test.parallel=", plan.Jobs))
	// The fuzzer writes a failing input under its working folder, which must not be the user's.
	cmd.Dir, cmd.Env = order.Dir, slices.Concat(os.Environ(), t.command.Env, []string{env})
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 5*time.Second
	output, failed := cmd.CombinedOutput()
	if counts := execs.FindAllSubmatch(output, -1); counts != nil {
		n, _ := strconv.Atoi(string(counts[len(counts)-1][1]))
		t.Session.Count(&finding.Tally{Traces: n})
	}
	if failed == nil {
		return "", nil
	}
	violations, last, err := order.Collect()
	if err != nil {
		return "", err
	}
	violations = slices.DeleteFunc(violations, func(v finding.Violation) bool { return v.ID == check.RaceReported })
	t.Session.Record(ctx, client, violations)
	if len(violations) == 0 {
		// A process died or raced, and only running its last trace again can say how.
		for _, tr := range last {
			if err := t.Session.Try(ctx, client, tr); err != nil {
				return "", err
			}
		}
	}
	return failed.Error() + "\n" + string(output), nil
}

// tallyInputs runs the inputs that the fuzzer kept, since its processes cannot report what they reached.
func (t *Target) tallyInputs(ctx context.Context, client *worker.Client, dir string) error {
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
		if err := t.Session.Try(ctx, client, codec.Fit(codec.Decode([]byte(data)), t.Session.Profile(), t.options.Scope)); err != nil {
			return err
		}
	}
	return nil
}
