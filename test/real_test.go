//go:build real

package test_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/report"
)

const gatedGauge = "gauge/pending:gated-low"

func TestRealWhichReleasesFailWhichTraces(t *testing.T) {
	releases := []string{v134, v135, v136, v137}
	// Each trace must fail on this many of the oldest releases, and pass on the newer releases.
	failing := map[string]int{
		"gated-gauge-negative": 2, "gated-gauge-on-activate": 2,
		"plugin-gauge-counted-twice": 2, "plugin-gauge-after-delete-parked": 2, "plugin-gauge-after-delete-backoff": 3,
		"gated-pod-never-flushed": 1, "gated-pod-loses-nomination": 3,
		"backoff-doubles": 0, "event-in-flight": 0, "waiting-pop-hears-nothing": 0,
		"gated-pod-deleted": 2, "quota-label-closes-again": 2, "gang-one-member-at-a-time": 2,
		"two-changes-queue-twice": 4, "requeue-races-pop": 4,
	}
	for age, release := range releases {
		t.Run(release, func(t *testing.T) {
			for name, n := range failing {
				want := map[bool]report.Verdict{true: report.Fail, false: report.Pass}[age < n]
				if r := conformQuietly(t, "replay "+release, corpus+name+".trace"); r.Verdict != want {
					t.Errorf("%s: want %s\n%s", name, want, r.Text(false))
				}
			}
		})
	}
}

func TestRealOnlyOneReleaseFlushesTooOften(t *testing.T) {
	const early = "timing/timeout:early"
	for _, release := range []string{v134, v135, v136, v137} {
		t.Run(release, func(t *testing.T) {
			slow(t)
			for _, r := range []report.Report{
				conformQuietly(t, "replay", release, corpus+"gated-pod-flushed-too-often.trace"),
				conformQuietly(t, "run --no-corpus --seed 1 --traces 15000", release),
			} {
				if strings.Contains(ids(r), early) != (release == v135) {
					t.Error(r.Text(false))
				}
			}
		})
	}
}

func TestRealWhatRandomTracesFind(t *testing.T) {
	for _, c := range []struct{ target, flags, want string }{
		{v134, "", gatedGauge + " gauge/plugin:high-after-delete gauge/plugin:high-while-queued " +
			"nomination/reserved:lost nomination/reserved:stray timing/timeout:late"},
		{v136, "", "gauge/plugin:high-after-delete nomination/reserved:lost nomination/reserved:stray"},
		{v137, "", ""},
		{v137, "--all-features --feature-gates CompositePodGroup=false --traces 30000",
			"group/member:not-incomplete group/member:not-pending membership/one-place:doubled membership/wake:missed"},
		{"kueue@v0.17.0", "--without do", "gauge/pending:active-low membership/one-place:ghost"},
		{"kueue@v0.17.8", "--without do", "gauge/pending:active-low"},
	} {
		t.Run(c.target, func(t *testing.T) {
			r := conformQuietly(t, "run --no-corpus --seed 1 --traces 10000 "+c.flags, c.target)
			if ids(r) != c.want {
				t.Errorf("want %q\n%s", c.want, r.Text(false))
			}
			if c.target == v136 {
				wantFinding(t, r, "nomination/reserved:lost", 2)
			}
		})
	}
}

func TestRealEverySeedFindsTheGatedGauge(t *testing.T) {
	t.Run(v134, func(t *testing.T) {
		slow(t)
		for seed := 1; seed <= 10; seed++ {
			wantFinding(t, conformQuietly(t, fmt.Sprint("run --no-corpus --traces 500 --seed ", seed), v134), gatedGauge, 4)
		}
	})
}

func TestRealKnownFindings(t *testing.T) {
	t.Run(v134, func(t *testing.T) {
		slow(t)
		known := t.TempDir()
		first := conformQuietly(t, "run --seed 1 --traces 2000", v134, "--out", known)
		for seed := 2; seed <= 4; seed++ {
			wantPass(t, conformQuietly(t, fmt.Sprint("run --traces 5000 --seed ", seed), v134, "--known", known))
		}
		r := conformQuietly(t, "run --seed 1 --traces 100", v137, "--known", filepath.Join(known, v134))
		if ids(r) != ids(first) || slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Status != report.Fixed }) {
			t.Errorf("want %s, all fixed\n%s", ids(first), r.Text(false))
		}
	})
}

func TestRealShardsAndJobsChangeNothing(t *testing.T) {
	t.Run(v134, func(t *testing.T) {
		slow(t)
		const line = "run --no-corpus --seed 5 --traces 2000 " + v134
		whole, shards := conformQuietly(t, line, "--jobs", "1"), t.TempDir()
		for i := range 4 {
			conformQuietly(t, line, "--jobs", "3", "--shard", fmt.Sprint(i, "/4"), "--out", filepath.Join(shards, fmt.Sprint(i)))
		}
		if merged := conformQuietly(t, "merge", shards); ids(merged) != ids(whole) || merged.Traces != whole.Traces {
			t.Errorf("merged: %s in %d traces\nwhole: %s in %d", ids(merged), merged.Traces, ids(whole), whole.Traces)
		}
	})
}

