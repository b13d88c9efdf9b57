package plugintest

// script is reproduce.sh, which applies the manifests in its folder. A manifest refers to the object created by file N with the
// placeholder UID uid-N, and the script substitutes the UID that the real server assigned.
const script = `#!/usr/bin/env bash
# Reproduces a missed wake-up: a pod stays unschedulable although it fits, while a control pod is scheduled promptly.
#
#     bash reproduce.sh KUBECONFIG
#
# It needs a throwaway control plane: etcd, kube-scheduler, and a kube-apiserver with
#     --disable-admission-plugins=ServiceAccount,TaintNodesByCondition,DefaultTolerationSeconds
# setup.txt gives the feature gates and the scheduler configuration to start them with.
# Do not run kube-controller-manager or a kubelet: the manifests include their writes. The script does not clean up.
#
# Exit status: 0 if the pod was stranded (the bug is reproduced), 1 if it was not, 2 if the script could not tell.
set -Eeuo pipefail
trap 'exit 2' ERR

refuse() { echo "$1" >&2; exit 2; }
[ $# = 1 ] && [ -f "$1" ] || refuse "usage: bash reproduce.sh KUBECONFIG (the kubeconfig file of a throwaway control plane)"
[ ! "$1" -ef "${HOME:-}/.kube/config" ] || refuse "refusing to use your default kubeconfig; pass the kubeconfig of a throwaway control plane"
kubeconfig=$(realpath -- "$1")
cd -- "$(dirname -- "$0")"
k() { kubectl --kubeconfig "$kubeconfig" "$@"; }

nodes=$(k get nodes -o name)
[ -z "$nodes" ] || refuse "refusing to use a cluster that has nodes; start an empty, throwaway control plane"
cat setup.txt
[ ! -f caveats.txt ] || cat caveats.txt

# A pod that is woken may still have to wait for its backoff to end.
backoff=
[ ! -f scheduler.yaml ] || backoff=$(sed -n 's/^podMaxBackoffSeconds: *\([0-9][0-9]*\).*/\1/p' scheduler.yaml)
longest_wait=$((${backoff:-10} + 5))
[ $longest_wait -lt 240 ] || refuse "a backoff of $backoff s is too close to the scheduler's five-minute flush to tell the two apart; lower podMaxBackoffSeconds in scheduler.yaml"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
step=$work/step.yaml
uids=
k create -f control.yaml
for file in [0-9]*.yaml; do
	sleep 1 # Let the scheduler react to the previous manifest.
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

# placed LABEL FILE FIELD waits until the scheduler sets FIELD of the object in FILE, for longer than the periodic flush takes.
# It returns 1 on a timeout, and ends the script if kubectl fails in any other way.
placed() {
	if k wait -f "$2" --for "jsonpath={$3}" --timeout $((360 + longest_wait))s >/dev/null 2>"$work/error"; then
		echo "$1 waited $SECONDS s"
		return
	fi
	grep -q 'timed out waiting\|deadline exceeded' "$work/error" || refuse "$(cat "$work/error")"
	k get -f "$2" >/dev/null || refuse "kubectl cannot read $2 from the API server"
	return 1
}
# No controller binds volumes here. So for a pod with an unbound claim, wait for the scheduler's write to the volume or the claim.
watched=(stranded.yaml .spec.nodeName)
[ ! -f stranded-volume.yaml ] || watched=(stranded-volume.yaml .spec.claimRef.name)
[ ! -f stranded-claim.yaml ] || watched=(stranded-claim.yaml '.metadata.annotations.volume\.kubernetes\.io/selected-node')
SECONDS=0
k patch -f control-wakes.yaml --type merge --patch-file control-wakes.yaml
placed "the control pod" control-wakes.yaml .spec.nodeName || refuse "the control pod was not scheduled; is kube-scheduler running?"
control=$SECONDS
placed "the pod of stranded.yaml" "${watched[@]}" || { echo "not reproduced: the pod of stranded.yaml was never scheduled"; exit 1; }
[ $((SECONDS - control)) -gt $longest_wait ] || { echo "not reproduced: the pod was scheduled in time"; exit 1; }
echo "reproduced: the pod was stranded until the scheduler's periodic flush"
`

// control is a pod that shows how long a normal wake-up takes. controlWakes removes its scheduling gate after the last manifest.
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
