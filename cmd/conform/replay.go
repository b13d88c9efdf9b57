package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/trace"
)

func (a *app) replay(ctx context.Context, args []string) (int, error) {
	if err := a.resetOut(args[:1]); err != nil {
		return noVerdict, err
	}
	var files []session.File
	for _, path := range args[1:] {
		more, err := session.Load(path)
		if err != nil {
			return noVerdict, err
		}
		if len(more) == 0 {
			return noVerdict, fmt.Errorf("%s holds no .trace file", path)
		}
		files = append(files, more...)
	}
	if a.flags.config != "" || len(a.flags.settings) > 0 {
		a.progress.say("replay uses the settings in each trace file; the settings from --config and --set apply only to random traces")
	}
	return a.runFiles(ctx, args[0], files, func(s *session.Session, r session.Runner, file session.File, result check.Result) error {
		a.showReplay(file, result)
		return s.RecordUnshrunk(r, file, result)
	})
}

func (a *app) shrink(ctx context.Context, args []string) (int, error) {
	if err := a.resetOut(args[:1]); err != nil {
		return noVerdict, err
	}
	t, err := trace.ReadFile(args[1])
	if err != nil {
		return noVerdict, err
	}
	files := []session.File{{Path: args[1], Trace: t}}
	return a.runFiles(ctx, args[0], files, func(s *session.Session, r session.Runner, file session.File, result check.Result) error {
		if len(result.Violations) == 0 && result.Skipped == "" {
			a.progress.say(file.Path + " breaks no rule, so there is nothing to shrink")
		}
		return s.Record(ctx, r, result.Violations)
	})
}

// followUp handles the result of replaying one file.
type followUp func(*session.Session, session.Runner, session.File, check.Result) error

// runFiles replays files on a target, passes each result to the function then, and publishes the report.
func (a *app) runFiles(ctx context.Context, name string, files []session.File, then followUp) (int, error) {
	if i := slices.IndexFunc(files, takesTurns); i >= 0 && !a.flags.race {
		a.flags.race = true
		a.progress.say(files[i].Path + " has turn lines, so this runs with --race")
	}
	targets, err := a.open(ctx, []string{name}, false)
	if err != nil {
		return noVerdict, err
	}
	for _, file := range files {
		if err := targets[0].Session.CheckFile(file); err != nil {
			return noVerdict, err
		}
	}
	r := a.reportOf(targets[0], replayAll(ctx, targets[0], files, then))
	r.Traces, r.Replayed, r.Coverage = r.Replayed, 0, report.Coverage{}
	a.terse = true
	return a.publish([]report.Report{r})
}

func takesTurns(file session.File) bool { return file.Trace.HasTurns() }

func replayAll(ctx context.Context, t *supervise.Target, files []session.File, then followUp) error {
	workers := t.Workers()
	defer workers.Close()
	client := workers.Runner
	if err := t.Session.Prepare(ctx, client); err != nil {
		return err
	}
	t.Session.ResetCounts()
	for _, file := range files {
		result, err := t.Session.Replay(ctx, client, file)
		if err != nil {
			return err
		}
		if err := then(t.Session, client, file, result); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return supervise.ErrInterrupted
		}
	}
	return nil
}

// showReplay prints one file step by step, and warns of the steps that did nothing.
func (a *app) showReplay(file session.File, result check.Result) {
	for _, i := range result.Idle {
		step := file.Trace.Steps[i]
		a.progress.say(fmt.Sprintf("%s:%d: warning: %q did nothing", file.Path, step.Line, step))
	}
	for _, i := range result.Late {
		step := file.Trace.Steps[i]
		a.progress.say(fmt.Sprintf("%s:%d: warning: %q did not run concurrently with the steps before it; docs/concurrency.md says which steps can", file.Path, step.Line, step))
	}
	if a.flags.json {
		return
	}
	outcome := "passes"
	if result.Skipped != "" {
		outcome = "skipped: " + result.Skipped
	}
	var ids []string
	for _, v := range result.Violations {
		if !slices.Contains(ids, v.ID) {
			ids = append(ids, v.ID)
		}
		outcome = "fails: " + strings.Join(ids, ", ")
	}
	a.print(report.Escape(file.Path+" "+outcome) + "\n" + report.Timeline(result.Frames) + "\n")
}
