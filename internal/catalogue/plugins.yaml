# kube-scheduler's default plugins. The sections of findings/plugins.md are generated from this file.
repository: kubernetes/kubernetes
targets: [plugins]
releases: [v1.34.4, v1.35.12, v1.36.8, v1.37.2, v1.37.3, v1.38.0-rc.0]
bugs:
  - name: repelled-pod-misses-new-node
    plugin: InterPodAffinity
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
    plugin: InterPodAffinity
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
    plugin: InterPodAffinity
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
    plugin: InterPodAffinity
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
    plugin: InterPodAffinity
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
    plugin: InterPodAffinity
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
    plugin: InterPodAffinity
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

  - name: spread-misses-terminating-pod
    plugin: PodTopologySpread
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

  - name: spread-misses-node-selector
    plugin: PodTopologySpread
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
    plugin: NodeResourcesFit
    title: Lowering a nominated pod's requests wakes no pod
    severity: high
    in: [v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A nominated pod that lowers its requests frees room on its node. But `updatePodInSchedulingQueue` in `pkg/scheduler/eventhandlers.go` wakes other pods only when the nominated node changes.
    effect: >-
      This is rare: it takes a resize during a preemption.
    traces:
      - NodeResourcesFit.UnscheduledPodResize.trace
    matches:
      - {ids: plugin/wake:NodeResourcesFit.UnscheduledPodResize, needs: do:pod:priority}

  - name: nominee-bound-elsewhere
    plugin: NodeResourcesFit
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

  - name: detach-misses-ephemeral-volume
    plugin: NodeVolumeLimits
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
    plugin: NodeVolumeLimits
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
    plugin: NodeVolumeLimits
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
    plugin: NodeVolumeLimits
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
    plugin: NodeVolumeLimits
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
    plugin: NodeVolumeLimits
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
    plugin: VolumeBinding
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
    plugin: VolumeBinding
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
    plugin: VolumeRestrictions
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

  - name: restrictions-miss-node-delete
    plugin: VolumeRestrictions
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

  - name: slice-delete-wakes-nobody
    plugin: DynamicResources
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
    plugin: DynamicResources
    title: Devices that Unreserve gives back wake no pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `Unreserve` gives back devices whose allocation is not yet written to a claim. So no event reaches the pods that were rejected for lack of those devices.
    effect: >-
      A pod is deleted while it waits at Permit, as in a gang.
    traces:
      - DynamicResources.UnscheduledPodDelete.trace
    matches:
      - {ids: plugin/wake:DynamicResources.UnscheduledPodDelete, needs: do:pod:veto|do:lag do:pod:devices|do:pod:gpu}
