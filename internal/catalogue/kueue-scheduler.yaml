# The whole of Kueue. findings/kueue-scheduler.md is generated from this file.
repository: kubernetes-sigs/kueue
targets: [kueue-scheduler]
releases: [v0.17.0, v0.17.8]
bugs:
  - name: fair-sharing-panics
    part: Loops and crashes
    title: The scheduler panics when a queue with no cohort preempts under fair sharing
    severity: high
    in: [v0.17]
    fix: 10891
    fixedIn: v0.18.0
    cause: >-
      If its first strategy finds too little, `fairPreemptions` tries the second. `MakeClusterQueueOrdering` in `scheduler/preemption/fairsharing/ordering.go` then asks for the root cohort of a queue that has none.
    effect: >-
      The process exits. The workload is still there after the restart, so Kueue crashes again.
    traces:
      - fair-sharing-panics.trace
      - fair-sharing-panics.restart.trace
    matches:
      - {ids: cluster/settle:panic.scheduler.CohortSnapshot.Root, needs: 'do:fair-sharing'}

  - name: partial-admission-loops
    part: Loops and crashes
    title: A workload with a minCount evicts another for ever
    severity: high
    in: [v0.17]
    cause: >-
      `getInitialAssignments` in `scheduler/scheduler.go` reduces the count until the workload can reclaim its nominal quota. Once the victim is gone, the full count fits by borrowing. Both workloads now borrow, so the older victim is admitted first.
    effect: >-
      The victim is started and stopped for ever, and the preemptor never runs. It takes partial admission, and a cohort that reclaims.
    traces:
      - partial-admission-loops.trace
    matches:
      - {ids: cluster/settle, needs: 'do:workload:min', replace: ' min=\d', with: ''}

  - name: fair-sharing-loops
    part: Loops and crashes
    title: Fair sharing evicts a workload that is then admitted first
    severity: high
    in: [v0.17]
    cause: >-
      `runFirstFsStrategy` in `scheduler/preemption/preemption.go` compares the shares as if the victims from the preemptor's own queue were gone. `fillBackWorkloads` then spares those victims. The preemptor's share is thus no lower than that of the evicted workload, which is older and is admitted again.
    effect: >-
      The victim is started and stopped for ever, and the preemptor never runs. It takes a queue that both reclaims and preempts its own workloads.
    traces:
      - fair-sharing-loops.trace
    matches:
      - {ids: cluster/settle, needs: 'do:fair-sharing do:cluster-queue:preempts', replace: ' preempts=\w+', with: ''}

  - name: borrower-reclaims-for-ever
    part: Loops and crashes
    title: A workload that borrows one quota and reclaims another evicts for ever
    severity: high
    in: [v0.17]
    cause: >-
      `scheduler/preemption` lets a workload reclaim if its queue stays within the nominal quota of the resources and flavors that are short. But the order of admission counts what it borrows of any resource or flavor. So the victim comes first, and takes the quota again.
    effect: >-
      The victim is started and stopped for ever, and the preemptor never runs. It takes two resources, or two pod sets in different flavors.
    traces:
      - borrower-reclaims-for-ever.trace
      - borrower-reclaims-for-ever.2.trace
    matches:
      - {ids: cluster/settle:evictions.InCohortReclamation cluster/settle:evictions.InCohortFairSharing cluster/settle:evictions.InCohortFairSharing.InCohortReclamation, needs: 'do:workload:memory', replace: '^(do workload .*) memory=\d', with: '$1'}
      - {ids: cluster/settle:evictions.InCohortReclamation cluster/settle:evictions.InCohortFairSharing cluster/settle:evictions.InCohortFairSharing.InCohortReclamation, needs: 'do:workload:leader-cpu', replace: ' leader-cpu=\d', with: ''}

  - name: two-resources-evict-in-turn
    part: Loops and crashes
    title: Two queues that borrow different resources evict in turn for ever
    severity: high
    in: [v0.17]
    cause: >-
      `classicalPreemptions` in `scheduler/preemption/preemption.go` lets a workload preempt a lower priority in its own queue, even if it then has to borrow. The victim fitted the nominal quota, so it reclaims that quota from the other queue. The same happens there with the other resource.
    effect: >-
      Four workloads are started and stopped for ever. It takes two queues that both reclaim and preempt their own workloads, and that each lend the resource that the other lacks.
    traces:
      - two-resources-evict-in-turn.trace
    matches:
      - {ids: cluster/settle:evictions.InClusterQueue.InCohortReclamation, needs: 'do:workload:memory do:cluster-queue:preempts !do:cluster-queue:strict=yes', replace: '^(do workload .*) memory=\d', with: '$1'}

  - name: newer-borrower-loops
    part: Loops and crashes
    title: Three workloads evict in turn for ever when a queue preempts in order to borrow
    severity: high
    in: [v0.17]
    cause: >-
      `classicalPreemptions` in `scheduler/preemption/preemption.go` lets a workload preempt in its own queue, even if it then has to borrow. A queue with `borrowWithinCohort` evicts that borrower, and borrows too. The first victim fits its nominal quota, so it reclaims that quota, and the round starts again.
    effect: >-
      Three workloads are started and stopped for ever. It takes a queue that both reclaims and preempts its own workloads, and another queue that preempts in order to borrow.
    traces:
      - newer-borrower-loops.trace
    matches:
      - {ids: cluster/settle:evictions.InClusterQueue.InCohortReclaimWhileBorrowing.InCohortReclamation, needs: 'do:cluster-queue:preempts do:cluster-queue:preempts-to-borrow', replace: ' preempts=\w+', with: ''}

  - name: zero-weight-loops
    part: Loops and crashes
    title: A queue with a weight of zero loses its nominal quota, and takes it back for ever
    severity: high
    in: [v0.17]
    cause: >-
      A queue or cohort with a weight of zero has an infinite share while it borrows. So `runFirstFsStrategy` in `scheduler/preemption/preemption.go` evicts its workloads for any preemptor, even a workload that fits the nominal quota. That victim no longer borrows, so it is admitted before the preemptor, which does.
    effect: >-
      The victims are started and stopped for ever, and the preemptor never runs. It takes fair sharing, a weight of zero, and a preemptor that needs the victims' nominal quota.
    traces:
      - zero-weight-loops.trace
    matches:
      - {ids: cluster/settle:evictions.InCohortFairSharing, needs: 'do:fair-sharing do:cohort:weight=0|do:cluster-queue:weight=0 !do:cluster-queue:preempts', replace: ' weight=0', with: ''}

  - name: nested-reclaim-loops
    part: Loops and crashes
    title: Under fair sharing, a queue reclaims for ever if its cohort then borrows
    severity: high
    in: [v0.17]
    cause: >-
      `runFirstFsStrategy` in `scheduler/preemption/preemption.go` lets a workload evict any borrower if its own queue stays within its nominal quota. But the order of admission, in `scheduler/fair_sharing_iterator.go`, compares whole subtrees, and the preemptor's cohort borrows too. If the two shares are equal, the older victim is admitted again.
    effect: >-
      The victim is started and stopped for ever, and the preemptor never runs. It takes nested cohorts, and a sibling of the preemptor's queue that borrows.
    traces:
      - nested-reclaim-loops.trace
    matches:
      - {ids: cluster/settle:evictions.InCohortReclamation, needs: 'do:fair-sharing do:cohort:parent', replace: '^(do cohort h\d.*) parent=h\d', with: '$1'}

  - name: initial-share-loops
    part: Loops and crashes
    title: The two strategies of fair sharing together evict a workload that is then admitted first
    severity: high
    in: [v0.17]
    cause: >-
      `runFirstFsStrategy` in `scheduler/preemption/preemption.go` evicts a small workload, because its queue keeps a higher share than the preemptor's. `runSecondFsStrategy` then evicts a large workload of that queue too, and looks only at the share before that eviction. The small victim now has the lower share, and is admitted before the preemptor.
    effect: >-
      The victims are started and stopped for ever, and the preemptor never runs. It takes both strategies, which is the default, and victims of different sizes.
    traces:
      - initial-share-loops.trace
    matches:
      - {ids: cluster/settle:evictions.InCohortFairSharing, needs: 'do:fair-sharing !do:cluster-queue:preempts !do:cluster-queue:weight=0 !do:cohort:weight=0 !do:cluster-queue:strict=yes !do:workload:min !do:workload:memory !do:workload:leader-cpu', replace: '^do fair-sharing (on|initial-share)$', with: do fair-sharing final-share}

  - name: borrower-evicts-too-many
    part: Loops and crashes
    title: A queue that preempts in order to borrow evicts a workload that is then admitted first
    severity: high
    in: [v0.17]
    cause: >-
      `candidateIsValid` in `scheduler/preemption/classical/candidate_generator.go` accepts each victim while the victim's queue still borrows. So a small victim and then a large victim can take that queue below its nominal quota. The small victim then needs no borrowing, and is admitted before the preemptor, which does.
    effect: >-
      The victims are started and stopped for ever, and the preemptor never runs. It takes `borrowWithinCohort`, and two victims that are admitted in the same second.
    traces:
      - borrower-evicts-too-many.trace
    matches:
      - {ids: cluster/settle:evictions.InCohortReclaimWhileBorrowing, needs: 'do:cluster-queue:preempts-to-borrow !do:cluster-queue:strict=yes !do:workload:min'}

  - name: strict-head-starves-preemptor
    part: Loops and crashes
    title: The head of a StrictFIFO queue keeps a preemptor from the quota that it freed
    severity: high
    in: [v0.17]
    cause: >-
      Kueue does not hold freed quota for the preemptor. The head of a StrictFIFO queue is tried in every cycle, and can take that quota, or set it aside in `reserveCapacityForUnreclaimablePreempt` in `scheduler/scheduler.go`. The victim is then admitted again, and the preemptor starts over.
    effect: >-
      The victim is started and stopped for ever, and the preemptor never runs. It takes a cohort in which a StrictFIFO queue borrows.
    traces:
      - strict-head-starves-preemptor.trace
    matches:
      - {ids: cluster/settle:evictions.InCohortReclamation cluster/settle:evictions.InCohortFairSharing cluster/settle:evictions.InCohortFairSharing.InCohortReclamation cluster/settle:evictions.InClusterQueue cluster/settle:evictions.InClusterQueue.InCohortReclamation, needs: 'do:cluster-queue:strict=yes', replace: ' strict=yes', with: ''}

  - name: strict-head-rewritten
    part: Loops and crashes
    title: The blocked head of a StrictFIFO queue is written in every cycle
    severity: medium
    in: [v0.17]
    cause: >-
      The scheduler tries the head again every 10 ms, each time from the next flavor. The message of the condition names the flavors that were tried, so `requeueAndUpdate` in `scheduler/scheduler.go` patches the status each time.
    effect: >-
      The writes use up the client's rate limit for as long as the head is blocked. It takes a head that fits the quota of two flavors, but not their nodes.
    traces:
      - strict-head-rewritten.trace
    matches:
      - {ids: cluster/settle:writes.Workload, needs: 'do:cluster-queue:strict=yes do:cluster-queue:flavors', replace: ' strict=yes', with: ''}

  - name: queue-in-cycle-half-added
    part: Loops and crashes
    title: A ClusterQueue that is added to a cycle of cohorts makes Kueue panic
    severity: high
    in: [v0.17]
    cause: >-
      `newClusterQueue` in `cache/scheduler/cache.go` returns an error for the cycle, after it has stored the queue. The queue then has no namespace selector, no LocalQueues and no gauges. `MatchingClusterQueues` calls the nil selector.
    effect: >-
      The process exits at the next change to any namespace's labels. A restart adds every queue of the cycle in this way.
    traces:
      - queue-in-cycle-half-added.trace
    matches:
      - {ids: gauge/objects:cluster_queue_status cluster/settle:panic.scheduler.Cache.MatchingClusterQueues, needs: 'do:cohort:parent'}
      - {ids: cluster/status:LocalQueue.pendingWorkloads cluster/status:LocalQueue.admittedWorkloads, needs: 'do:cohort:parent', replace: ' parent=h\d', with: ''}

  - name: flavor-search-never-ends
    part: Loops and crashes
    title: A workload with two pod sets is tried and written for ever
    severity: high
    in: [v0.17]
    cause: >-
      `flavorassigner` remembers for each pod set which flavor it tried last, and starts again after the last flavor. `PendingFlavors` in `workload/workload.go` keeps the workload in the heap until all pod sets are at the end in the same cycle. Two pod sets that are out of step never are.
    effect: >-
      Kueue patches the status of the workload in every cycle. The workload stays at the head of its BestEffortFIFO queue, and blocks the workloads behind it.
    traces:
      - flavor-search-never-ends.trace
    matches:
      - {ids: cluster/settle:writes.Workload, needs: 'do:workload:leader-cpu do:cluster-queue:flavors'}

  - name: cohort-cycle-spins
    part: Loops and crashes
    title: A cycle of cohorts makes Kueue spin with its cache's lock held
    severity: high
    in: [v0.17]
    cause: >-
      `reportActiveWorkloads` in `cache/scheduler/clusterqueue.go` walks from a cohort to its root, with no check for a cycle. The webhook cannot refuse a cycle, and the API says that a cycle only stops admissions in its tree.
    effect: >-
      As soon as an admitted workload of that tree ends, all scheduling in the cluster stops.
    traces:
      - cohort-cycle-spins.trace
    matches:
      - {ids: crash/hang crash/panic, replace: '^(do cohort h1.*) parent=h\d|^(do cohort h2.*) parent=h[23]|^(do cohort h3.*) parent=h3', with: '$1$2$3'}

  - name: stopped-queue-frees-silently
    part: Missed wake-ups
    title: Quota that a stopped or deleted LocalQueue frees wakes nobody
    severity: high
    in: [v0.17]
    cause: >-
      `QueueAssociatedInadmissibleWorkloadsAfter` in `cache/queue/manager.go` finds the ClusterQueue through the workload's LocalQueue. The manager has forgotten that LocalQueue once it is stopped or deleted. It also looks in the wrong LocalQueue if a relist shows a recreated workload as an update.
    effect: >-
      Draining one team leaves the workloads of the other teams waiting, until something else wakes their ClusterQueue or cohort.
    traces:
      - stopped-queue-frees-silently.trace
      - stopped-queue-frees-silently.relist.trace
    matches:
      - {ids: cluster/wake:relist, needs: 'do:workload:deleted do:workload:queue do:lag:workload', replace: '^do relist$', with: do catch-up}
      - {ids: cluster/wake, needs: 'do:local-queue:deleted|do:local-queue:stop last:do:workload|last:do:local-queue|do:lag|do:lag-handler|do:fault:held', replace: '^(do local-queue .*?)( deleted| stop=\w+)$', with: '$1'}

  - name: flavor-change-wakes-nobody
    part: Missed wake-ups
    title: Changing a flavor's taints, labels or tolerations wakes nobody
    severity: high
    in: [v0.17]
    fix: 13670
    cause: >-
      `AddOrUpdateResourceFlavor` in `cache/scheduler/cache.go` returns only the ClusterQueues that have become active, and only those are woken.
    effect: >-
      A workload that the flavor kept out waits until another workload of its queue or cohort ends.
    traces:
      - flavor-change-wakes-nobody.trace
    matches:
      - {ids: cluster/wake:ResourceFlavorUpdate, needs: 'last:do:flavor'}

  - name: old-cohort-not-woken
    part: Missed wake-ups
    title: A borrower that leaves a cohort wakes nobody in that cohort
    severity: high
    in: [v0.17]
    cause: >-
      `UpdateClusterQueue` and `AddOrUpdateCohort` in `cache/queue/manager.go` move the queue or the cohort first, and then wake only its new tree.
    effect: >-
      The lender has its quota back, but its workloads wait until something else wakes them.
    traces:
      - old-cohort-not-woken.trace
    matches:
      - {ids: cluster/wake:ClusterQueueUpdate, needs: 'last:do:cluster-queue:cohort'}
      - {ids: cluster/wake:CohortUpdate, needs: 'last:do:cohort:parent'}

  - name: cohort-delete-wakes-nobody
    part: Missed wake-ups
    title: Deleting a Cohort wakes nobody
    severity: high
    in: [v0.17]
    notIn: [v0.17.0, v0.17.1]
    cause: >-
      `DeleteCohort` in `cache/queue/manager.go` wakes no queue. But the deletion can lift a limit, take a borrower out of a tree, or end a cycle.
    effect: >-
      The workloads wait until something else wakes them. Before v0.17.2, [the deleted Cohort's quota is still borrowed](#a-deleted-cohorts-quota-is-still-borrowed), which hides this bug.
    traces:
      - cohort-delete-wakes-nobody.trace
    matches:
      - {ids: cluster/wake:CohortDelete, needs: 'last:do:cohort:deleted'}

  - name: topology-flavor-wakes-nobody
    part: Missed wake-ups
    title: A ClusterQueue that a topology-aware flavor activates is not woken
    severity: high
    in: [v0.17]
    cause: >-
      Two handlers add such a flavor to the cache, and only the first is told which queues have become active. `Create` in `controller/tas/resource_flavor.go` drops that answer. If it runs first, the core handler has nothing to wake.
    effect: >-
      It depends on the order of two handlers when Kueue starts. The scheduler sleeps until a workload arrives anywhere in the cluster.
    traces:
      - topology-flavor-wakes-nobody.trace
    matches:
      - {ids: cluster/wake, needs: 'do:flavor:topology do:lag-handler:flavor|do:restart:slow=flavor', replace: '^do lag-handler flavor\n| slow=flavor', with: ''}

  - name: plain-pod-wakes-nobody
    part: Missed wake-ups
    title: Room that a plain pod frees on a node wakes nobody
    severity: high
    in: [v0.17]
    cause: >-
      `NonTasUsageReconciler` in `controller/tas/non_tas_usage_controller.go` updates the cache when a pod ends, but wakes no queue.
    effect: >-
      Under topology-aware scheduling, the workload waits until a node changes or another workload ends.
    traces:
      - plain-pod-wakes-nobody.trace
    matches:
      - {ids: cluster/wake:PodDelete cluster/wake:PodUpdate, needs: 'last:do:pod'}

  - name: shared-node-wakes-nobody
    part: Missed wake-ups
    title: Room that a workload frees on a node wakes nobody outside its cohort
    severity: high
    in: [v0.17]
    cause: >-
      `QueueAssociatedInadmissibleWorkloadsAfter` wakes only the ClusterQueue of the workload, and its cohort. But other ClusterQueues can use the same topology-aware flavor, and so the same nodes.
    effect: >-
      The workload waits until a node changes or a workload of its own cohort ends.
    traces:
      - shared-node-wakes-nobody.trace
    matches:
      - {ids: cluster/wake, needs: 'do:flavor:topology do:workload:queue', replace: '^do (cluster-queue q\d)( cohort=\w+)?(( \S+=\S+)*)$', with: 'do $1 cohort=h1$3'}

  - name: requests-overflow-quota
    part: Quota and nodes given twice
    title: Huge requests overflow, and are admitted to any quota
    severity: high
    in: [v0.17]
    fix: 14100
    cause: >-
      Kueue keeps requests as int64 values, in millicores for CPUs. A request of 10P becomes 0, and two pods of 5P wrap around to a negative amount.
    effect: >-
      Anyone who can submit a job can do this. A negative amount lets the other workloads of the queue exceed its quota.
    traces:
      - requests-overflow-quota.trace
      - requests-overflow-quota.2.trace
    matches:
      - {needs: 'do:workload:cpu=5p|do:workload:cpu=10p|do:cluster-queue:cpu=5p|do:cluster-queue:cpu=10p|do:cohort:cpu=5p|do:cohort:cpu=10p|do:cluster-queue:borrow=5p|do:cluster-queue:borrow=10p', replace: '=(5p|10p)\b', with: '=2'}

  - name: full-node-looks-empty
    part: Quota and nodes given twice
    title: A node that is exactly full looks empty
    severity: high
    in: [v0.17]
    notIn: [v0.17.0]
    fix: 13338
    cause: >-
      `Get` in `resources/lazy_requests.go` takes an empty result for "not yet computed", and returns the capacity of the node. The result is empty when no resource has anything left.
    effect: >-
      This is rare, because the memory and the pod count of the node must be used up too.
    traces:
      - full-node-looks-empty.trace
    matches:
      - {ids: cluster/capacity:node cluster/wake:WorkloadAdd, needs: 'do:node:pods', replace: '^(do node .*) pods=\d+', with: '$1'}

  - name: plain-pod-resize-ignored
    part: Quota and nodes given twice
    title: A plain pod that is resized keeps its old size
    severity: high
    in: [v0.17]
    notIn: [v0.17.0]
    fix: 13764
    cause: >-
      `shouldReconcilePodUpdate` in `controller/tas/non_tas_usage_controller.go` ignores a change of requests.
    effect: >-
      Kueue over-fills the node, so the pods of an admitted workload stay pending. A pod that shrinks frees no room.
    traces:
      - plain-pod-resize-ignored.trace
    matches:
      - {ids: cluster/capacity:node cluster/restart, needs: 'do:flavor:topology do:pod:cpu', replace: '^(do pod .*) cpu=\d', with: '$1'}

  - name: restart-forgets-node-usage
    part: Quota and nodes given twice
    title: After a restart, the usage of a second topology-aware flavor is lost
    severity: high
    in: [v0.17]
    fix: 13606
    cause: >-
      `ensureTASIsSynced` in `cache/scheduler/clusterqueue.go` adds the usage of the admitted workloads once, as soon as the flavors that it has seen are ready. It does not do so again when the event for another flavor arrives.
    effect: >-
      It depends on the order of events at the start. Kueue then places new workloads on nodes that are in use.
    traces:
      - restart-forgets-node-usage.trace
    matches:
      - {ids: cluster/restart:nodes cluster/restart:admission cluster/restart:preemption, needs: 'do:flavor:topology do:cluster-queue:flavors=f2,f3|do:cluster-queue:flavors=f1,f2|do:cluster-queue:flavors=f2,f1', replace: 'flavors=(f\d),f\d', with: 'flavors=$1'}

  - name: dropped-flavor-frees-nodes
    part: Quota and nodes given twice
    title: After a restart, a workload on a flavor that its queue no longer lists takes no room on its nodes
    severity: high
    in: [v0.17]
    cause: >-
      `updateWorkloadTASUsage` in `cache/scheduler/clusterqueue.go` skips a flavor that the cache does not have yet. `ensureTASIsSynced` makes up for that, but only for the flavors that the ClusterQueue lists now.
    effect: >-
      It depends on the order of events at the start. Other queues then place their workloads on nodes that are in use.
    traces:
      - dropped-flavor-frees-nodes.trace
    matches:
      - {ids: cluster/restart:nodes, needs: 'do:flavor:topology do:cluster-queue:flavors', replace: '^(do workload (?:.*\n)+?do cluster-queue q\d.*?) flavors=f\d( |$)', with: '$1$2'}

  - name: flavors-share-node
    part: Quota and nodes given twice
    title: Two flavors give away the same node
    severity: high
    in: [v0.17]
    issue: 10659
    fixedIn: v0.18
    cause: >-
      Each topology-aware flavor counts only its own workloads on a node. The feature gate `TASHandleOverlappingFlavors` mends that, and is on from v0.18.
    effect: >-
      It takes two flavors whose node labels select the same node. The pods of the second workload stay pending.
    traces:
      - flavors-share-node.trace
    matches:
      - {ids: cluster/capacity:node, needs: 'do:flavor:topology', replace: '^(do flavor f[13]) topology=t1', with: '$1'}

  - name: stale-admission-lands
    part: Quota and nodes given twice
    title: A late status write lands on a workload that has changed
    severity: high
    in: [v0.17]
    cause: >-
      `admit` and `requeueAndUpdate` in `scheduler/scheduler.go` apply the status with no resource version, and kube-apiserver ignores the UID and the generation of a status apply.
    effect: >-
      The workload must be edited or recreated while its admission is in flight, or while Kueue's watch lags. It then runs on the quota of its old size or its old queue, or loses an admission with no eviction.
    traces:
      - stale-admission-lands.trace
      - stale-admission-lands.2.trace
    matches:
      - {ids: cluster/capacity:wrong-requests cluster/capacity:admission-lost cluster/restart:admitted cluster/restart:usage cluster/status, needs: 'do:lag|do:lag-handler|do:fault:held', replace: '^do (lag|lag-handler|fault) .*\n', with: ''}

  - name: lost-admission-forgotten
    part: Quota and nodes given twice
    title: Kueue forgets a workload whose admission timed out but landed
    severity: high
    in: [v0.17]
    cause: >-
      If the write of an admission fails, `admit` in `scheduler/scheduler.go` deletes the workload from the cache. The watch event may already have shown that the write landed, and no further event follows.
    effect: >-
      It takes a request that times out after kube-apiserver has stored it. The quota of the running workload is then given away again.
    traces:
      - lost-admission-forgotten.trace
    matches:
      - {needs: 'do:fault:admission do:fault:lost', replace: '^do fault admission lost\n', with: ''}

  - name: terminating-queue-admits
    part: Quota and nodes given twice
    title: After a restart, a terminating ClusterQueue admits workloads
    severity: medium
    in: [v0.17]
    cause: >-
      `AddClusterQueue` in `cache/scheduler/cache.go` ignores the deletion timestamp. The queue is active until its first reconcile.
    effect: >-
      The new workloads keep the queue from being deleted.
    traces:
      - terminating-queue-admits.trace
    matches:
      - {ids: cluster/capacity:closed-queue cluster/restart:admission cluster/restart:preemption, needs: 'do:cluster-queue:deleted', replace: '^(do cluster-queue q\d) deleted', with: '$1 stop=hold'}

  - name: restart-overcommits-cohort
    part: Quota and nodes given twice
    title: After a restart, Kueue admits before its cache is full
    severity: high
    in: [v0.17]
    cause: >-
      The scheduler starts together with the controllers, whose event handlers fill the cache. So it can admit to a queue before it has seen another queue that has borrowed the same quota, the plain pods on a node, or the Cohort that puts the queue in a cycle.
    effect: >-
      The cohort or the node stays overcommitted until a workload ends. The window is short, but every waiting workload is tried in it.
    traces:
      - restart-overcommits-cohort.trace
      - restart-overcommits-cohort.cycle.trace
    matches:
      - {ids: cluster/capacity:closed-queue, needs: 'do:cohort:parent last:do:restart|last:do:fair-sharing', replace: '^(do cohort h\d.*) parent=h\d', with: '$1'}
      - {ids: cluster/capacity:quota cluster/capacity:node, needs: 'last:do:restart|last:do:fair-sharing'}

  - name: terminating-changes-ignored
    part: Quota and nodes given twice
    title: Changes to a terminating ClusterQueue or flavor are ignored
    severity: medium
    in: [v0.17]
    cause: >-
      The `Update` handlers in `controller/core` return at once for an object with a deletion timestamp. But its quota or its taints still count until it is gone.
    effect: >-
      A quota that is taken from a terminating queue is still lent to its cohort, until Kueue restarts.
    traces:
      - terminating-changes-ignored.trace
      - terminating-changes-ignored.2.trace
    matches:
      - {ids: cluster/capacity:quota cluster/restart:cohort-quota cluster/restart:cohort-usage cluster/restart:parent cluster/status:LocalQueue.flavorsReservation gauge/objects, needs: 'do:cluster-queue:deleted', replace: '^do cluster-queue q\d deleted\n', with: ''}
      - {ids: cluster/restart:flavor, needs: 'do:flavor:deleted'}

  - name: deleted-cohort-still-lends
    part: Quota and nodes given twice
    title: A deleted Cohort's quota is still borrowed
    severity: high
    in: [v0.17]
    fix: 10797
    fixedIn: v0.17.2
    cause: >-
      In v0.17.0, `DeleteCohort` in `cache/scheduler/cache.go` does not update the quota of the Cohort's parent.
    effect: >-
      The queues of the tree exceed their quota, until one of them changes.
    traces:
      - deleted-cohort-still-lends.trace
    matches:
      - {ids: cluster/capacity:quota cluster/restart:cohort-quota cluster/restart:cohort-usage, needs: 'do:cohort:deleted', replace: '^do cohort h\d deleted\n', with: ''}

  - name: terminating-status-freezes
    part: Statuses and gauges
    title: A terminating ClusterQueue's status freezes
    severity: low
    in: [v0.17]
    fix: 13680
    cause: >-
      `Reconcile` in `controller/core/clusterqueue_controller.go` returns before it updates the status of a terminating queue.
    effect: >-
      The status does not show what keeps the queue from being deleted.
    traces:
      - terminating-status-freezes.trace
    matches:
      - {ids: cluster/status:ClusterQueue.admittedWorkloads cluster/status:ClusterQueue.pendingWorkloads cluster/status:ClusterQueue.flavorsReservation, needs: 'do:cluster-queue:deleted', replace: '^do cluster-queue q\d deleted\n', with: ''}

  - name: counts-miss-local-queue
    part: Statuses and gauges
    title: A ClusterQueue's pending workloads are not counted again when a LocalQueue comes or goes
    severity: low
    in: [v0.17]
    cause: >-
      `AddLocalQueue` and `DeleteLocalQueue` in `cache/queue/manager.go` move workloads into and out of a ClusterQueue. They update no gauge, and nothing reconciles that ClusterQueue.
    effect: >-
      The status and `kueue_pending_workloads` are wrong until the next change to a workload of that ClusterQueue.
    traces:
      - counts-miss-local-queue.trace
    matches:
      - {ids: cluster/status:ClusterQueue.pendingWorkloads gauge/objects:pending_workloads gauge/objects:local_queue_pending_workloads, needs: 'last:do:local-queue'}
      - {ids: cluster/status:ClusterQueue.pendingWorkloads gauge/objects:pending_workloads, needs: 'last:do:restart|last:do:fair-sharing|do:lag:local-queue|do:lag-handler:local-queue'}
      - {ids: cluster/status:ClusterQueue.pendingWorkloads gauge/objects:pending_workloads, needs: 'do:lag|do:lag-handler|do:fault:held do:local-queue:deleted|do:local-queue:stop', replace: '^(do local-queue .*?)( deleted| stop=\w+)$', with: '$1'}

  - name: head-not-counted
    part: Statuses and gauges
    title: A LocalQueue's status leaves out the workload that the scheduler was trying
    severity: low
    in: [v0.17]
    cause: >-
      `heads` in `cache/queue/manager.go` takes a workload out of its LocalQueue for the length of a cycle, and `PendingWorkloads` counts what is left. If the workload is then turned down with the same message as before, nothing is written, and so nothing reconciles the LocalQueue again.
    effect: >-
      It takes a reconcile during a scheduling cycle, as can happen when another workload ends and sets off both. `status.pendingWorkloads` is one too low until the next change to a workload of that LocalQueue.
    traces:
      - head-not-counted.trace
    matches:
      - {ids: cluster/status:LocalQueue.pendingWorkloads, needs: 'do:lag:attempt'}
      - {ids: cluster/status:LocalQueue.pendingWorkloads, needs: 'last:do:workload:finished|last:do:workload:deleted'}

  - name: cohort-count-drifts
    part: Statuses and gauges
    title: A cohort's gauge of admitted workloads drifts
    severity: low
    in: [v0.17]
    cause: >-
      A cohort keeps a running count, which `updateWorkloadUsage` in `cache/scheduler/clusterqueue.go` changes by one. Nothing corrects the count when a queue or a cohort moves. A cohort with no object is even created anew, with a count of zero, at each update of its only queue.
    effect: >-
      `kueue_cohort_subtree_admitted_active_workloads` is wrong until Kueue restarts, and can be negative.
    traces:
      - cohort-count-drifts.trace
    matches:
      - {ids: gauge/objects:cohort_subtree_admitted_active_workloads gauge/objects:cohort_subtree_admitted_active_workloads.left, needs: 'do:cluster-queue:cohort|do:cohort'}

  - name: orphan-local-queue-gauge
    part: Statuses and gauges
    title: A LocalQueue with no ClusterQueue reports no pending workloads
    severity: low
    in: [v0.17]
    cause: >-
      `reportLQPendingWorkloads` in `cache/queue/metrics.go` asks the ClusterQueue for the counts, and reports zero if there is none. The status counts the workloads.
    effect: >-
      `kueue_local_queue_pending_workloads` hides the workloads that are stuck behind a wrong name.
    traces:
      - orphan-local-queue-gauge.trace
    matches:
      - {ids: gauge/objects:local_queue_pending_workloads, needs: 'do:local-queue|do:cluster-queue:deleted', replace: '^do (local-queue l\d.*|cluster-queue q\d deleted)\n', with: ''}

  - name: old-parent-gauges-stay
    part: Statuses and gauges
    title: The gauges of a Cohort's old parent keep its quota
    severity: low
    in: [v0.17]
    cause: >-
      `Reconcile` in `controller/core/cohort_controller.go` publishes the gauges only of the Cohort's new ancestors.
    effect: >-
      `kueue_cohort_subtree_quota` of the old parent is too high until that parent changes.
    traces:
      - old-parent-gauges-stay.trace
    matches:
      - {ids: gauge/objects:cohort_subtree_quota.left gauge/objects:cohort_subtree_resource_reservations.left, needs: 'do:cohort:parent'}

  - name: local-queue-gauges-stay
    part: Statuses and gauges
    title: The gauges of a deleted LocalQueue stay
    severity: low
    in: [v0.17]
    cause: >-
      `DeleteLocalQueue` in `cache/scheduler/cache.go` clears the LocalQueue's gauges only if its ClusterQueue exists.
    effect: >-
      `kueue_local_queue_status` lists the LocalQueue until Kueue restarts.
    traces:
      - local-queue-gauges-stay.trace
    matches:
      - {ids: gauge/objects:local_queue_status.left, needs: 'do:local-queue:deleted'}

  - name: local-status-after-restart
    part: Statuses and gauges
    title: After a restart, a LocalQueue's status can lose its admitted workloads
    severity: low
    in: [v0.17]
    cause: >-
      `LocalQueueUsage` in `cache/scheduler/cache.go` returns zeros for a ClusterQueue that the cache does not have yet. Nothing reconciles the LocalQueue again when that ClusterQueue arrives.
    effect: >-
      It depends on the order of events at the start. The status is wrong until the next change to a workload of that LocalQueue.
    traces:
      - local-status-after-restart.trace
    matches:
      - {ids: cluster/status:LocalQueue.admittedWorkloads, needs: 'last:do:restart|last:do:fair-sharing'}
