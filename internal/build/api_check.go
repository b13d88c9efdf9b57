package build

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// checkKubernetesAPI refuses a module whose k8s.io/api is too old for the suite. The compiler would say so only after it had built
// most of the user's other dependencies. Any other problem is left for the build to report.
func checkKubernetesAPI(ctx context.Context, g goTool) error {
	out, _ := g.run(ctx, "list", "-e", "-f", "{{.Dir}}", "k8s.io/api/core/v1")
	dir := strings.TrimSpace(out)
	types, _ := os.ReadFile(filepath.Join(dir, "types.go"))
	if dir == "" || len(types) == 0 || bytes.Contains(types, []byte("PodSchedulingGate")) {
		return nil
	}
	return fmt.Errorf("the suite cannot be built with the k8s.io/api in %s, whose PodSpec has no SchedulingGates; "+
		`use v0.26 or newer, or see "Older projects" in the suite's docs/adapters.md`, filepath.Dir(filepath.Dir(dir)))
}
