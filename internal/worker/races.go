package worker

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// RaceEnv is an environment entry that makes the race detector report a race every time it happens. Shrinking depends on that.
const RaceEnv = "GORACE=suppress_equal_stacks=0 suppress_equal_addresses=0 atexit_sleep_ms=0"

func isUnnamedRace(v check.Violation) bool { return v.ID == check.RaceReported }

// A worker keeps running after a data race, so a race must not fail its test. Otherwise a t.Error by the adapter would go unseen.
func init() {
	if IsWorker() {
		run.ForgiveRaces()
	}
}

// nameRaces replaces the generic violation "a data race was reported" with one violation for each pair of racing functions. Only
// the supervisor can name the functions, because the race detector prints them to the worker's output.
func nameRaces(violations []check.Violation, printed string) []check.Violation {
	i := slices.IndexFunc(violations, isUnnamedRace)
	if i < 0 {
		return violations
	}
	if races := racesIn(printed, violations[i].Trace); len(races) > 0 {
		return slices.Replace(violations, i, i+1, races...)
	}
	return violations
}

func racesIn(printed string, t trace.Trace) (races []check.Violation) {
	for _, text := range strings.Split(printed, "WARNING: DATA RACE\n")[1:] {
		parts := strings.SplitN(text, "\n\n", 3)
		if len(parts) < 2 {
			continue
		}
		functions := []string{racingFunction(parts[0]), racingFunction(parts[1])}
		slices.Sort(functions)
		id := check.DataRace.ID(strings.Join(functions, "+"))
		if !slices.ContainsFunc(races, func(v check.Violation) bool { return v.ID == id }) {
			races = append(races, check.Violation{
				ID: id, Trace: t, About: strings.Join(functions, " and "), Want: "one after the other", Got: "a data race",
				Details: parts[0] + "\n\n" + parts[1],
			})
		}
	}
	return races
}

// racingFunction returns the innermost function of a stack that is outside the standard library.
func racingFunction(stack string) string {
	calls := run.ParseStack(stack)
	if len(calls) == 0 {
		return "unknown"
	}
	i := max(0, slices.IndexFunc(calls, func(c run.StackFrame) bool { return !c.IsStandard() }))
	return calls[i].Name()
}
