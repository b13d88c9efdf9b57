package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/queueconform/queueconform/internal/build"
)

const queueFolder = "pkg/scheduler/backend/queue"

var (
	mechanicalFlags = flag.NewFlagSet("mechanical", flag.ExitOnError)
	release         = mechanicalFlags.String("release", "v1.37.2", "the `version` of Kubernetes")
	traces          = mechanicalFlags.Int("traces", 1000, "how many random traces to run after the corpus")
	every           = mechanicalFlags.Int("every", 1, "take only one mutant in `N`")
	onlyFunctions   = mechanicalFlags.String("run", "", "take only the mutants of functions that match this `regexp`")
	keep            = mechanicalFlags.String("work", "", "work in this `folder` and keep it, so that the next run can reuse Go's build cache")
)

func runMechanical(ctx context.Context) error {
	functions, err := regexp.Compile(*onlyFunctions)
	if err != nil || *every < 1 {
		return cmp.Or(err, errors.New("-every must be at least 1"))
	}
	scratch, err := os.MkdirTemp("", "mechanical-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	binary, mutants, err := buildMutated(ctx, scratch)
	if err != nil {
		return err
	}
	mutants = slices.DeleteFunc(mutants, func(m mechanicalMutant) bool { return m.number%*every != 0 || !functions.MatchString(m.function) })
	ours, err := newSuite(ctx, binary, scratch, *traces)
	if err != nil {
		return err
	}
	defer ours.unmutated.Close()
	theirs, err := newUpstream(ctx, binary, scratch)
	if err != nil {
		return err
	}
	log.Printf("trying %d mutants", len(mutants))
	results, err := tryMutants(ctx, mutants, ours, theirs)
	if err != nil {
		return err
	}
	return printResults(os.Stdout, results)
}

// buildMutated builds the target kube from a copy of the release that contains every mutant, each behind a switch.
func buildMutated(ctx context.Context, scratch string) (binary build.Binary, mutants []mechanicalMutant, err error) {
	module := "k8s.io/kubernetes@" + *release
	if _, err := output(ctx, scratch, "go", "mod", "download", module); err != nil {
		return binary, nil, err
	}
	source, err := output(ctx, scratch, "go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return binary, nil, err
	}
	root := filepath.Join(cmp.Or(*keep, scratch), "mutated-kubernetes")
	if err := cmp.Or(os.RemoveAll(root), os.CopyFS(root, os.DirFS(strings.TrimSpace(source)))); err != nil {
		return binary, nil, err
	}
	if mutants, err = mutatePackage(filepath.Join(root, queueFolder)); err != nil {
		return binary, nil, err
	}
	spec, err := build.Parse("kube@" + root)
	if err != nil {
		return binary, nil, err
	}
	say := func(text string) { log.Print(text) }
	binary, err = build.Build(ctx, spec, build.Options{KubeVersion: *release, Scratch: scratch, Slow: say, Note: say})
	return binary, mutants, err
}

func tryMutants(ctx context.Context, mutants []mechanicalMutant, ours *suite, theirs *upstream) ([]mutantResult, error) {
	results, errs := make([]mutantResult, len(mutants)), make([]error, len(mutants))
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, m := range mutants {
		cores <- struct{}{}
		running.Go(func() {
			defer func() { <-cores }()
			f := &results[i]
			f.mechanicalMutant, f.reached = m, ours.reached[m.number]
			if f.finding, errs[i] = ours.kills(ctx, m); errs[i] == nil {
				f.byUpstream, errs[i] = theirs.kills(ctx, m)
			}
		})
	}
	running.Wait()
	return results, cmp.Or(errs...)
}
