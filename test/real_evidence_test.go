//go:build real && controlplane

package test_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/report"
)

// reproduce runs a finding's script, and returns what it printed and its exit status.
func reproduce(t *testing.T, f report.Finding, env []string, args ...string) (string, int) {
	script := filepath.Join(f.EvidenceDir, "reproduce.sh")
	cmd := exec.CommandContext(t.Context(), "bash", append([]string{script}, args...)...)
	cmd.Env = append(append(os.Environ(), "HOME="+t.TempDir()), env...)
	output, _ := cmd.CombinedOutput()
	return string(output), cmd.ProcessState.ExitCode()
}

// findings replays the plugin corpus on the minor version of the kube-scheduler in PATH, and returns the findings.
func findings(t *testing.T) []report.Finding {
	minor := regexp.MustCompile(`v1\.\d+\.`).FindString(runIn(t, ".", "kube-scheduler", "--version"))
	for _, release := range pluginReleases {
		if minor != "" && strings.Contains(release, minor) {
			return conformQuietly(t, "replay", release, pluginCorpus).Findings
		}
	}
	t.Fatalf("the minor version of the kube-scheduler in PATH is not among %s", pluginReleases)
	return nil
}

func TestRealEvidenceOnARealControlPlane(t *testing.T) {
	for _, f := range findings(t) {
		t.Run(strings.TrimPrefix(f.ID, wake), func(t *testing.T) {
			if caveats := f.Evidence["caveats.txt"]; caveats != "" {
				t.Skip(caveats)
			}
			t.Parallel()
			output, status := reproduce(t, f, nil, controlPlane(t))
			if status != 0 {
				t.Fatalf("exit status %d\n%s\n%s", status, f.Trace, output)
			}
			t.Log(strings.Join(regexp.MustCompile(`the .* waited .*`).FindAllString(output, -1), "; "))
		})
	}
}

func TestRealTheEvidenceScriptTouchesOnlyAThrowawayCluster(t *testing.T) {
	f, kubeconfig, home := findings(t)[0], controlPlane(t), t.TempDir()
	if err := os.Mkdir(filepath.Join(home, ".kube"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(kubeconfig, filepath.Join(home, ".kube", "config")); err != nil {
		t.Fatal(err)
	}
	refuses := func(why string, env []string, args ...string) {
		t.Helper()
		if output, status := reproduce(t, f, env, args...); status != 2 || !strings.Contains(output, why) {
			t.Errorf("want %q and exit status 2, got %d\n%s", why, status, output)
		}
	}
	refuses("usage", []string{"KUBECONFIG=" + kubeconfig})
	refuses("usage", []string{"KUBECONFIG=" + kubeconfig}, "")
	refuses("default kubeconfig", []string{"HOME=" + home}, kubeconfig)

	node := filepath.Join(home, "node.yaml")
	if err := os.WriteFile(node, []byte("apiVersion: v1\nkind: Node\nmetadata: {name: mine}"), 0o644); err != nil {
		t.Fatal(err)
	}
	if output, err := kubectl(t, kubeconfig, "create", "-f", node); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	refuses("has nodes", nil, kubeconfig)
	if pods, err := kubectl(t, kubeconfig, "get", "pods", "-A", "-o", "name"); err != nil || len(pods) > 0 {
		t.Errorf("%v\n%s", err, pods)
	}
}