func TestRealInitUnderPlainGoTest(t *testing.T) {
	t.Run(v134, func(t *testing.T) {
		slow(t)
		dir := t.TempDir()
		runIn(t, dir, conform.path, "init", v134, ".")
		replaceOnce(t, filepath.Join(dir, "conform_test.go"), "props.Check(t, v134.Target(newQueue))", "props.Check(t, v134.Target(newQueue), props.NoCorpus())")
		runIn(t, dir, "go", "test", "-mod=mod", "-vet=off", "-c", "-o", "check.test")
		for seed := 1; seed <= 10; seed++ {
			cmd := exec.Command(filepath.Join(dir, "check.test"), "-test.run=TestConform", fmt.Sprint("-rapid.seed=", seed))
			cmd.Dir = dir
			if output, _ := cmd.CombinedOutput(); strings.Count(string(output), "NEW "+gatedGauge+" (") != 1 {
				t.Errorf("seed %d:\n%s", seed, output)
			}
		}
	})
}

func TestRealFuzz(t *testing.T) {
	t.Run(v134, func(t *testing.T) {
		slow(t)
		wantFinding(t, conformQuietly(t, "fuzz --no-corpus --seed 1 --time 30s", v134), gatedGauge, 4)
	})
}

func TestRealSlowBinding(t *testing.T) {
	for _, target := range []string{scheduler, "scheduler@v1.36.8", "scheduler@v1.35.12", "scheduler@v1.34.4"} {
		t.Run(target, func(t *testing.T) {
			wantPass(t, conformQuietly(t, "replay", target, corpus+"failed-binding.trace", corpus+"slow-binding-unpublished.trace"))
			if target != scheduler {
				return
			}
			wantPass(t, conformQuietly(t, "replay", target, corpus+"slow-binding.trace"))
			wantFinding(t, conformQuietly(t, "replay", target, corpus+"lag-leaves-node-published.trace"), "binding/published:stale", 6)
			wantFinding(t, conformQuietly(t, "replay", target, corpus+"lag-leaves-node-unpublished.trace"), "binding/published:missing", 8)
		})
	}
}

// 1.34 keeps status.nominatedNodeName on purpose, and later releases clear it. Each release's adapter declares the matching trait.
func TestRealNominatedNodeNameAfterAFailedBinding(t *testing.T) {
	const steps = "feature NominatedNodeNameForExpectation=true\nadd a\npop\nassume a n1\nbind a error\n"
	for target, pods := range map[string]string{"scheduler@v1.34.4": "a", scheduler: ""} {
		t.Run(target, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "failed-binding.trace")
			if err := os.WriteFile(file, fmt.Appendf(nil, "%sexpect published.n1=%s nominated.n1=%[2]s", steps, pods), 0o644); err != nil {
				t.Fatal(err)
			}
			wantPass(t, conformQuietly(t, "replay", target, file))
		})
	}
}

func TestRealACheckoutWithOneBrokenLine(t *testing.T) {
	t.Run(v137, func(t *testing.T) {
		slow(t)
		dir := checkout(t)
		const correct, broken = "pInfo.UnschedulableCount++", "pInfo.UnschedulableCount = 1"
		file := filepath.Join(dir, queueFile)
		replaceOnce(t, file, "\t"+correct, "\t"+broken)
		wantFinding(t, conformQuietly(t, "run --seed 1 --traces 3000", "kube@"+dir), "timing/backoff:early", 12)
		replaceOnce(t, file, broken, correct)
		wantPass(t, conformQuietly(t, "run --seed 1 --traces 3000", "kube@"+dir))
	})
}

func TestRealARelistCrashesOnlyTheUnfixedScheduler(t *testing.T) {
	const exit = "crash/panic:in-call"
	t.Run(scheduler, func(t *testing.T) {
		wantFinding(t, conformQuietly(t, "replay", scheduler, corpus+"lag-recreates-across-a-relist.trace"), exit, 8)
		slow(t)
		wantFinding(t, conformQuietly(t, "run --no-corpus --seed 1 --traces 500", scheduler), exit, 8)
	})
	t.Run(fixedScheduler, func(t *testing.T) {
		wantPass(t, conformQuietly(t, "replay", fixedScheduler, corpus+"lag-recreates-across-a-relist.trace"))
	})
}

func TestRealALateFailurePatch(t *testing.T) {
	t.Run(scheduler, func(t *testing.T) {
		wantFinding(t, conformQuietly(t, "replay", scheduler, corpus+"lag-of-a-failure-patch.trace"), "binding/condition:unscheduled", 9)
	})
}

func TestRealAFailureThatNominates(t *testing.T) {
	const steps = "add a nominated=n1\npop\nfail a fit nominate=n2\nexpect nominated.n1= nominated.n2=a\n" +
		"activate a\npop\nfail a fit nominate\nexpect nominated.n1=a nominated.n2=\n"
	for _, release := range []string{v134, v137} {
		t.Run(release, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "nominates.trace")
			if err := os.WriteFile(file, []byte(steps), 0o644); err != nil {
				t.Fatal(err)
			}
			wantPass(t, conformQuietly(t, "replay", release, file))
		})
	}
}
