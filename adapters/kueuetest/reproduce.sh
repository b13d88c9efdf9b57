#!/usr/bin/env bash
# Takes the steps of a finding on a real control plane, and then prints the workloads and the queues.
#
#     bash reproduce.sh KUBECONFIG
#
# It needs a throwaway control plane with Kueue, which must have the settings in kueue-config.yaml. If there are manifests of nodes,
# start kube-apiserver with --disable-admission-plugins=ServiceAccount,TaintNodesByCondition, and run no kube-controller-manager.
# The workloads have no jobs, so the script completes each eviction as a job controller would. It does not clean up.
set -Eeuo pipefail

refuse() { echo "$1" >&2; exit 2; }
[ $# = 1 ] && [ -f "$1" ] || refuse "usage: bash reproduce.sh KUBECONFIG (the kubeconfig file of a throwaway control plane)"
[ ! "$1" -ef "${HOME:-}/.kube/config" ] || refuse "refusing to use your default kubeconfig; pass the kubeconfig of a throwaway control plane"
kubeconfig=$(realpath -- "$1")
cd -- "$(dirname -- "$0")"
k() { kubectl --kubeconfig "$kubeconfig" "$@"; }

queues=$(k get clusterqueues -o name)
[ -z "$queues" ] || refuse "refusing to use a cluster that has ClusterQueues; start an empty, throwaway control plane"
[ ! -f caveats.txt ] || cat caveats.txt

condition() { printf '{"type": "%s", "status": "%s", "reason": "%s", "message": "", "lastTransitionTime": "%s"}' "$@" "$(date -u +%FT%TZ)"; }
field() { printf '{.status.conditions[?(@.type=="%s")].%s}' "$1" "$2"; }
columns="{.metadata.namespace} {.metadata.name} {.metadata.resourceVersion} $(field QuotaReserved status)/$(field Evicted status) $(field Evicted reason)"

# run_jobs SECONDS gives back the quota of each evicted workload, for that long.
evictions=0
run_jobs() {
	local end=$((SECONDS + $1)) namespace name version state reason requeued conditions
	while [ $SECONDS -lt $end ]; do
		while read -r namespace name version state reason; do
			[ "$state" = True/True ] || continue
			case $reason in Preempted | NodeFailures) requeued=True ;; *) requeued=False ;; esac
			conditions="$(condition QuotaReserved False Pending), $(condition Admitted False NoReservation), $(condition Evicted True "$reason"), $(condition Requeued $requeued "$reason")"
			k patch workload -n "$namespace" "$name" --subresource status --type merge \
				--patch "{\"metadata\": {\"resourceVersion\": \"$version\"}, \"status\": {\"admission\": null, \"conditions\": [$conditions]}}" >/dev/null || continue
			echo "workload $name was evicted ($reason), and its job has stopped"
			evictions=$((evictions + 1))
		done < <(k get workloads -A -o "jsonpath={range .items[*]}$columns{'\n'}{end}")
		sleep 0.3
	done
}

for file in [0-9]*.yaml; do
	echo "$file"
	case $file in
	*.create.yaml) k create -f "$file" ;;
	*.apply.yaml) k apply --server-side -f "$file" ;;
	*.patch.yaml) k patch -f "$file" --type merge --patch-file "$file" ;;
	*.status.yaml) k patch -f "$file" --type merge --patch-file "$file" --subresource status ;;
	*.resize.yaml) k patch -f "$file" --type merge --patch-file "$file" --subresource resize ;;
	*.delete.yaml) k delete -f "$file" --force --wait=false ;;
	esac
	# Kueue takes a second to requeue, and another to update a status. It has nothing to do before there is a ClusterQueue.
	if grep -qx 'kind: ClusterQueue' "$file"; then queues=yes; fi
	[ -z "$queues" ] || run_jobs 3
done

evictions=0
run_jobs 15
echo "evictions in the last 15 seconds: $evictions"
k get clusterqueues,workloads -A -o wide
