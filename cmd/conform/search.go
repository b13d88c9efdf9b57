package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/supervise"
)

func (a *app) run(ctx context.Context, names []string) (int, error) {
	return a.search(ctx, names, false, (*supervise.Target).Explore)
}

func (a *app) fuzz(ctx context.Context, names []string) (int, error) {
	return a.search(ctx, names, true, (*supervise.Target).Fuzz)
}

type searcher func(*supervise.Target, context.Context, supervise.Plan) error

// search looks for findings on each target in turn. It reports the findings so far even if it is interrupted or hits an error.
func (a *app) search(ctx context.Context, names []string, fuzzing bool, find searcher) (int, error) {
	if len(names) == 0 {
		names = []string{builtIn}
	}
	if err := a.resetOut(names); err != nil {
		return noVerdict, err
	}
	targets, err := a.open(ctx, names, fuzzing)
	switch {
	case err != nil && ctx.Err() != nil:
		return a.publish(a.unfinished(names, supervise.ErrInterrupted.Error()))
	case err != nil:
		return noVerdict, errors.Join(err, a.saveUnfinished(names, "the run could not start: "+firstLine(err)))
	}
	var reports []report.Report
	for _, t := range targets {
		r := a.searchOne(ctx, t, find)
		r.Seed, r.Shard, r.TracesAsked = a.flags.plan.Seed, a.flags.plan.Shard, a.flags.plan.Asked()
		reports = append(reports, r)
	}
	return a.publish(reports)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func (a *app) searchOne(ctx context.Context, t *supervise.Target, find searcher) report.Report {
	plan := a.flags.plan
	plan.Note = func(text string) { a.progress.say(t.Name + ": " + text) }
	for _, note := range t.Notes {
		plan.Note(note)
	}
	a.progress.watch(func() string {
		traces, findings := t.Session.Progress()
		bugs := (&report.Report{Findings: findings}).Bugs()
		return fmt.Sprintf("%s: %s, %s", t.Name, report.Plural(traces, "trace"), report.Plural(len(bugs), "bug"))
	})
	cause := find(t, ctx, plan)
	a.progress.stop()
	return a.reportOf(t, cause)
}

// reportOf returns a target's report. If an error ended the run early, it prints the error, and the report keeps the findings.
func (a *app) reportOf(t *supervise.Target, cause error) report.Report {
	r, err := t.Report(cause)
	if err != nil {
		a.printError(fmt.Errorf("%s: %w", t.Name, err))
	}
	r.ReplayFlags = slices.Clone(a.replayFlags)
	if a.flags.base != "" {
		r.ReplayFlags = append(r.ReplayFlags, "--base="+a.flags.base)
	}
	if t.Session.RunOptions().Scheduler != "" {
		r.ReplayFlags = append(r.ReplayFlags, "--config="+a.flags.config)
	}
	return r
}

func (a *app) merge(_ context.Context, paths []string) (int, error) {
	shards, err := report.ReadShards(paths, a.flags.out)
	if err == nil {
		shards, err = report.Merge(shards)
	}
	if err == nil {
		return a.publish(shards)
	}
	// Remove the output of an earlier merge, so that it is not mistaken for this merge's. Keep it if it may be one of the inputs.
	if !slices.ContainsFunc(paths, func(path string) bool { return report.Within(filepath.Join(a.flags.out, "report.json"), path) }) {
		err = errors.Join(err, report.Remove(a.flags.out))
	}
	return noVerdict, err
}
