package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

// search looks for findings on each target in turn. Whatever stops it, it reports what it has found.
func (a *app) search(ctx context.Context, names []string, fuzzing bool, find searcher) (int, error) {
	specs, err := parseTargets(names)
	if err != nil {
		return noVerdict, err
	}
	var reports []report.Report
	switch targets, err := a.open(ctx, specs, fuzzing); {
	case err == nil:
		for _, t := range targets {
			reports = append(reports, a.searchOne(ctx, t, find))
		}
	case ctx.Err() != nil:
		for _, spec := range specs {
			reports = append(reports, unstarted(spec.Name))
		}
	default:
		return noVerdict, err
	}
	for i := range reports {
		reports[i].Seed, reports[i].Shard = a.flags.plan.Seed, a.flags.plan.Shard
	}
	return a.publish(reports)
}

func (a *app) searchOne(ctx context.Context, t *supervise.Target, find searcher) report.Report {
	plan := a.flags.plan
	plan.Note = func(text string) { a.progress.say(t.Name + ": " + text) }
	for _, note := range t.Notes {
		plan.Note(note)
	}
	a.progress.watch(func() string {
		traces, ids := t.Session.Progress()
		return fmt.Sprintf("%s: %s, %s", t.Name, report.Plural(traces, "trace"), report.Plural(len(ids), "finding"))
	})
	cause := find(t, ctx, plan)
	a.progress.stop()
	return a.sumUp(t, cause)
}

// sumUp returns a target's report. An error that cut its run short is shown, and leaves a finding standing.
func (a *app) sumUp(t *supervise.Target, cause error) report.Report {
	r, err := t.Report(cause)
	if err != nil {
		a.complain(fmt.Errorf("%s: %w", t.Name, err))
	}
	r.ReplayFlags = slices.Clone(a.replayFlags)
	if t.Session.RunOptions().Scheduler != "" {
		r.ReplayFlags = append(r.ReplayFlags, "--config="+a.flags.config)
	}
	return r
}

// unstarted is the report of a run that was interrupted while its targets were being built.
func unstarted(target string) report.Report {
	return report.Report{
		Version: report.Version, Target: target, Verdict: report.Inconclusive, Reason: supervise.ErrInterrupted.Error(),
		Findings: []report.Finding{}, Rules: []report.Rule{},
	}
}

func (a *app) merge(_ context.Context, paths []string) (int, error) {
	shards, err := report.ReadShards(paths, a.flags.out)
	if err != nil {
		return noVerdict, err
	}
	merged, err := report.Merge(shards)
	if err != nil {
		return noVerdict, err
	}
	return a.publish(merged)
}

// publish saves and prints reports, and returns the exit status. It prints even if saving fails.
func (a *app) publish(reports []report.Report) (status int, err error) {
	if a.flags.out != "" {
		err = report.Save(a.flags.out, reports)
	}
	for _, r := range reports {
		if r.Verdict == report.Fail {
			status = found
		} else if r.Verdict == report.Inconclusive && status == conforms {
			status = noVerdict
		}
	}
	if a.flags.json {
		lines, jsonErr := report.JSON(reports)
		a.print(string(lines))
		return status, errors.Join(err, jsonErr)
	}
	for _, r := range reports {
		if a.terse && !a.flags.loud {
			r.Rules = nil
		}
		a.print(r.Text(a.flags.loud))
		if len(reports) > 1 {
			a.print("\n")
		}
	}
	if len(reports) > 1 {
		a.print(report.Matrix(reports))
	}
	return status, err
}
