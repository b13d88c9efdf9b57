package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/catalogue"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/internal/usertext"
)

// app is one invocation of conform.
type app struct {
	flags    flags
	progress *progress
	scratch  string
	// folders maps each target's name to the folder for its traces.
	folders map[string]*report.Folder
	// replayFlags are this run's flags that a replay needs too, because a trace file may not record them.
	replayFlags []string
	// terse omits the list of checked and unchecked rules from the summary. In a replay, most rules have nothing to check.
	terse bool
	// printErr is the first error in writing to standard output.
	printErr error
}

func (a *app) print(text string) {
	if a.printErr == nil {
		_, a.printErr = os.Stdout.WriteString(text)
	}
}

func (a *app) printError(err error) { a.progress.say("conform: " + err.Error()) }

func (a *app) cleanUp() {
	if a.scratch != "" {
		_ = os.RemoveAll(a.scratch) // If this fails, the system cleans its temporary folder eventually.
	}
}

// open builds every target before running any, so that bad input is rejected early.
func (a *app) open(ctx context.Context, names []string, fuzzing bool) (targets []*supervise.Target, err error) {
	specs, err := parseTargets(names)
	if err != nil {
		return nil, err
	}
	opts, err := a.sessionOptions()
	if err != nil {
		return nil, err
	}
	known, err := a.loadKnown(specs)
	if err != nil {
		return nil, fmt.Errorf("--known: %w", err)
	}
	if err := a.makeScratch(); err != nil {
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
	bases := make([]build.Spec, len(specs))
	for i := 0; i < len(specs) && a.flags.base != ""; i++ {
		if bases[i], err = build.ParseBase(ctx, a.flags.base, specs[i], a.scratch); err != nil {
			return nil, fmt.Errorf("--base: %w", err)
		}
	}
	for i, spec := range specs {
		opts.Known = known[i]
		t, err := a.openOne(ctx, spec, how, opts)
		if err == nil && a.flags.base != "" {
			err = a.openBase(ctx, t, bases[i], how, opts)
		}
		if err == nil {
			err = a.saveAsFound(t)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Name, err)
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func (a *app) openBase(ctx context.Context, t *supervise.Target, spec build.Spec, how build.Options, opts session.Options) error {
	how.Cover, how.Fuzz, opts.Known, opts.KnownUpstream = false, false, nil, false
	base, err := a.openOne(ctx, spec, how, opts)
	if err == nil {
		base.Name = a.flags.base
		err = t.CompareWith(base)
	}
	if err != nil {
		return fmt.Errorf("--base %s: %w", a.flags.base, err)
	}
	return nil
}

func parseTargets(names []string) (specs []build.Spec, err error) {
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

func (a *app) makeScratch() error {
	// Workers run in other folders, and TMPDIR may be relative.
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	a.scratch, err = os.MkdirTemp(temp, "conform-")
	return err
}

func (a *app) sessionOptions() (opts session.Options, err error) {
	opts.NoCorpus, opts.Traces, opts.KnownUpstream = a.flags.noCorpus, a.flags.plan.Traces, a.flags.knownUpstream
	opts.OtherRules = build.SystemRules()
	opts.Scope.AllFeatures, opts.Scope.Concurrent = a.flags.allFeatures, a.flags.race
	if opts.Scope.Features, err = parseFeatureGates(a.flags.featureGates); err != nil {
		return opts, err
	}
	for _, feature := range slices.Sorted(maps.Keys(opts.Scope.Features)) {
		a.replayFlags = append(a.replayFlags, fmt.Sprintf("--feature-gates=%s=%t", feature, opts.Scope.Features[feature]))
	}
	opts.Scope.Invariants = a.flags.invariants
	opts.Scope.Without, opts.Scope.Skip = normalizeList(a.flags.without), normalizeList(a.flags.skip)
	a.replayFlags = append(a.replayFlags, opts.Scope.OmissionFlags()...)
	if a.flags.kubeVersion != "" {
		a.replayFlags = append(a.replayFlags, "--kube-version="+a.flags.kubeVersion)
	}
	if opts.Scope.Scheduler, err = readScheduler(a.flags.config); err != nil {
		return opts, err
	}
	if a.flags.config != "" {
		a.replayFlags = append(a.replayFlags, "--config="+a.flags.config)
	}
	if a.flags.objects != "" {
		a.replayFlags = append(a.replayFlags, "--objects="+a.flags.objects)
		if opts.Scope.Objects, err = readObjects(a.flags.objects); err != nil {
			return opts, fmt.Errorf("--objects: %w", err)
		}
	}
	var notes []string
	opts.Scope.Settings, notes, err = readSettings(a.flags.config, a.flags.settings)
	for _, note := range notes {
		a.progress.say(note)
	}
	return opts, err
}

// readObjects returns the text of the file of --objects. Only the target can tell whether the objects are valid.
func readObjects(path string) (string, error) {
	const limit = 4 << 20
	text, err := usertext.ReadTextUpTo(path, limit)
	if err == nil && strings.TrimSpace(string(text)) == "" {
		err = fmt.Errorf("%s is empty", path)
	}
	return string(text), err
}

// loadKnown returns each target's known findings: the files directly in --known, and the files in the target's own subfolder.
func (a *app) loadKnown(specs []build.Spec) ([][]session.File, error) {
	known := make([][]session.File, len(specs))
	for i := 0; i < len(specs) && a.flags.known != ""; i++ {
		own := report.FileName(specs[i].Name)
		// A package's subfolder may be named with or without the name of its test.
		pkg := report.FileName(strings.TrimSuffix(specs[i].Name, ":"+specs[i].Test))
		owns := func(folder string) bool {
			return folder == own || folder == pkg || strings.HasPrefix(folder, own+"_Fuzz")
		}
		files, otherFolders, err := session.LoadKnown(a.flags.known, owns)
		if known[i] = files; err != nil {
			return nil, err
		}
		if len(files) == 0 && len(otherFolders) > 0 {
			a.progress.say(fmt.Sprintf("%s has no folder %s, so %s has no known findings; to use the findings in the subfolder %s, pass that subfolder to --known",
				a.flags.known, own, specs[i].Name, otherFolders[0]))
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
	if opts.Bugs = catalogue.For(binary.Target, binary.Version); opts.KnownUpstream && binary.Version == "" && spec.Name != builtIn {
		return nil, errors.New("--known-upstream needs a release or a checkout, such as kube@v1.37.2; for your own package, give --base or --known")
	}
	if opts.BuiltIn = binary.Target != "" || spec.Name == builtIn; binary.Target == "kube" {
		opts.WholeScheduler = "scheduler" + strings.TrimPrefix(spec.Name, binary.Target)
	}
	t, err := supervise.Open(ctx, spec, binary, how, opts)
	if err == nil && how.Yields && !t.Session.Info().TakesTurns {
		a.progress.say(spec.Name + ": warning: this build has no yield points, so concurrent steps interleave by chance")
	}
	return t, err
}
