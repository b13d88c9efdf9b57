//go:build real && controlplane

package test_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The evidence of a finding shows the same bug with Kueue's own manager, on a real etcd and kube-apiserver.
func TestRealKueuesOwnManagerHasTheBugs(t *testing.T) {
	source := kueueCheckout(t)
	// Without its own certificate management, the manager reads a certificate from a folder that only root could create.
	replaceOnce(t, filepath.Join(source, "cmd/kueue/main.go"), `"/etc/kueue/metrics/certs"`, `"."`)
	manager := filepath.Join(source, "kueue")
	runIn(t, source, "go", "build", "-mod=mod", "-ldflags=-s -w", "-o", manager, "./cmd/kueue")
	for _, c := range []struct {
		bug string
		// shows is a regular expression for the script's output. stranded names a workload that a restart of Kueue must admit.
		shows, stranded string
	}{
		{bug: "partial-admission-loops", shows: `evictions in the last 15 seconds: ([5-9]|\d\d)`},
		{bug: "fair-sharing-loops", shows: `evictions in the last 15 seconds: ([5-9]|\d\d)`},
		{bug: "stopped-queue-frees-silently", stranded: "b"},
		{bug: "flavor-change-wakes-nobody", stranded: "a"},
		{bug: "flavors-share-node", shows: `(?s)/a +l1 +q1 +True.*/b +l1 +q1 +True`},
	} {
		t.Run(c.bug, func(t *testing.T) {
			evidence, kubeconfig := kueueEvidence(t, c.bug), apiServer(t)
			runIn(t, source, "kubectl", "--kubeconfig", kubeconfig, "create", "-f", "config/components/crd/bases")
			runIn(t, source, "kubectl", "--kubeconfig", kubeconfig, "wait", "--for=condition=Established", "crd", "--all")
			t.Run("first-manager", func(t *testing.T) {
				startKueue(t, manager, kubeconfig, evidence)
				output := runIn(t, evidence, "bash", "reproduce.sh", kubeconfig)
				if t.Log(output); !regexp.MustCompile(c.shows).MatchString(output) || c.stranded != "" && isAdmitted(t, kubeconfig, c.stranded) {
					t.Error("the bug did not show")
				}
			})
			if c.stranded == "" {
				return
			}
			startKueue(t, manager, kubeconfig, evidence)
			for end := time.Now().Add(time.Minute); !isAdmitted(t, kubeconfig, c.stranded); time.Sleep(time.Second) {
				if time.Now().After(end) {
					t.Fatalf("a new manager did not admit %s either, so it was not stranded", c.stranded)
				}
			}
		})
	}
}

// kueueEvidence replays a bug of the catalogue, and returns the folder of its manifests.
func kueueEvidence(t *testing.T, bug string) string {
	out := t.TempDir()
	conformAllRules(t, "replay --skip gauge/objects,cluster/status", wholeKueue, "../corpus/kueue/"+bug+".trace", "--out", out)
	folders, err := filepath.Glob(filepath.Join(out, wholeKueue, "*.evidence"))
	if err != nil || len(folders) != 1 {
		t.Fatalf("want one folder of evidence, got %v (%v)", folders, err)
	}
	return folders[0]
}

// startKueue runs Kueue's manager on loopback until the test ends. No webhook is registered, because the manifests hold all defaults.
func startKueue(t *testing.T, manager, kubeconfig, evidence string) {
	dir := filepath.Dir(kubeconfig)
	settings, err := os.ReadFile(filepath.Join(evidence, "kueue-config.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	config := strings.Replace(string(settings), "metrics:\n", "metrics:\n  bindAddress: \"0\"\n", 1) + fmt.Sprintf(`namespace: kube-system
health: {healthProbeBindAddress: "0"}
webhook: {host: 127.0.0.1, port: %s, certDir: .}
leaderElection: {leaderElect: false}
internalCertManagement: {enable: false}
featureGates: {VisibilityOnDemand: false}
managedJobsNamespaceSelector: {matchLabels: {example.com/managed: "true"}}
integrations: {frameworks: [batch/job]}
`, freePort(t))
	if err := os.WriteFile(filepath.Join(dir, "kueue.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	runIn(t, dir, "cp", "apiserver.crt", "tls.crt")
	runIn(t, dir, "cp", "apiserver.key", "tls.key")
	start(t, dir, manager, "--kubeconfig="+kubeconfig, "--config=kueue.yaml")
}

func isAdmitted(t *testing.T, kubeconfig, workload string) bool {
	return runIn(t, ".", "kubectl", "--kubeconfig", kubeconfig, "get", "workload", workload, "-o", "jsonpath={.status.admission.clusterQueue}") != ""
}
