# kube-scheduler's default plugins. The sections of findings/plugins.md are generated from this file.
repository: kubernetes/kubernetes
targets: [plugins]
releases: [v1.34.4, v1.35.12, v1.36.8, v1.37.2, v1.37.3, v1.38.0-rc.0]
bugs:
  - name: repelled-pod-misses-new-node
    part: InterPodAffinity
    title: A new or relabelled node does not wake a pod that other pods' anti-affinity rejected
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterNodeChange` reads only the pod's own terms, and not the anti-affinity terms of existing pods.
    effect: >-
      A node is added for the pod, but the pod does not take it. Before 1.37, the removal of the node's not-ready taint woke the pod; #138708 ended that. The bug also shows if a node changes zone, or gets its topology label late.
    traces:
      - InterPodAffinity.NodeAdd.existing-pods-anti-affinity-rules.trace
      - InterPodAffinity.NodeLabel.existing-pods-anti-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.NodeAdd.existing-pods-anti-affinity-rules, needs: do:pod:repels}
      - {ids: plugin/wake:InterPodAffinity.NodeLabel.existing-pods-anti-affinity-rules, needs: do:pod:repels}

  - name: namespace-selector-matches-nothing
    part: InterPodAffinity
    title: A namespace selector never matches in the pod affinity hint
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37]
    issue: 141953
    fixedIn: v1.38.0-rc.0
    cause: >-
      `isSchedulableAfterAssignedPodChange` matches terms without the namespace's labels. So a namespace selector matches nothing, for both affinity and anti-affinity.
    effect: >-
      A pod with such an affinity is created before the pod that it needs, or that pod gets its label late. With anti-affinity, the bug shows in a rollout in which the new pod waits for the old pod. If the old pod is assumed and not yet bound, it takes a slow binding.
    traces:
      - InterPodAffinity.AssignedPodAdd.namespace-selector.trace
      - InterPodAffinity.AssignedPodLabel.namespace-selector.trace
      - InterPodAffinity.AssignedPodDelete.namespace-selector.trace
      - InterPodAffinity.UnscheduledPodDelete.namespace-selector.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.AssignedPodAdd.namespace-selector, needs: do:pod:team}
      - {ids: plugin/wake:InterPodAffinity.AssignedPodLabel.namespace-selector, needs: do:pod:team}
      - {ids: plugin/wake:InterPodAffinity.AssignedPodDelete.namespace-selector, needs: do:pod:team}
      - {ids: plugin/wake:InterPodAffinity.UnscheduledPodDelete.namespace-selector, needs: do:pod:team}

  - name: namespace-label-wakes-nobody
    part: InterPodAffinity
    title: Labelling a namespace wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    issue: 141953
    cause: >-
      The scheduler sends no event for namespaces.
    effect: >-
      A namespace is labelled after its pods were created.
    traces:
      - InterPodAffinity.NamespaceLabel.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.NamespaceLabel, needs: do:pod:team}

  - name: last-peer-leaves
    part: InterPodAffinity
    title: A pod with affinity to its own labels is not woken when the last matching pod goes
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    issue: 141354
    cause: >-
      A pod that matches its own affinity term can go to any node if no other pod matches the term. But the hint assumes that a delete never helps affinity. The bug also shows when the last matching pod loses its label, or its node loses the topology label.
    effect: >-
      The node of a workload whose pods must stay together is drained. The two label changes are rare.
    traces:
      - InterPodAffinity.AssignedPodDelete.pod-affinity-rules.trace
      - InterPodAffinity.AssignedPodLabel.pod-affinity-rules.trace
      - InterPodAffinity.NodeLabel.pod-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.AssignedPodDelete.pod-affinity-rules, needs: do:pod:seeks do:pod:app}
      - {ids: plugin/wake:InterPodAffinity.AssignedPodLabel.pod-affinity-rules, needs: do:pod:seeks do:pod:app}
      - {ids: plugin/wake:InterPodAffinity.NodeLabel.pod-affinity-rules, needs: do:pod:seeks do:pod:app}

  - name: affinity-misses-node-delete
    part: InterPodAffinity
    title: Pod affinity misses the deletion of a node
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      The pods of a deleted node stop counting, but the plugin does not register for the node's deletion.
    effect: >-
      The wait is brief: the pod garbage collector deletes the node's pods, which wakes the parked pod.
    traces:
      - InterPodAffinity.NodeDelete.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.NodeDelete, needs: do:pod:repels|do:pod:seeks}

  - name: repelling-pod-deleted
    part: InterPodAffinity
    title: Deleting a pod does not wake the pods that its anti-affinity rejected
    severity: high
    in: [v1.34, v1.35]
    issue: 134393
    fix: 135325
    fixedIn: v1.36
    cause: >-
      The hint does not read the terms of the deleted pod, whether that pod was bound or only assumed.
    effect: >-
      The bug shows whenever a pod ends whose anti-affinity kept another pod out. For an assumed pod, it takes a slow binding.
    traces:
      - InterPodAffinity.AssignedPodDelete.existing-pods-anti-affinity-rules.trace
      - InterPodAffinity.UnscheduledPodDelete.existing-pods-anti-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.AssignedPodDelete.existing-pods-anti-affinity-rules, needs: do:pod:repels}
      - {ids: plugin/wake:InterPodAffinity.UnscheduledPodDelete.existing-pods-anti-affinity-rules, needs: do:pod:repels}

  - name: own-label-change-ignored
    part: InterPodAffinity
    title: Pod affinity ignores a change to the pod's own labels
    severity: high
    in: [v1.34, v1.35]
    fix: 135394
    fixedIn: v1.36
    cause: >-
      The hint skips a change to the parked pod's own labels.
    effect: >-
      A parked pod is relabelled.
    traces:
      - InterPodAffinity.TargetPodLabel.existing-pods-anti-affinity-rules.trace
      - InterPodAffinity.TargetPodLabel.pod-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.TargetPodLabel.existing-pods-anti-affinity-rules, needs: do:pod:repels}
      - {ids: plugin/wake:InterPodAffinity.TargetPodLabel.pod-affinity-rules, needs: do:pod:seeks do:pod:app}

  - name: anti-affinity-term-swapped
    part: InterPodAffinity
    title: A pod that moves from one anti-affinity term to another wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterAssignedPodChange` wakes a pod only if the relabelled pod no longer matches any of its anti-affinity terms. But two terms can have different topology keys, so leaving one term can free a node.
    effect: >-
      This is rare: it takes two required anti-affinity terms, and a running pod that is relabelled from one to the other.
    traces:
      - InterPodAffinity.AssignedPodLabel.pod-anti-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.AssignedPodLabel.pod-anti-affinity-rules, needs: 'do:pod:repels=x,y'}

  - name: one-of-two-terms
    part: InterPodAffinity
    title: Deleting a pod that matches one of two anti-affinity terms wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36]
    fix: 139161
    fixedIn: v1.37
    cause: >-
      `isSchedulableAfterPodChange` asks whether the deleted pod matches all the anti-affinity terms. But the filter rejects a node if a pod matches any of them.
    effect: >-
      It takes a pod with two required anti-affinity terms. The flush mends it.
    traces:
      - InterPodAffinity.AssignedPodDelete.pod-anti-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.AssignedPodDelete.pod-anti-affinity-rules, needs: 'do:pod:repels=x,y'}
      - {ids: plugin/wake:InterPodAffinity.AssignedPodDelete.existing-pods-anti-affinity-rules, needs: 'do:pod:repels=x,y'}

  - name: nominee-deleted
    part: InterPodAffinity
    title: Deleting a nominated pod wakes no pod that it kept out
    severity: high
    in: [v1.34, v1.35]
    issue: 135392
    fixedIn: v1.36
    cause: >-
      The filters count a nominated pod as if it were on its node. But `deletePodFromSchedulingQueue` sends no event when a pending pod is deleted. 1.35 sends the event, but the hint of InterPodAffinity still skips a pod that has no node.
    effect: >-
      A preemptor is deleted while its victims terminate. The victims' deletion wakes the parked pod only if they match its terms too.
    traces:
      - InterPodAffinity.UnscheduledPodDelete.pod-anti-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.UnscheduledPodDelete.pod-anti-affinity-rules, needs: do:pod:priority last:do:pod:deleted}

  - name: nominee-relabelled
    part: InterPodAffinity
    title: Relabelling a nominated pod wakes no pod that it kept out
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      The filters count a nominated pod as if it were on its node. But `updatePodInSchedulingQueue` wakes other pods only when the nominated node changes.
    effect: >-
      This is rare: it takes a change of labels during a preemption.
    traces:
      - InterPodAffinity.UnscheduledPodLabel.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.UnscheduledPodLabel plugin/wake:InterPodAffinity.UnscheduledPodLabel.pod-anti-affinity-rules plugin/wake:PodTopologySpread.UnscheduledPodLabel, needs: do:pod:priority do:pod:app}

  - name: spread-misses-terminating-pod
    part: PodTopologySpread
    title: Topology spread misses a pod that starts to terminate
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      The filter does not count terminating pods, but the scheduler has no event for a pod that starts to terminate.
    effect: >-
      The parked pod waits for the terminating pod's grace period, and is then woken by the delete.
    traces:
      - PodTopologySpread.AssignedPodTerminate.trace
    matches:
      - {ids: plugin/wake:PodTopologySpread.AssignedPodTerminate, needs: do:pod:spreads do:pod:terminating}
      - {ids: plugin/wake:PodTopologySpread.AssignedPodTerminate, needs: do:pod:spreads do:pod:priority}

  - name: spread-misses-node-selector
    part: PodTopologySpread
    title: Topology spread misses a node that stops matching the pod's node selector
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A node counts only if it matches the pod's node selector. But `isSchedulableAfterNodeChange` compares only topology keys and taints.
    effect: >-
      A node is taken out of a node pool by a change to its label.
    traces:
      - PodTopologySpread.NodeLabel.pod-topology-spread-constraints.trace
    matches:
      - {ids: plugin/wake:PodTopologySpread.NodeLabel.pod-topology-spread-constraints, needs: do:pod:spreads do:pod:disk|do:pod:zone}

  - name: nominee-shrinks
    part: NodeResourcesFit
    title: Lowering a nominated pod's requests wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A nominated pod that lowers its requests frees room on its node. But `updatePodInSchedulingQueue` in `pkg/scheduler/eventhandlers.go` wakes other pods only when the nominated node changes.
    effect: >-
      This is rare: it takes a resize during a preemption.
    traces:
      - NodeResourcesFit.UnscheduledPodResize.trace
      - NodeResourcesFit.UnscheduledPodResize.anti-affinity.trace
    matches:
      - {ids: plugin/wake:NodeResourcesFit.UnscheduledPodResize, needs: do:pod:priority}

  - name: nominee-bound-elsewhere
    part: NodeResourcesFit
    title: Binding a nominated pod to another node wakes no pod
    severity: high
    in: [v1.35, v1.36, v1.37, v1.38]
    issue: 134859
    cause: >-
      The binding frees the room that the nomination held. But `updatePodInSchedulingQueue` wakes other pods only when a pending pod's nominated node changes.
    effect: >-
      After a preemption, room appears on another node first. The deletion of a victim wakes the parked pod, unless that deletion has already happened.
    traces:
      - NodeResourcesFit.AssignedPodAdd.trace
    matches:
      - {ids: plugin/wake:NodeResourcesFit.AssignedPodAdd, needs: do:pod:priority}

  - name: requests-overflow
    part: NodeResourcesFit
    title: Huge requests overflow, and the node is overcommitted
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37]
    issue: 128684
    fixedIn: v1.38.0-rc.0
    cause: >-
      The scheduler keeps requests as int64 values, in millicores for CPUs. One request of 10P, or the sum of two of 5P, wraps around. The pod then fits anywhere, or its node appears to have room.
    effect: >-
      Anyone who can create a pod with no quota can do this. The kubelet should refuse the pods that do not fit.
    traces:
      - NodeResourcesFit.requests.trace
      - NodeResourcesFit.requests.sum.trace
    matches:
      - {ids: cluster/capacity:NodeResourcesFit.requests cluster/capacity:NodeResourcesFit cluster/restart:NodeResourcesFit, replace: '=(5p|10p|5e)\b', with: '=1'}
      - {ids: plugin/wake:NodeResourcesFit.NodeAdd.insufficient-cpu, replace: '=(5p|10p|5e)\b', with: '=1'}
      - {ids: plugin/wake:NodeResourcesFit.AssignedPodAdd plugin/wake:NodeResourcesFit.AssignedPodResize, replace: '=(5p|10p|5e)\b', with: '=1'}
      - {ids: plugin/wake:NodeResourcesFit.NodeAllocatable.insufficient-cpu, replace: '=(5p|10p|5e)\b', with: '=1'}
      - {ids: plugin/wake:NodeResourcesFit.NodeAllocatable.insufficient, replace: '=(5p|10p|5e)\b', with: '=1'}

  - name: assumed-pod-resize-ignored
    part: NodeResourcesFit
    title: Lowering an assumed pod's requests wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    issue: 122406
    cause: >-
      The cache ignores updates of an assumed pod, and takes the new requests only when the pod is bound. That frees room, but it arrives as a new assigned pod, for which the plugin does not register.
    effect: >-
      This is rare: it takes a resize during a slow binding.
    traces:
      - NodeResourcesFit.AssignedPodAdd.assumed.trace
    matches:
      - {ids: plugin/wake:NodeResourcesFit.AssignedPodAdd, needs: do:pod:cpu do:fault:held|do:lag|do:lag-handler|do:pod:veto, replace: '^do pod \S+ cpu=[12]$', with: ''}

  - name: unwritten-nomination-deleted
    part: NodeResourcesFit
    title: Deleting a pod whose nomination was never written wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      The nominator holds room for a preemptor even if the write of `nominatedNodeName` fails. But `deletePodFromSchedulingQueue` looks only at that field to decide whether to wake other pods.
    effect: >-
      It takes a failed status write during a preemption. The victim's deletion wakes the parked pod, unless that deletion has already happened.
    traces:
      - NodeResourcesFit.UnscheduledPodDelete.trace
      - NodeResourcesFit.UnscheduledPodDelete.held-eviction.trace
    matches:
      - {ids: plugin/wake:NodeResourcesFit.UnscheduledPodDelete plugin/wake:NodePorts.UnscheduledPodDelete plugin/wake:InterPodAffinity.UnscheduledPodDelete, needs: do:pod:priority do:fault:status|do:lag last:do:pod:deleted}
      - {ids: plugin/wake:NodeResourcesFit.UnscheduledPodDelete plugin/wake:NodePorts.UnscheduledPodDelete plugin/wake:InterPodAffinity.UnscheduledPodDelete, needs: do:pod:priority do:fault:status do:pod:deleted last:do:catch-up}

  - name: detach-misses-ephemeral-volume
    part: NodeVolumeLimits
    title: A detach does not wake a pod with only ephemeral volumes
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterVolumeAttachmentDeleted` looks for claims and inline volumes, but not for ephemeral volumes.
    effect: >-
      A pod with only ephemeral volumes waits for a detach on a node that is at its volume limit.
    traces:
      - NodeVolumeLimits.VolumeAttachmentDelete.exceed-max-volume-count.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.VolumeAttachmentDelete.exceed-max-volume-count, needs: do:pod:ephemeral}

  - name: no-limit-taken-for-zero
    part: NodeVolumeLimits
    title: A CSI driver with no volume limit is treated as having a limit of zero
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterCSINodeUpdated` reads a missing limit as zero. So removing a limit looks like lowering it. From 1.37, the hint also misses the installation of a driver that has no limit and sets `preventPodSchedulingIfMissing`.
    effect: >-
      Such a driver registers on a node after the pod was tried, or a driver stops reporting a limit. If the driver has only gone away, waiting is the lesser harm (#126921).
    traces:
      - NodeVolumeLimits.CSINodeUpdate.disks-csi-driver-not-installed.trace
      - NodeVolumeLimits.CSINodeUpdate.exceed-max-volume-count.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.CSINodeUpdate.disks-csi-driver-not-installed, needs: do:csi-driver:required do:csi-node:volumes=any}
      - {ids: plugin/wake:NodeVolumeLimits.CSINodeUpdate.exceed-max-volume-count, needs: do:csi-node:volumes=any|do:csi-node:volumes=none}

  - name: limits-miss-csi-driver
    part: NodeVolumeLimits
    title: Volume limits miss a change to a CSIDriver
    severity: high
    in: [v1.37, v1.38]
    cause: >-
      The filter reads `preventPodSchedulingIfMissing` from the CSIDriver, but the plugin does not register for CSIDriver events.
    effect: >-
      Someone turns that field off to release the waiting pods. Deleting the CSIDriver is rare.
    traces:
      - NodeVolumeLimits.CSIDriverUpdate.trace
      - NodeVolumeLimits.CSIDriverDelete.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.CSIDriverUpdate, needs: do:csi-driver:required}
      - {ids: plugin/wake:NodeVolumeLimits.CSIDriverDelete, needs: do:csi-driver:required}

  - name: limits-miss-node-without-csinode
    part: NodeVolumeLimits
    title: Volume limits miss a node that has no CSINode
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A node with no CSINode has no volume limit. But the plugin registers neither for new nodes nor for the deletion of a CSINode.
    effect: >-
      For a new node the wait is brief: the kubelet creates the CSINode, which wakes the pod. The deletion is harmless, because a CSINode is deleted with its node.
    traces:
      - NodeVolumeLimits.NodeAdd.trace
      - NodeVolumeLimits.CSINodeDelete.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.NodeAdd, needs: do:csi-node:volumes|do:csi-driver:required}
      - {ids: plugin/wake:NodeVolumeLimits.CSINodeDelete, needs: do:csi-node:volumes}

  - name: limits-miss-shared-volume
    part: NodeVolumeLimits
    title: Volume limits miss a volume that another pod brings to the node
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A volume that is already on a node does not count again. But the plugin registers neither for new assigned pods nor for updates of claims, and its hint for a new claim reads only the parked pod's own claims.
    effect: >-
      This is rare: the other pod must bypass the limit, for example with `spec.nodeName`. The cases with claims need a mistake, because two claims must name one volume.
    traces:
      - NodeVolumeLimits.AssignedPodAdd.trace
      - NodeVolumeLimits.PersistentVolumeClaimAdd.exceed-max-volume-count.trace
      - NodeVolumeLimits.PersistentVolumeClaimUpdate.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.AssignedPodAdd, needs: do:csi-node:volumes do:pod:claim|do:pod:ephemeral}
      - {ids: plugin/wake:NodeVolumeLimits.PersistentVolumeClaimAdd.exceed-max-volume-count, needs: do:csi-node:volumes do:claim:volume}
      - {ids: plugin/wake:NodeVolumeLimits.PersistentVolumeClaimUpdate, needs: do:csi-node:volumes do:claim}

  - name: limits-miss-class-delete
    part: NodeVolumeLimits
    title: Volume limits miss the deletion of a StorageClass
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      An unbound claim counts against the provisioner of its StorageClass, so the claim stops counting when the class is deleted. The plugin does not register for that deletion.
    effect: >-
      This is rare, and harmless.
    traces:
      - NodeVolumeLimits.StorageClassDelete.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.StorageClassDelete, needs: do:csi-node:volumes|do:csi-driver:required do:class:deleted}

  - name: capacity-check-turned-off
    part: VolumeBinding
    title: Turning storageCapacity off wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterCSIDriverChange` (#125171) looks for the driver among the pod's inline volumes. But capacity is checked only for claims.
    effect: >-
      Someone turns a driver's `storageCapacity` off, and the pods that lacked capacity stay parked.
    traces:
      - VolumeBinding.CSIDriverUpdate.not-enough-free-storage.trace
    matches:
      - {ids: plugin/wake:VolumeBinding.CSIDriverUpdate.not-enough-free-storage, needs: do:csi-driver:capacity}

  - name: binding-misses-csi-driver-delete
    part: VolumeBinding
    title: Volume binding misses the deletion of a CSIDriver
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      Without a CSIDriver, capacity is not checked. But the plugin does not register for the CSIDriver's deletion.
    effect: >-
      A driver's CSIDriver object is replaced.
    traces:
      - VolumeBinding.CSIDriverDelete.trace
    matches:
      - {ids: plugin/wake:VolumeBinding.CSIDriverDelete, needs: do:csi-driver:capacity}

  - name: disk-freed-in-other-namespace
    part: VolumeRestrictions
    title: A disk that is freed in another namespace wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterAssignedPodDeleted` skips the pods of other namespaces. That is right for claims, but wrong for inline disks.
    effect: >-
      Two namespaces take turns to use one iSCSI or RBD disk.
    traces:
      - VolumeRestrictions.AssignedPodDelete.no-available-disk.trace
    matches:
      - {ids: plugin/wake:VolumeRestrictions.AssignedPodDelete.no-available-disk, needs: do:pod:iscsi do:pod:namespace}
      - {ids: plugin/wake:VolumeRestrictions.UnscheduledPodDelete.no-available-disk, needs: do:pod:namespace do:pod:iscsi}

  - name: restrictions-miss-node-delete
    part: VolumeRestrictions
    title: Volume restrictions miss the deletion of a node
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      The claims of a deleted node's pods stop counting as in use, but the plugin does not register for the node's deletion.
    effect: >-
      The wait is brief, because the pod garbage collector deletes the node's pods. Until then, waiting is safer anyway.
    traces:
      - VolumeRestrictions.NodeDelete.trace
    matches:
      - {ids: plugin/wake:VolumeRestrictions.NodeDelete, needs: do:claim:access}

  - name: claim-count-drifts
    part: VolumeRestrictions
    title: A ReadWriteOncePod claim is refused although it is free, or is given to two pods
    severity: high
    in: [v1.37, v1.38]
    cause: >-
      Since #139238 the cache passes changes in its count of each claim's users to the snapshot. `addPod` and `removePod` in `backend/cache/cache.go` also count a pod whose node is not in the cache, but a rebuilt snapshot does not.
    effect: >-
      A pod is seen before its node, or outlives its node. The count stays wrong until a node is added or removed, which rebuilds it.
    traces:
      - VolumeRestrictions.restart.trace
    matches:
      - {ids: cluster/restart:VolumeRestrictions cluster/capacity:VolumeRestrictions.volume cluster/capacity:VolumeRestrictions, needs: do:claim:access do:pod:claim do:pod:on|do:node:deleted}

  - name: slice-delete-wakes-nobody
    part: DynamicResources
    title: Deleting a ResourceSlice wakes no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      Deleting a slice can make a device pool usable, if the pool had one slice too many, or the slice was of a newer generation. But the plugin registers only for adds and updates.
    effect: >-
      A driver deletes old slices after a restart, and writes nothing afterwards.
    traces:
      - DynamicResources.ResourceSliceDelete.trace
    matches:
      - {ids: plugin/wake:DynamicResources.ResourceSliceDelete, needs: do:slice:deleted}

  - name: unreserved-devices-wake-nobody
    part: DynamicResources
    title: Devices that Unreserve gives back wake no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `Unreserve` gives back devices whose allocation is not yet written to a claim. So no event reaches the pods that were rejected for lack of those devices.
    effect: >-
      A pod is deleted while it waits at Permit, as in a gang.
    traces:
      - DynamicResources.UnscheduledPodDelete.trace
      - DynamicResources.AssignedPodDelete.trace
      - DynamicResources.ResourceClaimUpdate.refused-allocation.trace
    matches:
      - {ids: plugin/wake:DynamicResources.UnscheduledPodDelete, needs: do:pod:veto|do:lag do:pod:devices|do:pod:gpu}
      - {ids: plugin/wake:DynamicResources.AssignedPodDelete, needs: do:pod:veto|do:lag|do:fault do:pod:devices|do:pod:gpu}
      - {ids: plugin/wake:DynamicResources.UnscheduledPodNomination, needs: do:pod:veto|do:lag|do:fault do:pod:devices|do:pod:gpu}
      - {ids: plugin/wake:DynamicResources.ResourceClaimUpdate.resource-claim-process-being-allocated, needs: do:fault:allocation do:pod:deleted}
      - {ids: plugin/wake:DynamicResources.ResourceClaimUpdate.cannot-allocate-all-claims, needs: do:fault:allocation do:pod:deleted}
      - {ids: plugin/wake:DynamicResources.ResourceClaimUpdate.resource-claim-process-being-allocated, needs: do:pod:veto=wait, replace: ' veto=wait', with: ''}
      - {ids: plugin/wake:DynamicResources.AssignedPodAdd, needs: do:pod:veto=wait do:pod:devices do:lag|do:fault}

  - name: lost-binding-deletes-claim
    part: DynamicResources
    title: A bound pod's extended-resource claim is deleted
    severity: high
    in: [v1.36, v1.37, v1.38]
    cause: >-
      If a binding is applied but answered with an error, the scheduler calls Unreserve. `unreserveExtendedResourceClaim` deletes the claim without checking whether the pod is bound.
    effect: >-
      It takes a failed write: a binding that times out after it has been applied. The pod cannot start, its device can go to another pod, and nothing mends that.
    traces:
      - DynamicResources.claim-deleted.trace
    matches:
      - {ids: cluster/capacity:DynamicResources.claim-deleted, needs: do:pod:gpu, replace: '^do fault binding lost$', with: ''}

  - name: leftover-claim-wakes-nobody
    part: DynamicResources
    title: Deleting a pod's leftover claim does not wake the pod
    severity: high
    in: [v1.36, v1.37, v1.38]
    cause: >-
      A pod whose extended-resource claim is left over from an earlier attempt is rejected, and PostFilter deletes the claim. `isSchedulableAfterClaimChange` skips the deletion of a claim that is not allocated, and 1.36 does not register for that event.
    effect: >-
      It takes a failed write or a restart between the claim's creation and its allocation. The flush mends it.
    traces:
      - DynamicResources.ResourceClaimDelete.cannot-schedule-extended-resource-claim.trace
    matches:
      - {ids: plugin/wake:DynamicResources.ResourceClaimDelete.cannot-schedule-extended-resource-claim, needs: do:pod:gpu do:fault|do:restart}
      - {ids: plugin/wake:DynamicResources.ResourceClaimDelete, needs: do:pod:gpu do:fault|do:restart}

  - name: stale-extended-claim-name
    part: DynamicResources
    title: A bound pod names an extended-resource claim of an earlier attempt
    severity: high
    in: [v1.36, v1.37, v1.38]
    cause: >-
      PreBind writes the claim's name to `status.extendedResourceClaimStatus`. If the attempt then fails, the claim is deleted but the field stays. A later attempt on a node with a device plugin needs no claim, and leaves the field as it is.
    effect: >-
      It takes a failed binding or a restart, in a cluster where some nodes offer the resource through DRA and others through a device plugin. The kubelet then looks for a claim that does not exist.
    traces:
      - DynamicResources.stale-claim-name.trace
    matches:
      - {ids: cluster/capacity:DynamicResources.stale-claim-name, needs: do:pod:gpu do:node:gpu do:fault|do:restart|do:pod:priority|do:lag}

  - name: lost-allocation-frees-device
    part: DynamicResources
    title: A device is allocated twice after an allocation that timed out
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      If the write of an allocation is applied but answered with an error, Unreserve forgets the allocation. Until the informer reports the write, the device counts as free.
    effect: >-
      It takes a failed write together with a watch that lags. Two claims then hold one device, and nothing mends that.
    traces:
      - DynamicResources.device.trace
    matches:
      - {ids: cluster/capacity:DynamicResources.device, needs: do:lag|do:lag-handler, replace: '^do fault allocation lost$', with: ''}
      - {ids: cluster/restart:DynamicResources, needs: do:fault:allocation do:fault:lost do:lag:device-claim}

  - name: failed-prebind-restores-claim
    part: DynamicResources
    title: A device is allocated twice after a failed PreBind
    severity: high
    in: [v1.37]
    issue: 143450
    fixedIn: v1.38.0-rc.0
    cause: >-
      If PreBind fails after it has allocated a claim, Unreserve calls `AssumedClaimRestore`, which puts the informer's older version of the claim back. Until the informer reports the allocation, the device counts as free. If it has done so already, the assume cache has skipped that report, and keeps the older version.
    effect: >-
      It takes a watch that lags, and a pod whose PreBind fails half-way, as when it has two claims. Two claims then hold one device, and nothing mends that. If a claim is recreated during a binding, a pod can also fail in PreBind for ever.
    traces:
      - DynamicResources.device.restored.trace
      - DynamicResources.restored-loop.trace
    matches:
      - {ids: cluster/settle:DynamicResources.loop, needs: do:device-claim:deleted do:pod:devices do:fault|do:lag, replace: '^do device-claim r\d deleted$', with: ''}
      - {ids: cluster/capacity:DynamicResources.device, needs: do:lag:device-claim|do:lag-handler:device-claim, replace: '^do lag(-handler)? device-claim.*', with: ''}

  - name: shared-port-freed-too-soon
    part: NodePorts
    title: A host port counts as free once one of its two pods is gone
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `NodeInfo.UsedPorts` is a set, and not a count. If two pods on a node have the same host port, removing either removes the port.
    effect: >-
      A pod that is created with `spec.nodeName` asks for a port that is taken. The kubelet fails that pod, and the scheduler then sends more pods with that port to the node. They fail too, until the scheduler restarts or the first pod ends.
    traces:
      - NodePorts.restart.trace
    matches:
      - {ids: cluster/restart:NodePorts cluster/capacity:NodePorts.port, replace: '^(do pod .* on=.*) port=\S+|^(do pod .*) port=\S+(.* on=)', with: '${1}${2}${3}'}
      - {ids: cluster/restart:NodePorts cluster/capacity:NodePorts.port, needs: do:lag|do:lag-handler, replace: '^do fault binding lost$', with: ''}

  - name: preemptor-stays-gated
    part: DefaultPreemption
    title: A preemptor stays gated after its preemption has ended
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    issue: 141694
    cause: >-
      A preemptor that is woken during its asynchronous preemption is gated. When the preemption succeeds, `prepareCandidateAsync` opens the gate but does not activate the pod: it relies on the victim's deletion to wake the pod.
    effect: >-
      If the victim was gone already, the pod waits for the flush beside an empty node. If room has appeared on another node, the pod waits until its victim has terminated. v1.38.0-rc.0 mends only the first case.
    traces:
      - DefaultPreemption.NoChange.trace
      - DefaultPreemption.AssignedPodTerminate.trace
      - DefaultPreemption.late-post-filter.trace
    matches:
      - {ids: plugin/wake:DefaultPreemption.NoChange plugin/wake:DefaultPreemption.AssignedPodTerminate, needs: do:pod:priority do:lag|do:lag-handler|do:fault}

  - name: preemption-deletes-successor
    part: DefaultPreemption
    title: Preemption deletes a recreated pod in place of its victim
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `DeletePod` in `pkg/scheduler/util` names the victim, but sends no UID as a precondition.
    effect: >-
      A StatefulSet recreates the victim while the eviction is slow or the scheduler's watch lags. The new pod is deleted, whatever its priority or node. Its controller then creates it again.
    traces:
      - DefaultPreemption.wrong-pod.trace
    matches:
      - {ids: cluster/preemption:DefaultPreemption.wrong-pod, needs: do:pod:priority do:pod:deleted}

  - name: eviction-requested-again
    part: DefaultPreemption
    title: A slow eviction is requested again at every wake-up
    severity: medium
    in: [v1.34]
    issue: 134249
    fix: 134730
    fixedIn: v1.35
    cause: >-
      Preemption does not remember that a victim is being evicted. A second preemptor, or a second attempt, that runs before the victim is seen to terminate chooses it again.
    effect: >-
      It takes a slow API server, whose load the repeated requests then raise. It mends itself when the first request lands.
    traces:
      - DefaultPreemption.repeated.trace
    matches:
      - {ids: cluster/preemption:DefaultPreemption.repeated, needs: do:pod:priority do:fault:held}

  - name: gang-ignores-anti-affinity
    part: GangScheduling
    title: A member of a gang is placed against another member's anti-affinity
    severity: high
    in: [v1.36]
    issue: 139054
    fixedIn: v1.37
    cause: >-
      `AssumePod` in `backend/cache/snapshot.go` adds a member to its node, but not that node to the snapshot's list of nodes with anti-affinity. So InterPodAffinity does not see the terms of the members that were placed earlier in the same attempt.
    effect: >-
      It takes the feature gate `GenericWorkload`. The pods stay where they are.
    traces:
      - GangScheduling.anti-affinity.trace
    matches:
      - {ids: cluster/capacity:InterPodAffinity, needs: do:pod:member-of do:pod:repels, replace: ' member-of=g\d', with: ''}

  - name: gang-retried-without-backoff
    part: GangScheduling
    title: A gang of which only some members fit is tried for ever with no pause
    severity: high
    in: [v1.36]
    fixedIn: v1.37
    cause: >-
      `Permit` activates the other members of a gang that is not complete, although they are in flight in the same attempt. So a rejected member goes to backoffQ and is not parked, and an idle scheduler pops it from there at once.
    effect: >-
      It takes the feature gate `GenericWorkload`. The scheduler uses a whole core until the gang fits or is deleted.
    traces:
      - GangScheduling.loop.trace
    matches:
      - {ids: cluster/settle:scheduler.loop, needs: do:pod:member-of, replace: ' member-of=g\d', with: ''}

  - name: gang-split-at-permit
    part: GangScheduling
    title: A gang is split if another plugin stops one member at Permit
    severity: high
    in: [v1.36, v1.37, v1.38]
    unrun: [v1.37, v1.38]
    cause: >-
      `Permit` lets the members go once enough of them are assumed. It does not wait for the other Permit plugins to allow each member.
    effect: >-
      It takes the feature gate `GenericWorkload`, and an out-of-tree plugin with a `Permit`. Fewer than `minCount` members are bound. The source treats such a rejection as unlikely. From 1.37 on, the suite reports the next bug first.
    traces:
      - GangScheduling.split.trace
    matches:
      - {ids: cluster/gang:GangScheduling, needs: do:pod:member-of do:pod:veto, replace: ' veto=\w+', with: ''}

  - name: gang-member-retried-after-permit
    part: GangScheduling
    title: A member that is rejected at Permit is tried for ever with no pause
    severity: high
    in: [v1.37, v1.38]
    cause: >-
      A group's attempt counts as a success before `Permit` runs. After a success, `AddAttemptedPodGroupIfNeeded` puts the members that are left into activeQ with no backoff, and their next attempt is a success of the same kind.
    effect: >-
      It takes the feature gate `GenericWorkload`, and an out-of-tree plugin with a `Permit`. The scheduler uses a whole core for as long as the plugin rejects the member.
    traces:
      - GangScheduling.permit-loop.trace
    matches:
      - {ids: cluster/settle:scheduler.loop, needs: do:pod:member-of do:pod:veto, replace: ' veto=\w+', with: ''}
