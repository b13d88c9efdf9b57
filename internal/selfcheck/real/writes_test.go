//go:build real && controlplane

package real_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The gate is all that the supported minors differ by, so a server of any one can stand for the others.
func TestTheFakeAPIServerAnswersAsARealOne(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, binary, "init", "plugins@v1.37.2", ".")
	table, err := os.ReadFile("../plugins/writes_test.go")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "writes_test.go"), table, 0o644); err != nil {
		t.Fatal(err)
	}
	run(t, dir, "go", "test", "-mod=mod", "-vet=off", "-c", "-o", "writes.test")
	for _, clearing := range []bool{false, true} {
		gate := fmt.Sprint("ClearingNominatedNodeNameAfterBinding=", clearing)
		t.Run(gate, func(t *testing.T) {
			kubeconfig := apiServer(t, "--feature-gates="+gate)
			output := run(t, dir, filepath.Join(dir, "writes.test"), "-test.v", "-test.run=TableOfWrites", "-real-server", kubeconfig, fmt.Sprint("-clearing=", clearing))
			if !strings.Contains(output, "PASS: TestTheTableOfWrites/a_real_server") {
				t.Error(output)
			}
		})
	}
}
