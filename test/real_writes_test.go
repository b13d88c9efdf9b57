//go:build real && controlplane

package test_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// The supported API servers differ only in these feature gates, so a server of one minor version can stand for them all.
func TestRealTheFakeAPIServerAnswersLikeKubeAPIServer(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GOWORK", filepath.Join(dir, "go.work"))
	runIn(t, "..", "hack/workspace", "workqueue@v0.37.2")
	runIn(t, "..", "go", "test", "-c", "-o", filepath.Join(dir, "writes.test"), "./adapters/apiserver")
	for _, clearing := range []bool{false, true} {
		gate := fmt.Sprint("PodTopologyLabelsAdmission=true,ClearingNominatedNodeNameAfterBinding=", clearing)
		t.Run(gate, func(t *testing.T) {
			kubeconfig := apiServer(t, "--feature-gates="+gate)
			output := runIn(t, dir, filepath.Join(dir, "writes.test"), "-test.v", "-test.run=TableOf", "-real-server", kubeconfig, fmt.Sprint("-clearing=", clearing))
			if strings.Count(output, "/a_real_server (") != 2 {
				t.Error(output)
			}
		})
	}
}
