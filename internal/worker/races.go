package worker

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// RaceEnv makes the detector report a race every time that it happens, which shrinking needs.
const RaceEnv = "GORACE=suppress_equal_stacks=0 suppress_equal_addresses=0 atexit_sleep_ms=0"

func isUnnamedRace(v check.Violation) bool { return v.ID == check.RaceReported }

// A worker goes on after a data race, and must still notice when its adapter fails the test.
func init() {
	if Wanted() {
		run.ForgiveRaces()
	}
}

// nameRaces replaces a worker's word that there was a race by one violation for each pair of places.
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
		places := []string{placeOf(parts[0]), placeOf(parts[1])}
		slices.Sort(places)
		id := check.DataRace.ID(strings.Join(places, "+"))
		if !slices.ContainsFunc(races, func(v check.Violation) bool { return v.ID == id }) {
			races = append(races, check.Violation{
				ID: id, Trace: t, About: strings.Join(places, " and "), Want: "one after the other", Got: "a data race",
				Details: parts[0] + "\n\n" + parts[1],
			})
		}
	}
	return races
}

// placeOf names the innermost function of a stack that is not the standard library's.
func placeOf(stack string) string {
	calls := run.ParseStack(stack)
	if len(calls) == 0 {
		return "unknown"
	}
	i := max(0, slices.IndexFunc(calls, func(c run.StackFrame) bool { return !c.IsStandard() }))
	return calls[i].Name()
}
