package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/supervise"
)

// resetOut replaces the reports in --out with inconclusive reports for the given targets. So a run that fails to build or is
// killed cannot leave an earlier pass behind, and an unwritable folder is detected before any work is done.
func (a *app) resetOut(targets []string) error {
	if a.flags.out == "" {
		return nil
	}
	err := a.saveUnfinished(targets, "the run did not finish")
	if err != nil && a.flags.out == defaultOut && errors.Is(statReport(defaultOut), os.ErrNotExist) {
		if a.flags.out, err = os.MkdirTemp("", defaultOut+"-"); err == nil {
			a.progress.say("cannot write to the current folder, so reports go to " + a.flags.out)
		}
	}
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

func statReport(dir string) error {
	_, err := os.Lstat(filepath.Join(dir, "report.json"))
	return err
}

func (a *app) saveUnfinished(targets []string, reason string) error {
	if a.flags.out == "" {
		return nil
	}
	return report.Save(a.flags.out, a.unfinished(targets, reason))
}

func (a *app) unfinished(targets []string, reason string) (reports []report.Report) {
	for _, target := range targets {
		r := report.Blank(target)
		r.Seed, r.Shard, r.Reason = a.flags.plan.Seed, a.flags.plan.Shard, reason
		reports = append(reports, r)
	}
	return reports
}

// saveAsFound arranges for each of a target's findings to be written as soon as it is found.
func (a *app) saveAsFound(t *supervise.Target) error {
	if a.flags.out == "" {
		return nil
	}
	folder := a.folderOf(t.Name, t.KnownDirs)
	// An error here will happen again when the reports are saved, and is reported then.
	t.Session.Watch(func(findings []report.Finding) { _ = folder.Save(findings) })
	if err := folder.Check(); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// folderOf returns the folder for a target's traces. known lists the folders of known findings that the target's test adds to --known.
func (a *app) folderOf(target string, known []string) *report.Folder {
	if a.folders[target] == nil {
		a.folders[target] = report.NewFolder(filepath.Join(a.flags.out, report.FileName(target)), target, append(slices.Clip(known), a.flags.known))
	}
	return a.folders[target]
}

// publish saves and prints reports, and returns the exit status. It prints even if saving fails.
func (a *app) publish(reports []report.Report) (status int, err error) {
	if a.flags.out != "" {
		for _, r := range reports {
			err = cmp.Or(err, a.folderOf(r.Target, nil).Save(r.Findings))
		}
		err = cmp.Or(err, report.Save(a.flags.out, reports))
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
		if a.terse && !a.flags.verbose {
			r.Rules = nil
		}
		a.print(r.Text(a.flags.verbose))
		if len(reports) > 1 {
			a.print("\n")
		}
	}
	if len(reports) > 1 {
		a.print(report.Matrix(reports))
	}
	return status, err
}
