package kueuetest

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func twoTeams(t *testing.T) string {
	text, err := os.ReadFile("testdata/two-teams.yaml")
	ok(t, err)
	return string(text)
}

const fairSharingMap = `---
apiVersion: v1
kind: ConfigMap
metadata: {name: kueue-manager-config}
data:
  controller_manager_config.yaml: |
    apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    fairSharing: {preemptionStrategies: [LessThanInitialShare]}
`

func TestOwnObjectsStartEveryTrace(t *testing.T) {
	for _, text := range []string{twoTeams(t), "# exported\n---\n" + strings.ReplaceAll(twoTeams(t), "\n", "\r\n") + "---\n", twoTeams(t) + fairSharingMap} {
		wantIDs(t, Suite{Objects: text}, map[string]string{
			"workload a queue=serving size=more; workload b queue=research size=quarter; expect a bound; expect b bound; " +
				"workload c queue=research size=half; expect a unschedulable; expect c bound": "",
		})
	}
	s, err := Suite{Objects: twoTeams(t) + fairSharingMap}.setup()
	if ok(t, err); s.fairSharing == nil {
		t.Error("fair sharing is off")
	}
}

func TestBadObjectsAreRefused(t *testing.T) {
	good := twoTeams(t)
	edit := func(old, replacement string) string { return strings.Replace(good, old, replacement, 1) }
	many := good
	for i := range mostObjects {
		many += fmt.Sprintf("---\n{apiVersion: v1, kind: Namespace, metadata: {name: team-%d}}\n", i)
	}
	for text, want := range map[string]string{
		"# nothing":                              "include no ClusterQueue",
		"just words":                             "not a Kubernetes object",
		good + good:                              `key "apiVersion" already set`,
		good + "---\n" + good:                    `ResourceFlavor "on-demand": it is listed twice`,
		edit("cohortName", "cohort"):             `ClusterQueue "research": error unmarshaling JSON: while decoding JSON: json: unknown field "cohort"`,
		edit("v1beta2", "v1beta1"):               "but must be kueue.x-k8s.io/v1beta2",
		edit("LowerPriority", "Lower"):           "Kueue would refuse it: spec.preemption.withinClusterQueue",
		edit(`"40"`, `"-40"`):                    "Kueue would refuse it: spec.resourceGroups[0].flavors[0].resources[0].nominalQuota",
		edit("name: on-demand", "name: spot"):    `names the ResourceFlavor "on-demand", which is not among the objects`,
		edit("kind: LocalQueue", "kind: Job"):    "may only be ResourceFlavors",
		edit("name: serving", "name: Serving X"): "its name is invalid",
		edit("spec: {}", "spec: {topologyName: racks, nodeLabels: {a: b}}"):                                                      "must include that Topology and some Nodes",
		good + "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: Cohort, metadata: {name: company}, spec: {parentName: company}}": "form a cycle",
		good + "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: Cohort, metadata: {name: apart}, spec: {parentName: apart}}":     `"apart" form a cycle`,
		good + strings.Replace(fairSharingMap, "LessThanInitialShare", "Fair", 1):                                                "does not support the preemptionStrategies [Fair]",
		many:                             "more than 500 objects",
		strings.Repeat(" ", mostBytes+1): "the limit is",
	} {
		if _, err := (Suite{Objects: text}).setup(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
