package plugintest

// script replays the manifests beside it. A manifest gives the UID of the object that
// file N creates as uid-N, and the script puts in the one that the server has chosen.
const script = `#!/usr/bin/env bash
# Shows a pod that stays parked although it could run, beside a control pod that is woken.
#
#     bash reproduce.sh KUBECONFIG
#
# It needs a throwaway control plane: etcd, kube-scheduler, and a kube-apiserver with
#     --disable-admission-plugins=ServiceAccount,TaintNodesByCondition,DefaultTolerationSeconds
# setup.txt names the feature gates and the configuration that they need.
# Run no controller manager and no kubelet, since the manifests do their part. Nothing is cleaned up.
#
# It exits 0 if the pod was stranded, 1 if it was not, and 2 if it could not try.
set -Eeuo pipefail
trap 'exit 2' ERR

refuse() { echo "$1" >&2; exit 2; }
[ $# = 1 ] && [ -f "$1" ] || refuse "usage: bash reproduce.sh KUBECONFIG, the file of a throwaway control plane"
[ ! "$1" -ef "${HOME:-}/.kube/config" ] || refuse "that is your default kubeconfig; give the file of a throwaway control plane"
kubeconfig=$(realpath -- "$1")
cd -- "$(dirname -- "$0")"
k() { kubectl --kubeconfig "$kubeconfig" "$@"; }

nodes=$(k get nodes -o name)
[ -z "$nodes" ] || refuse "this cluster has nodes, so it is no throwaway one"
cat setup.txt
[ ! -f caveats.txt ] || cat caveats.txt

# A pod that is woken may still have to wait for its backoff to end.
backoff=
[ ! -f scheduler.yaml ] || backoff=$(sed -n 's/^podMaxBackoffSeconds: *\([0-9][0-9]*\).*/\1/p' scheduler.yaml)
patience=$((${backoff:-10} + 5))
[ $patience -lt 240 ] || refuse "a backoff of $backoff s cannot be told from the flush after five minutes; lower podMaxBackoffSeconds in scheduler.yaml"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
step=$work/step.yaml
uids=
k create -f control.yaml
for file in [0-9]*.yaml; do
	sleep 1 # The scheduler has its turn.
	sed "$uids" "$file" >"$step"
	echo "$file"
	case $file in
	*.create.yaml) uids+="s/: uid-${file%%.*}\$/: $(k create -f "$step" -o 'jsonpath={.metadata.uid}')/;" ;;
	*.patch.yaml) k patch -f "$step" --type merge --patch-file "$step" ;;
	*.status.yaml) k patch -f "$step" --type merge --patch-file "$step" --subresource status ;;
	*.resize.yaml) k patch -f "$step" --type merge --patch-file "$step" --subresource resize ;;
	*.terminate.yaml) k delete -f "$step" --wait=false ;;
	*.delete.yaml)
		k patch -f "$step" --type merge --patch '{"metadata": {"finalizers": null}}'
		k delete -f "$step" --force --wait=false --ignore-not-found
		;;
	esac
done

# placed POD FILE FIELD waits for the scheduler to set a field, a little longer than it leaves a pod parked.
# It fails if the time runs out, and ends the script if kubectl fails in any other way.
placed() {
	if k wait -f "$2" --for "jsonpath={$3}" --timeout $((360 + patience))s >/dev/null 2>"$work/error"; then
		echo "$1 waited $SECONDS s"
		return
	fi
	grep -q 'timed out waiting\|deadline exceeded' "$work/error" || refuse "$(cat "$work/error")"
	k get -f "$2" >/dev/null || refuse "kubectl cannot read $2 from the API server"
	return 1
}
# With no controller to bind its volume, a pod gets no further than the scheduler's choice.
sign=(stranded.yaml .spec.nodeName)
[ ! -f stranded-volume.yaml ] || sign=(stranded-volume.yaml .spec.claimRef.name)
[ ! -f stranded-claim.yaml ] || sign=(stranded-claim.yaml '.metadata.annotations.volume\.kubernetes\.io/selected-node')
SECONDS=0
k patch -f control-wakes.yaml --type merge --patch-file control-wakes.yaml
placed "the control pod" control-wakes.yaml .spec.nodeName || refuse "the control pod was not placed; is kube-scheduler running?"
control=$SECONDS
placed "the pod of stranded.yaml" "${sign[@]}" || { echo "the pod of stranded.yaml was not placed"; exit 1; }
[ $((SECONDS - control)) -gt $patience ] || { echo "it was not stranded"; exit 1; }
echo "it was stranded until the scheduler's periodic flush"
`

// control is a pod that is parked from the start, and that controlWakes wakes after the last step.
const (
	control = `apiVersion: v1
kind: Pod
metadata: {name: control, namespace: kube-public}
spec:
  schedulerName: %q
  schedulingGates: [{name: example.com/control}]
  tolerations: [{operator: Exists}]
  containers: [{name: main, image: pause}]
`
	controlWakes = `apiVersion: v1
kind: Pod
metadata: {name: control, namespace: kube-public}
spec: {schedulingGates: null}
`
)

const priorityClass = `apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: %s}
value: %d
`
