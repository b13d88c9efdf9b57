package plugintest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// mockKubectl replaces kubectl and sleep with bash functions, which can advance $SECONDS so that no test really waits.
// A kubectl call that matches $FAILS prints $ERROR and fails. The stranded pod is scheduled after $WAIT seconds.
const mockKubectl = `sleep() { :; }
kubectl() {
	shift 2
	if [[ -n ${FAILS:-} && $* =~ $FAILS ]]; then
		echo "${ERROR:-connection refused}" >&2
		return 1
	fi
	case $* in
	"wait -f stranded"*) SECONDS=$((SECONDS + ${WAIT:-0})) ;;
	create*) echo 1234 ;;
	esac
}
`

const slowBackoff = `{"apiVersion": "` + configVersion + `", "kind": "KubeSchedulerConfiguration",
	"podMaxBackoffSeconds": 60, "clientConnection": {"kubeconfig": "/home/someone/secret", "qps": 7}}`

func evidenceOf(t *testing.T, opts run.Options) map[string]string {
	t.Helper()
	tr, err := trace.Parse("stranded", []byte("do node n1\ndo pod a repels=x\ndo pod b app=x\ndo node n2"))
	ok(t, err)
	opts.Detail = true
	result, err := test.Open(t, Suite{}.Target()).Run(t, tr, opts)
	if err != nil || len(result.Violations) == 0 {
		t.Fatalf("no finding (%v)", err)
	}
	return result.Violations[0].Evidence
}

func TestTheExitStatusOfTheScript(t *testing.T) {
	const timeout = "ERROR=error: timed out waiting for the condition"
	defaults, slow := evidenceOf(t, run.Options{}), evidenceOf(t, run.Options{Scheduler: slowBackoff})
	for name, c := range map[string]struct {
		files map[string]string
		env   []string
		want  int
	}{
		"stranded":                         {defaults, []string{"WAIT=300"}, 0},
		"woken":                            {defaults, nil, 1},
		"past the default backoff":         {defaults, []string{"WAIT=18"}, 0},
		"within the configured backoff":    {slow, []string{"WAIT=18"}, 1},
		"past the configured backoff":      {slow, []string{"WAIT=300"}, 0},
		"never placed":                     {defaults, []string{"FAILS=wait -f stranded", timeout}, 1},
		"no scheduler":                     {defaults, []string{"FAILS=wait", timeout}, 2},
		"no API server":                    {defaults, []string{"FAILS=."}, 2},
		"the control pod is refused":       {defaults, []string{"FAILS=create -f control"}, 2},
		"a manifest is refused":            {defaults, []string{"FAILS=create.*step"}, 2},
		"a patch is refused":               {defaults, []string{"FAILS=patch"}, 2},
		"the wait fails":                   {defaults, []string{"FAILS=wait -f stranded"}, 2},
		"the server stops during the wait": {defaults, []string{"FAILS=-f stranded", timeout}, 2},
	} {
		dir := t.TempDir()
		for _, files := range []map[string]string{c.files, {"mock": mockKubectl, "kubeconfig": ""}} {
			for file, text := range files {
				ok(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
			}
		}
		cmd := exec.CommandContext(t.Context(), "bash", "reproduce.sh", "kubeconfig")
		cmd.Dir, cmd.Env = dir, append(c.env, "PATH="+os.Getenv("PATH"), "HOME="+dir, "BASH_ENV="+filepath.Join(dir, "mock"))
		if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.want {
			t.Errorf("%s: want exit status %d, got %v\n%s", name, c.want, err, output)
		}
	}
}

func TestEvidenceGivesTheSetupButNotTheUsersKubeconfigPath(t *testing.T) {
	const gate = "ContextualLogging"
	t.Cleanup(func() { ok(t, kube.PrepareProcess(trace.Features{gate: true})) })
	files := evidenceOf(t, run.Options{Scheduler: slowBackoff, Features: trace.Features{gate: false}})
	for file, wanted := range map[string][]string{
		"setup.txt":      {"--feature-gates=" + gate + "=false\n", "--config scheduler.yaml"},
		"scheduler.yaml": {"kubeconfig: " + kubeconfigPlaceholder, "qps: 7"},
	} {
		for _, want := range wanted {
			if !strings.Contains(files[file], want) {
				t.Errorf("%s has no %q:\n%s", file, want, files[file])
			}
		}
	}
	for file, text := range files {
		if strings.Contains(text, "someone") {
			t.Errorf("%s has the path of the kubeconfig", file)
		}
	}
}
