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
	defaultOut         = "conform-out"
	defaultTime        = 10 * time.Second
	maxJobs, maxShards = 1024, 100_000
)

type flags struct {
	plan                       supervise.Plan
	shard, out, known          string
	config, kubeVersion        string
	base, objects              string
	knownUpstream, copy        bool
	featureGates, settings     []string
	without, skip              []string
	invariants                 bool
	allFeatures, noCorpus      bool
	race, cover, json, verbose bool
}

// define returns a flag set with the named flags.
func (f *flags) define(command string, wanted []string) *pflag.FlagSet {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.Uint64Var(&f.plan.Seed, "seed", 0, "generate the random traces from seed `N` (default: a random seed)")
	all.DurationVar(&f.plan.Time, "time", 0, "how long to search each target (default 10s, or no limit with --traces)")
	all.IntVar(&f.plan.Traces, "traces", 0, "run `N` random traces, in total over all shards")
	all.IntVar(&f.plan.Jobs, "jobs", min(runtime.GOMAXPROCS(0), maxJobs), "run `N` worker processes")
	all.StringVar(&f.shard, "shard", "0/1", "run only shard `I/N` of the traces, with I from 0 to N-1")
	all.StringVar(&f.out, "out", "", "write traces and reports to `DIR` (default "+defaultOut+"; replay writes nothing by default)")
	all.StringVar(&f.known, "known", "", "do not fail on findings that match a trace saved in `DIR`")
	all.BoolVar(&f.knownUpstream, "known-upstream", false, "do not fail on the upstream bugs that the built-in catalogue lists for the target's release")
	all.StringVar(&f.base, "base", "", "do not fail on findings that `TARGET` has too; git:REF means the target's folder at that commit")
	all.StringArrayVar(&f.featureGates, "feature-gates", nil, "set feature gates, as in `A=true,B=false`")
	all.BoolVar(&f.allFeatures, "all-features", false, "try every combination of the feature gates that the model knows")
	all.StringVar(&f.config, "config", "", "read the backoff settings, and the profile for plugins@, from a KubeSchedulerConfiguration `FILE`")
	all.StringVar(&f.objects, "objects", "", "for kueue-scheduler@, start every trace from the flavors, cohorts and queues in `FILE`")
	all.StringSliceVar(&f.settings, "set", nil, "use one value of a setting in all random traces, as in `max-backoff=5s`; overrides --config")
	all.StringSliceVar(&f.without, "without", nil, "leave out these types of step, as in `activate,restart`")
	all.StringSliceVar(&f.skip, "skip", nil, "do not check these rules, as in `gauge/plugin,order/pop`")
	all.BoolVar(&f.invariants, "invariants", false, "check only what every correct queue must do, whatever its order and delays")
	all.BoolVar(&f.noCorpus, "no-corpus", false, "do not replay the stored traces that ship with the suite")
	all.BoolVar(&f.race, "race", false, "also run steps concurrently, switching goroutines at every lock, under Go's race detector")
	all.BoolVar(&f.cover, "cover", false, "measure the statement coverage of the queue's package")
	all.StringVar(&f.kubeVersion, "kube-version", "", "the `VERSION` of the project in a checkout, such as 1.37 (default: detected)")
	all.BoolVar(&f.copy, "copy", false, "also copy the adapter's packages, for a fork that has copied the queue's package")
	all.BoolVar(&f.json, "json", false, "print one line of JSON for each target, and nothing else")
	all.BoolVarP(&f.verbose, "verbose", "v", false, "print more: every trace of every bug, known bugs and coverage counts, or each rule's symptoms")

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
	case f.plan.Jobs < 1 || f.plan.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case f.plan.Shard.Count > maxShards:
		return fmt.Errorf("--shard allows at most %d shards", maxShards)
	case set.Changed("base") && f.base == "":
		return errors.New("--base needs a target, or git:REF")
	case set.Changed("objects") && f.objects == "":
		return errors.New("--objects needs a file")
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

// normalizeList lowercases the items of a list flag, and drops spaces and empty items.
func normalizeList(items []string) []string {
	return strings.Fields(strings.ToLower(strings.Join(items, " ")))
}
