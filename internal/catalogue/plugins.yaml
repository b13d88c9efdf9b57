# kube-scheduler's default plugins. The tables of docs/findings-plugins.md come from here.
repository: kubernetes/kubernetes
targets: [plugins]
releases: [v1.34.4, v1.35.12, v1.36.8, v1.37.2, v1.37.3, v1.38.0-rc.0]
bugs:
  - name: repelled-pod-misses-new-node
    plugin: InterPodAffinity
    title: A pod that others repel misses a new or relabelled node
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterNodeChange` reads only the pod's own terms, and not those of the pods that repel it.
    effect: >-
      A node is added for the pod, which does not take it. Before 1.37 the node's losing its not-ready taint woke the pod; 138708 ended that. Or a node changes zone, or gets the topology label late.
    traces:
      - InterPodAffinity.NodeAdd.existing-pods-anti-affinity-rules.trace
      - InterPodAffinity.NodeLabel.existing-pods-anti-affinity-rules.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.NodeAdd.existing-pods-anti-affinity-rules, needs: do:pod:repels}
      - {ids: plugin/wake:InterPodAffinity.NodeLabel.existing-pods-anti-affinity-rules, needs: do:pod:repels}

  - name: namespace-selector-matches-nothing
    plugin: InterPodAffinity
    title: A hint takes a namespace selector to match nothing
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37]
    issue: 141953
    fixedIn: v1.38.0-rc.0
    cause: >-
      `isSchedulableAfterAssignedPodChange` matches terms with no namespace labels, so a namespace selector matches nothing, for affinity and anti-affinity alike.
    effect: >-
      Whenever such a pod comes before its peer, or the peer gets its label late. With anti-affinity, a rollout in which the new pod waits for the old; a slow binding shows it for a pod that is assumed and not yet bound.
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
    title: Labelling a namespace wakes nobody
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    issue: 141953
    cause: >-
      The scheduler sends no event for namespaces.
    effect: >-
      A namespace is labelled after its pods were made.
    traces:
      - InterPodAffinity.NamespaceLabel.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.NamespaceLabel, needs: do:pod:team}

  - name: last-peer-leaves
    plugin: InterPodAffinity
    title: A self-affine pod is not woken when its last peer goes
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    issue: 141354
    cause: >-
      A pod that matches its own term may go anywhere if no other does. The hint takes no delete to help affinity. It is the same when the last peer loses its label, or its node loses the topology label.
    effect: >-
      Draining the node of a workload that keeps together. The two changes of label are rare.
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
    title: Pod affinity misses a node's delete
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      The pods of a deleted node stop counting, and the plugin does not register for that.
    effect: >-
      Brief: the pod collector deletes those pods, which wakes it.
    traces:
      - InterPodAffinity.NodeDelete.trace
    matches:
      - {ids: plugin/wake:InterPodAffinity.NodeDelete, needs: do:pod:repels|do:pod:seeks}

  - name: repelling-pod-deleted
    plugin: InterPodAffinity
    title: Deleting a pod does not wake the pods that it repelled
    severity: high
    in: [v1.34, v1.35]
    issue: 134393
    fix: 135325
    fixedIn: v1.36
    cause: >-
      The hint did not read the deleted pod's terms, be that pod bound or only assumed.
    effect: >-
      Whenever a pod that repelled another ends. For an assumed pod it takes a slow binding.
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
      The hint passed over a change to the pod's own labels.
    effect: >-
      A pending pod is relabelled.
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
      The filter does not count terminating pods, and the scheduler has no event for a pod's starting to terminate.
    effect: >-
      The pod waits out the other's grace period, and is woken by its delete.
    traces:
      - PodTopologySpread.AssignedPodTerminate.trace
    matches:
      - {ids: plugin/wake:PodTopologySpread.AssignedPodTerminate, needs: do:pod:spreads do:pod:terminating}

  - name: spread-misses-node-selector
    plugin: PodTopologySpread
    title: Topology spread misses a node that leaves the pod's selector
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A node counts only if it matches the pod's node selector. `isSchedulableAfterNodeChange` compares only topology keys and taints.
    effect: >-
      A node is taken out of a pool by its label.
    traces:
      - PodTopologySpread.NodeLabel.pod-topology-spread-constraints.trace
    matches:
      - {ids: plugin/wake:PodTopologySpread.NodeLabel.pod-topology-spread-constraints, needs: do:pod:spreads do:pod:disk|do:pod:zone}

  - name: nominee-shrinks
    plugin: NodeResourcesFit
    title: A nominated pod that asks for less wakes nobody
    severity: high
    in: [v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A nominated pod asks for less, and no event tells the others.
    effect: >-
      Rare: it takes a resize during a preemption.
    traces:
      - NodeResourcesFit.UnscheduledPodResize.trace
    matches:
      - {ids: plugin/wake:NodeResourcesFit.UnscheduledPodResize, needs: do:pod:priority}

  - name: nominee-bound-elsewhere
    plugin: NodeResourcesFit
    title: A nominated pod that is bound elsewhere wakes nobody
    severity: high
    in: [v1.35, v1.36, v1.37, v1.38]
    issue: 134859
    cause: >-
      A nominated pod is bound to another node, and no event tells of the room that it held.
    effect: >-
      After a preemption, if room appears elsewhere first. A victim's delete wakes the pod, unless that has come already.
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
      `isSchedulableAfterVolumeAttachmentDeleted` looks for claims and inline volumes, and not for ephemeral ones.
    effect: >-
      A pod with only ephemeral volumes waits for a detach on a full node.
    traces:
      - NodeVolumeLimits.VolumeAttachmentDelete.exceed-max-volume-count.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.VolumeAttachmentDelete.exceed-max-volume-count, needs: do:pod:ephemeral}

  - name: no-limit-taken-for-zero
    plugin: NodeVolumeLimits
    title: A CSI driver with no volume limit is taken to allow none
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterCSINodeUpdated` takes no limit for a limit of zero. So lifting a limit seems to lower it and, from 1.37, a driver with none seems not to have come.
    effect: >-
      Whenever such a driver registers on a node after the pod was tried, or a driver stops reporting a limit. If it has only gone away, the wait is the lesser harm (126921).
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
      The filter reads the CSIDriver, and the plugin does not register for it.
    effect: >-
      The field is turned off to free such pods. A delete is rare.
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
      A node with no CSINode has no limit. The plugin registers neither for new nodes nor for a CSINode's delete.
    effect: >-
      Brief: the kubelet then makes the CSINode, which wakes the pod. The delete is harmless, since a CSINode goes with its node.
    traces:
      - NodeVolumeLimits.NodeAdd.trace
      - NodeVolumeLimits.CSINodeDelete.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.NodeAdd, needs: do:csi-node:volumes|do:csi-driver:required}
      - {ids: plugin/wake:NodeVolumeLimits.CSINodeDelete, needs: do:csi-node:volumes}

  - name: limits-miss-shared-volume
    plugin: NodeVolumeLimits
    title: Volume limits miss a volume that another pod brings
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A volume that is on a node already does not count again. The plugin does not register for pods that come, nor for a claim's update, and its hint for a new claim reads only the pod's own claims.
    effect: >-
      Rare: the other pod must skip the limit, as by naming its node. Its claim comes to name the volume only by mistake, as two claims then name one volume.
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
    title: Volume limits miss a StorageClass's delete
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      An unbound claim counts by its class's provisioner, and so stops counting with the class.
    effect: >-
      Rare, and harmless.
    traces:
      - NodeVolumeLimits.StorageClassDelete.trace
    matches:
      - {ids: plugin/wake:NodeVolumeLimits.StorageClassDelete, needs: do:csi-node:volumes|do:csi-driver:required do:class:deleted}

  - name: capacity-check-turned-off
    plugin: VolumeBinding
    title: Turning storageCapacity off wakes nobody
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterCSIDriverChange` (125171) looks for the driver among the pod's inline volumes. Capacity is checked only for claims.
    effect: >-
      Turning `storageCapacity` off wakes none of the pods that it held.
    traces:
      - VolumeBinding.CSIDriverUpdate.not-enough-free-storage.trace
    matches:
      - {ids: plugin/wake:VolumeBinding.CSIDriverUpdate.not-enough-free-storage, needs: do:csi-driver:capacity}

  - name: binding-misses-csi-driver-delete
    plugin: VolumeBinding
    title: Volume binding misses a CSIDriver's delete
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      With no CSIDriver, capacity is not checked. The plugin does not register for that.
    effect: >-
      A driver's object is replaced.
    traces:
      - VolumeBinding.CSIDriverDelete.trace
    matches:
      - {ids: plugin/wake:VolumeBinding.CSIDriverDelete, needs: do:csi-driver:capacity}

  - name: disk-freed-in-other-namespace
    plugin: VolumeRestrictions
    title: A disk that is freed in another namespace wakes nobody
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `isSchedulableAfterAssignedPodDeleted` skips pods of other namespaces. That is right for claims, and wrong for inline disks.
    effect: >-
      Two namespaces use one iSCSI or RBD disk in turn.
    traces:
      - VolumeRestrictions.AssignedPodDelete.no-available-disk.trace
    matches:
      - {ids: plugin/wake:VolumeRestrictions.AssignedPodDelete.no-available-disk, needs: do:pod:iscsi do:pod:namespace}

  - name: restrictions-miss-node-delete
    plugin: VolumeRestrictions
    title: Volume restrictions miss a node's delete
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      The claims of a deleted node's pods stop counting as in use, and the plugin does not register for that.
    effect: >-
      Brief: the pod collector deletes those pods. Until then, waiting is the safer course.
    traces:
      - VolumeRestrictions.NodeDelete.trace
    matches:
      - {ids: plugin/wake:VolumeRestrictions.NodeDelete, needs: do:claim:access}

  - name: slice-delete-wakes-nobody
    plugin: DynamicResources
    title: Deleting a ResourceSlice wakes nobody
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      A delete can make a pool usable: it removes a slice too many, or a newer generation. The plugin registers only for adds and updates.
    effect: >-
      A driver cleans up after a restart, with no further write.
    traces:
      - DynamicResources.ResourceSliceDelete.trace
    matches:
      - {ids: plugin/wake:DynamicResources.ResourceSliceDelete, needs: do:slice:deleted}

  - name: unreserved-devices-wake-nobody
    plugin: DynamicResources
    title: Devices that Unreserve gives back wake nobody
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    cause: >-
      `Unreserve` gives back devices that no claim shows yet, and nothing tells the pods that they kept out.
    effect: >-
      It takes a pod that is deleted while it waits at Permit, as in a gang.
    traces:
      - DynamicResources.UnscheduledPodDelete.trace
    matches:
      - {ids: plugin/wake:DynamicResources.UnscheduledPodDelete, needs: do:pod:veto|do:lag do:pod:devices|do:pod:gpu}
