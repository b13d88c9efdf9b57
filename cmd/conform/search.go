package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/supervise"
)

func (a *app) run(ctx context.Context, names []string) (int, error) {
	return a.search(ctx, names, false, (*supervise.Target).Explore)
}

func (a *app) fuzz(ctx context.Context, names []string) (int, error) {
	return a.search(ctx, names, true, (*supervise.Target).Fuzz)
}

type searcher func(*supervise.Target, context.Context, supervise.Plan) (shortfall string, err error)

// search looks for findings on each target in turn. Whatever stops it, it reports what it has found.
func (a *app) search(ctx context.Context, names []string, fuzzing bool, find searcher) (int, error) {
	targets, err := a.open(ctx, names, fuzzing)
	if err != nil {
		return noVerdict, err
	}
	var reports []report.Report
	var errs []error
	for _, t := range targets {
		a.progress.watch(func() string {
			traces, ids := t.Session.Progress()
			return fmt.Sprintf("%s: %s, %s", t.Name, report.Plural(traces, "trace"), report.Plural(len(ids), "finding"))
		})
		shortfall, err := find(t, ctx, a.flags.plan)
		if a.progress.stop(); err != nil {
			shortfall, errs = "stopped by an error", append(errs, fmt.Errorf("%s: %w", t.Name, err))
		}
		r, err := t.Report(shortfall)
		r.Seed, r.Shard, r.ReplayFlags = a.flags.plan.Seed, a.flags.plan.Shard, a.replayFlags
		reports, errs = append(reports, r), append(errs, err)
	}
	status, err := a.publish(reports)
	return status, errors.Join(append(errs, err)...)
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
		fmt.Printf("%s", lines)
		return status, errors.Join(err, jsonErr)
	}
	for _, r := range reports {
		if a.terse && !a.flags.loud {
			r.Rules = nil
		}
		if fmt.Print(r.Text(a.flags.loud)); len(reports) > 1 {
			fmt.Println()
		}
	}
	if len(reports) > 1 {
		fmt.Print(report.Matrix(reports))
	}
	return status, err
}
