package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/config"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/trace"
)

// app is one invocation of conform.
type app struct {
	flags    flags
	progress *progress
	scratch  string
	// replayFlags are those that a saved trace cannot hold.
	replayFlags []string
	// terse leaves out of the summary which rules had nothing to check, as most do in a replay.
	terse bool
	// printErr is the first failure to write to standard output.
	printErr error
}

func (a *app) print(text string) {
	if a.printErr == nil {
		_, a.printErr = os.Stdout.WriteString(text)
	}
}

func (a *app) complain(err error) { a.progress.say("conform: " + err.Error()) }

func (a *app) cleanUp() {
	if a.scratch != "" {
		_ = os.RemoveAll(a.scratch) // The system's own clean-up is the fallback.
	}
}

// open builds every target before any runs, so that bad input is refused early.
func (a *app) open(ctx context.Context, specs []build.Spec, fuzzing bool) (targets []*supervise.Target, err error) {
	opts, err := a.sessionOptions()
	if err != nil {
		return nil, err
	}
	opts.Fuzzing = fuzzing
	known, err := a.loadKnown(specs)
	if err != nil {
		return nil, fmt.Errorf("--known: %w", err)
	}
	if err := a.makeFolders(); err != nil {
		return nil, err
	}
	how := build.Options{Cover: a.flags.cover, Fuzz: fuzzing, Yields: a.flags.race, KubeVersion: a.flags.kubeVersion}
	if a.flags.race {
		if how.Race, err = build.Cgo(ctx); err != nil {
			return nil, fmt.Errorf("--race: %w", err)
		}
		if !how.Race {
			a.progress.say("the race detector needs cgo and a C compiler; running concurrent traces without it")
		}
	}
	for i, spec := range specs {
		opts.Known = known[i]
		t, err := a.openOne(ctx, spec, how, opts)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Name, err)
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func parseTargets(names []string) (specs []build.Spec, err error) {
	if len(names) == 0 {
		names = []string{builtIn}
	}
	for _, name := range names {
		spec, err := build.Parse(name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(specs, func(other build.Spec) bool { return report.FileName(other.Name) == report.FileName(spec.Name) }) {
			return nil, fmt.Errorf("two targets would share the folder %s; give each target once", report.FileName(spec.Name))
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func (a *app) makeFolders() (err error) {
	if a.flags.out != "" {
		err = os.MkdirAll(a.flags.out, 0o755)
	}
	if err != nil && a.flags.out == defaultOut {
		a.flags.out, err = os.MkdirTemp("", defaultOut+"-")
		a.progress.say("cannot write to this folder, so reports go to " + a.flags.out)
	}
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	// Workers run in other folders, and TMPDIR may be relative.
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	a.scratch, err = os.MkdirTemp(temp, "conform-")
	return err
}

func (a *app) sessionOptions() (opts session.Options, err error) {
	opts.NoCorpus, opts.Traces = a.flags.noCorpus, a.flags.plan.Traces
	opts.Scope.AllFeatures, opts.Scope.Concurrent = a.flags.allFeatures, a.flags.race
	if opts.Scope.Features, err = config.FeatureGates(a.flags.gates); err != nil {
		return opts, err
	}
	for _, feature := range slices.Sorted(maps.Keys(opts.Scope.Features)) {
		if !slices.Contains(trace.KnownFeatures(), feature) {
			a.replayFlags = append(a.replayFlags, fmt.Sprintf("--feature-gates=%s=%t", feature, opts.Scope.Features[feature]))
		}
	}
	opts.Scope.Invariants = a.flags.invariants
	opts.Scope.Without, opts.Scope.Skip = tidy(a.flags.without), tidy(a.flags.skip)
	a.replayFlags = append(a.replayFlags, opts.Scope.OmissionFlags()...)
	if a.flags.kubeVersion != "" {
		a.replayFlags = append(a.replayFlags, "--kube-version="+a.flags.kubeVersion)
	}
	if opts.Scope.Scheduler, err = config.Scheduler(a.flags.config); err != nil {
		return opts, err
	}
	var notes []string
	opts.Scope.Settings, notes, err = config.Settings(a.flags.config, a.flags.settings)
	for _, note := range notes {
		a.progress.say(note)
	}
	return opts, err
}

// loadKnown returns the known findings of each target: those in its own
// subfolder if it has one, and otherwise all but those of the other targets of this run.
func (a *app) loadKnown(specs []build.Spec) ([][]session.File, error) {
	known := make([][]session.File, len(specs))
	if a.flags.known == "" {
		return known, nil
	}
	var folders []string
	for _, spec := range specs {
		folders = append(folders, report.FileName(spec.Name))
	}
	for i, folder := range folders {
		dir := filepath.Join(a.flags.known, folder)
		if _, err := os.Stat(dir); err != nil {
			dir = a.flags.known
		}
		var err error
		if known[i], err = session.Load(dir, folders...); err != nil {
			return nil, err
		}
	}
	return known, nil
}

func (a *app) openOne(ctx context.Context, spec build.Spec, how build.Options, opts session.Options) (_ *supervise.Target, err error) {
	if how.Scratch, err = os.MkdirTemp(a.scratch, "target"); err != nil {
		return nil, err
	}
	var binary build.Binary
	if spec.Name == builtIn && !how.Yields && !how.Cover && !how.Fuzz {
		binary.Path, err = os.Executable()
	} else {
		how.Slow = func(estimate string) {
			a.progress.say(fmt.Sprintf("building %s: %s", spec.Name, estimate))
			a.progress.watch(func() string { return "building " + spec.Name })
		}
		how.Note = func(text string) { a.progress.say(spec.Name + ": " + text) }
		binary, err = build.Build(ctx, spec, how)
		a.progress.stop()
	}
	if err != nil {
		return nil, err
	}
	t, err := supervise.Open(ctx, spec, binary, how, opts)
	if err == nil && how.Yields && !t.Session.Profile().TakesTurns {
		a.progress.say(spec.Name + ": warning: this build has no yield points, so concurrent steps interleave by chance")
	}
	return t, err
}
