apiVersion: v1
items:
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata:
    creationTimestamp: "2026-03-01T10:00:00Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: on-demand
    resourceVersion: "4711"
    uid: 0b9c6f0e-0000-4000-8000-000000000001
  spec: {}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata:
    name: research
  spec:
    cohortName: company
    namespaceSelector:
      matchLabels:
        team: research
    preemption:
      reclaimWithinCohort: Any
      withinClusterQueue: LowerPriority
    resourceGroups:
    - coveredResources: [cpu, memory]
      flavors:
      - name: on-demand
        resources:
        - {name: cpu, nominalQuota: "40"}
        - {name: memory, nominalQuota: 160Gi}
  status:
    admittedWorkloads: 3
    pendingWorkloads: 0
    reservingWorkloads: 3
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata:
    name: serving
  spec:
    cohortName: company
    namespaceSelector: {}
    preemption:
      reclaimWithinCohort: Any
    resourceGroups:
    - coveredResources: [cpu, memory]
      flavors:
      - name: on-demand
        resources:
        - {name: cpu, nominalQuota: "60"}
        - {name: memory, nominalQuota: 240Gi}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata:
    name: batch
    namespace: research
  spec:
    clusterQueue: research
kind: List
metadata:
  resourceVersion: ""
