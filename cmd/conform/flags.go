package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/queueconform/queueconform/internal/supervise"
)

const (
	defaultOut           = "conform-out"
	defaultTime          = 10 * time.Second
	mostJobs, mostShards = 1024, 100_000
)

type flags struct {
	plan                    supervise.Plan
	shard, out, known       string
	config, kubeVersion     string
	base                    string
	knownUpstream, copy     bool
	gates, settings         []string
	without, skip           []string
	invariants              bool
	allFeatures, noCorpus   bool
	race, cover, json, loud bool
}

// define returns a flag set with the named flags.
func (f *flags) define(command string, wanted []string) *pflag.FlagSet {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.Uint64Var(&f.plan.Seed, "seed", 0, "the seed `N` of the random traces (default: a new one)")
	all.DurationVar(&f.plan.Time, "time", 0, "how long to search each target (default 10s, or no limit with --traces)")
	all.IntVar(&f.plan.Traces, "traces", 0, "run `N` random traces, in total over all shards")
	all.IntVar(&f.plan.Jobs, "jobs", min(runtime.GOMAXPROCS(0), mostJobs), "run `N` worker processes")
	all.StringVar(&f.shard, "shard", "0/1", "run part `I/N` of the traces, with I from 0")
	all.StringVar(&f.out, "out", "", "write traces and reports to `DIR` (default "+defaultOut+", but for replay)")
	all.StringVar(&f.known, "known", "", "accept the failures that match a trace saved in `DIR`")
	all.BoolVar(&f.knownUpstream, "known-upstream", false, "accept the bugs that the catalogue lists for the target's release")
	all.StringVar(&f.base, "base", "", "accept the failures that `TARGET` has too; git:REF is the target's own folder at that commit")
	all.StringArrayVar(&f.gates, "feature-gates", nil, "fix feature gates, as in `A=true,B=false`")
	all.BoolVar(&f.allFeatures, "all-features", false, "try every combination of the gates that the model knows")
	all.StringVar(&f.config, "config", "", "take the backoff settings, and the profile of plugins, from a KubeSchedulerConfiguration `FILE`")
	all.StringSliceVar(&f.settings, "set", nil, "fix a setting, as in `max-backoff=5s`; beats --config")
	all.StringSliceVar(&f.without, "without", nil, "never take these kinds of step, as in `activate,restart`")
	all.StringSliceVar(&f.skip, "skip", nil, "report these rules as skipped, as in `gauge/plugin,order/pop`")
	all.BoolVar(&f.invariants, "invariants", false, "check only what any sound queue does, whatever its policy")
	all.BoolVar(&f.noCorpus, "no-corpus", false, "leave out the corpus")
	all.BoolVar(&f.race, "race", false, "run steps at once, in turns at every lock and under Go's race detector")
	all.BoolVar(&f.cover, "cover", false, "measure the statement coverage of the queue's package")
	all.StringVar(&f.kubeVersion, "kube-version", "", "the `VERSION` of a checkout, such as 1.37 (default: detected)")
	all.BoolVar(&f.copy, "copy", false, "also copy the adapter's packages, for a fork that has copied the queue's package")
	all.BoolVar(&f.json, "json", false, "print one line of JSON for each target, and nothing else")
	all.BoolVarP(&f.loud, "verbose", "v", false, "print every trace of every bug, known bugs too, and all that was reached")

	set := pflag.NewFlagSet(command, pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.Usage = func() {}
	for _, name := range wanted {
		set.AddFlag(all.Lookup(name))
	}
	return set
}

// check validates the flags, and fills in the defaults that depend on others.
func (f *flags) check(set *pflag.FlagSet) error {
	if f.out == "" && set.Lookup("out") != nil && set.Name() != "replay" {
		f.out = defaultOut
	}
	if err := f.plan.Shard.UnmarshalText([]byte(f.shard)); err != nil {
		return err
	}
	switch {
	case set.Changed("time") && f.plan.Time <= 0:
		return errors.New("--time must be more than 0")
	case set.Changed("traces") && f.plan.Traces <= 0:
		return errors.New("--traces must be at least 1")
	case f.plan.Jobs < 1 || f.plan.Jobs > mostJobs:
		return fmt.Errorf("--jobs must be at least 1, and at most the limit of %d", mostJobs)
	case f.plan.Shard.Count > mostShards:
		return fmt.Errorf("--shard is past the limit of %d shards", mostShards)
	case set.Changed("base") && f.base == "":
		return errors.New("--base needs a target, or git:REF")
	case f.plan.Shard.Count > 1 && !set.Changed("seed"):
		return errors.New("--shard needs --seed, the same for every shard")
	}
	if !set.Changed("seed") && set.Lookup("seed") != nil {
		f.plan.Seed = 1 + rand.Uint64N(1e9)
	}
	if f.plan.Time == 0 && f.plan.Traces == 0 {
		f.plan.Time = defaultTime
	}
	return nil
}

// tidy cleans the items of a list as people type it: with spaces, capitals or a comma at its end.
func tidy(items []string) []string { return strings.Fields(strings.ToLower(strings.Join(items, " "))) }
