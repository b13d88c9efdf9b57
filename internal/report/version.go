package report

import (
	"runtime/debug"
	"slices"
	"time"
)

const module = "github.com/queueconform/queueconform"

// Release is the suite's module version, which includes the commit in a build from a clone. Under go run it is "devel".
var Release = func() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "devel"
	}
	modules := append(info.Deps, &info.Main)
	i := slices.IndexFunc(modules, func(m *debug.Module) bool { return m.Path == module })
	if i < 0 || modules[i].Replace != nil || modules[i].Version == "" || modules[i].Version == "(devel)" {
		return "devel"
	}
	return modules[i].Version
}()

// started is the start time of this process, which reports give as the start of the run.
var started = time.Now().UTC().Truncate(time.Second)

// Blank returns the report of a run that has checked nothing yet.
func Blank(target string) Report {
	return Report{
		Version: Version, Conform: Release, Started: started, Target: target,
		Verdict: Inconclusive, Shard: Shard{Count: 1}, Findings: []Finding{}, Rules: []Rule{},
	}
}
