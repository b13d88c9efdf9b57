# kube-scheduler's queue and its callers. findings/kubernetes.md explains each bug under its title.
repository: kubernetes/kubernetes
targets: [kube, scheduler]
releases: [v1.34.4, v1.35.12, v1.36.8, v1.37.2, v1.37.3, v1.38.0-rc.0]
bugs:
  - name: recreated-pod-arrives-as-update
    title: A recreated pod arrives as an update
    severity: high
    targets: [scheduler, plugins]
    in: [v1.34, v1.37]
    fix: 141255
    fixedIn: v1.37.3
    traces:
      - lag-recreates-across-a-relist.trace
      - add a gates; lag; delete a; add a; relist
      - add a; lag; delete a; add a gates; relist
      - feature GenericWorkload=true; add a group=g; lag; delete a; add a; relist
      - do pod a on=n1; do lag pod; do pod a deleted; do pod a; do relist
      - do pod d; do node n2; do lag pod; do pod d deleted; do pod d on=n1; do relist
    matches:
      - {needs: do:pod:deleted do:lag:pod, replace: ^do relist$, with: do catch-up}
      - {ids: crash/panic:in-call, where: cacheImpl.UpdatePod, replace: ^relist$, with: catch-up}
      - {ids: crash/panic:in-background, where: podGroupKeyForPod, replace: ^relist$, with: catch-up}
      - {needs: recreated=in-relist, replace: ^relist$, with: catch-up}

  - name: update-queues-pod-twice
    title: One update queues a pod twice
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37]
    fixedIn: v1.38.0-rc.0
    traces: [two-changes-queue-twice.trace]
    matches:
      - ids: membership/one-place:doubled membership/one-place:ghost membership/gates:skipped
        needs: last:update|last:catch-up|last:relist update:toleration|update:drop-gates fail|assume
        replace: SchedulerPopFromBackoffQ=false
        with: SchedulerPopFromBackoffQ=true

  - name: composite-taken-for-namesake
    title: A composite group is confused with a pod group of the same name
    severity: high
    targets: [kube]
    in: [v1.37]
    fixedIn: v1.38.0-rc.0
    traces: [tree-and-group-share-a-name.trace]
    matches:
      - {needs: group-name=shared, replace: '(-composite |parent=)(\S+)', with: '${1}${2}x'}

  - name: group-attempt-forgotten
    title: A group's attempt is forgotten
    severity: high
    in: [v1.37, v1.38]
    traces:
      - group-attempt-forgotten.trace
      - feature GenericWorkload=true; add a; add b group=g; add-group g; pop; assume a n1; pop; bind a error; end-group g error
    matches:
      - {ids: group/member timing/backoff:early membership/gates:needless membership/wake:needless, needs: outsider=fails}

  - name: requeue-loses-pod
    title: A requeue loses the pod
    severity: high
    in: [v1.34, v1.35, v1.36, v1.37]
    issue: 139186
    fix: 139450
    fixedIn: v1.38.0-rc.0
    traces:
      - requeue-races-pop.trace
      - trace 2; set max-backoff=0; add a; pop; assume a n1; bind a error; and pop
    matches:
      - {ids: race/outcome:pod-lost, needs: last:fail|last:bind:error last:pop|pop:wait}
      # A concurrent write can hide the lost pod, and leave only these symptoms.
      - ids: race/outcome:gauges race/outcome:unexplained gauge/plugin timing/backoff:early
        needs: and fail|bind:error !gauge=nomination/reserved
        replace: '^and pop( wait)?\n(turn .*\n)*'
        with: "pop\n"

  - name: nominee-placed-elsewhere
    title: Placing a nominated pod on another node wakes no pod
    severity: high
    targets: [scheduler]
    in: [v1.35, v1.36, v1.37, v1.38]
    issue: 134859
    traces: [nominee-bound-elsewhere.trace]
    matches:
      - ids: membership/wake:missed order/pop:out-of-turn liveness/pop:blocked
        needs: last:bind|last:done|last:catch-up|last:relist !last:bind:error
        replace: '^((?:and )?add.*) nominated=\S+|^((?:and )?update.* nominated=)\S+'
        with: '${1}${2}'

  - name: pre-queueing-hint-hides-event
    title: A pre-queueing hint hides an event
    severity: high
    in: [v1.37]
    issue: 141732
    fixedIn: v1.38.0-rc.0
    traces: [pre-hint-hides-event.trace]
    matches:
      - ids: membership/wake:missed order/pop liveness/pop:blocked
        needs: event:only event:by
        replace: SchedulerPreQueueingHints=true
        with: SchedulerPreQueueingHints=false

  - name: gated-pod-never-flushed
    title: A gated pod is never flushed
    severity: high
    in: [v1.34]
    fix: 139162
    fixedIn: v1.35.12
    traces: [gated-pod-never-flushed.trace, gate a; add a; ungate a; advance 30s; add b; pop; fail b fit; pop wait; advance 6m]
    matches:
      - {ids: timing/timeout:late, needs: last:advance@gated|last:event@gated|last:update@gated ungate}
      - {ids: order/pop:out-of-turn liveness/pop:blocked, needs: last:advance ungate @gated pop:wait}

  - name: requeue-undoes-write
    title: A requeue undoes an update or a delete
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    unrun: [v1.34, v1.35]
    issue: 141645
    traces: [update-crosses-a-failure.trace, delete-crosses-a-failure.trace]
    matches:
      - {ids: race/outcome:update-lost, needs: last:fail|last:bind:error last:update}
      - {ids: race/outcome:delete-lost, needs: last:fail|last:bind:error last:delete}

  - name: published-node-wrong-under-lag
    title: nominatedNodeName goes wrong while the informer lags
    severity: medium
    targets: [scheduler]
    in: [v1.35, v1.36, v1.37, v1.38]
    unrun: [v1.36]
    issue: 137125
    traces:
      - lag-leaves-node-published.trace
      - lag-leaves-node-unpublished.trace
      - feature NominatedNodeNameForExpectation=true; add a; add b priority=1; pop; lag; assume b n1; bind b error; pop; fail a fit; catch-up
      - feature NominatedNodeNameForExpectation=true; add a; add b priority=1; lag; pop; assume b n1; stall b; catch-up; pop; fail a fit; land b
    matches:
      - {ids: binding/published, needs: '!recreated=in-lag', replace: ^lag$, with: ''}
      # A pop can also take the pod before the informer has seen the patch of its failed binding.
      - {ids: binding/published:missing, needs: and bind:error last:assume, replace: '^and pop( wait)?\n(turn .*\n)*', with: "pop\n"}

  - name: patch-lands-on-successor
    title: A status patch lands on a recreated pod
    severity: medium
    targets: [scheduler, plugins]
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    traces:
      - lag-patches-successor.trace
      - lag-clears-successor.trace
      - do node n1; do device-class gpus extended=yes; do slice l1; do lag attempt; do pod a gpu=1; do pod a deleted; do pod a
    matches:
      - ids: cluster/capacity:DynamicResources.claim-deleted cluster/capacity:DynamicResources.stale-claim-name
        needs: do:pod:gpu do:pod:deleted do:lag|do:lag-handler|do:fault:held
        replace: '^do pod \S+ deleted$'
        with: ''
      - {ids: binding/published membership/wake:needless membership/gates:wrong-blame, needs: recreated=in-lag pop, replace: ^lag$, with: ''}

  - name: late-patch-marks-bound-pod
    title: A late patch marks a bound pod unschedulable
    severity: medium
    targets: [scheduler]
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    issue: 139602
    traces: [lag-of-a-failure-patch.trace]
    matches:
      - {ids: binding/condition:unscheduled binding/published, needs: land, replace: '^stall (\S+)$', with: 'bind ${1} error'}

  - name: pop-misses-wake-up
    title: A pop misses its wake-up
    severity: medium
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    unrun: [v1.34, v1.35, v1.36]
    issue: 130976
    traces: [pop-misses-its-wake-up.trace]
    matches:
      - {ids: race/outcome:pop-asleep, needs: SchedulerPopFromBackoffQ=true fail|bind:error|end-group}

  - name: update-cancels-binding-backoff
    title: An update cancels a failed binding's backoff
    severity: medium
    targets: [scheduler]
    in: [v1.34, v1.35, v1.36, v1.37, v1.38]
    unrun: [v1.34, v1.35]
    issue: 141645
    traces: [update-as-a-binding-fails.trace, update-doubles-a-failed-binding.trace]
    matches:
      - {ids: race/outcome:backoff-skipped race/outcome:unexplained, needs: last:bind:error last:update}
      # If the update gates the pod, the missing backoff shows only once the gate is lifted.
      - ids: timing/backoff:early order/pop:not-poppable
        needs: and bind:error update:hold
        replace: '^and (update .* hold( .*)?)$'
        with: '${1}'

  - name: deleted-pod-stays-assumed
    title: A deleted pod stays assumed
    severity: medium
    targets: [scheduler]
    in: [v1.34]
    fix: 134157
    fixedIn: v1.35.12
    traces: [add a; pop; assume a n1; delete a]
    matches:
      - {ids: binding/once:stray membership/one-place:doubled, needs: delete@assumed}
      - {ids: binding/once:stray membership/one-place:doubled, needs: lag delete @assumed last:catch-up|last:relist}
      # The pod keeps its node, so no other pod is woken.
      - {ids: membership/wake:missed order/pop:out-of-turn liveness/pop:blocked, needs: assume delete, replace: '^delete (\S+)$', with: "bind ${1}\ndelete ${1}"}

  - name: failure-ends-successors-attempt
    title: A deleted pod's failure is applied to the recreated pod
    severity: medium
    targets: [scheduler]
    in: [v1.34]
    fix: 138324
    fixedIn: v1.35.12
    traces: [add a; pop; delete a; add a; fail a fit]
    matches:
      - {ids: membership/in-flight:leaked binding/published:missing, needs: delete@in-flight|recreated=in-lag}

  - name: failed-binding-keeps-published-node
    title: A failed binding leaves nominatedNodeName set
    severity: medium
    targets: [scheduler]
    in: [v1.35]
    fix: 137139
    fixedIn: v1.36
    traces: [add a; pop; assume a n1; bind a error]
    matches:
      - {ids: binding/published:stale, needs: NominatedNodeNameForExpectation=true assume bind:error|stall}

  - name: gated-pod-flushed-too-often
    title: A gated pod is flushed too often
    severity: medium
    in: [v1.35]
    fix: 139331
    fixedIn: v1.36.8
    traces: [gated-pod-flushed-too-often.trace]
    matches:
      - {ids: timing/timeout:early order/pop:not-poppable membership/gates:wrong-blame, needs: last:advance@gated}

  - name: gated-pod-loses-nomination
    title: A gated pod loses its nomination
    severity: medium
    targets: [kube, scheduler, plugins]
    in: [v1.34, v1.35, v1.36]
    fix: 139057
    fixedIn: v1.37
    traces:
      - gated-pod-loses-nomination.trace
      - do node n1; do device-class gpus; do slice l1; do device-claim r2; do pod a veto=wait devices=r2; do device-claim r2 deleted
    matches:
      - {ids: cluster/restart:scheduler.nominations, needs: last:do:device-claim:deleted}
      - {ids: nomination/reserved:lost, needs: last:add:nominated|last:update:nominated|last:restart|last:catch-up|last:relist last:@gated|last:restart@gated|last:catch-up@gated|last:relist@gated}
      - {ids: race/outcome:unexplained, needs: last:add:nominated @gated}

  - name: failures-share-record
    title: Two failure handlers race on one QueuedPodInfo
    severity: medium
    targets: [scheduler]
    in: [v1.34, v1.35, v1.36]
    unrun: [v1.34, v1.35]
    issue: 139340
    fix: 140253
    fixedIn: v1.37
    traces: [two-failures-share-a-record.trace]
    matches:
      - {ids: race/data:Scheduler.handleSchedulingFailure+Scheduler.handleSchedulingFailure}

  - name: failed-pod-keeps-signature
    title: A failed pod keeps its old signature
    severity: low
    in: [v1.36, v1.37]
    targets: [kube]
    fixedIn: v1.38.0-rc.0
    traces: [signature-after-update-in-flight.trace]
    matches:
      - {ids: record/signature:stale, needs: update@in-flight fail}

  - name: entry-counter-misses-moves
    title: The counter of entries misses most moves
    severity: low
    in: [v1.37, v1.38]
    traces: [add a; pop; fail a fit]
    matches:
      - {ids: gauge/entries:incoming-missed, needs: metric=incoming-entries.unschedulable|metric=incoming-entries.backoff}
      - {ids: gauge/entries:incoming-missed, needs: fail:pending, replace: pending=, with: ''}

  - name: gates-count-as-success
    title: Every PreEnqueue run is counted as a success
    severity: low
    targets: [kube]
    in: [v1.34, v1.35, v1.36, v1.37]
    fixedIn: v1.38.0-rc.0
    traces: [add a gates; delete a]
    matches:
      - {ids: gauge/calls:refusals, needs: add:gates|add:hold|update:hold|gate}

  - name: gated-gauge-negative
    title: The gated gauge goes negative
    severity: low
    in: [v1.34, v1.35]
    issue: 133464
    fix: 135368
    fixedIn: v1.36
    traces: [gated-gauge-negative.trace, gated-gauge-on-activate.trace]
    matches:
      - {ids: gauge/pending:gated-low, needs: last:unschedulable>gated}
      - {ids: gauge/pending:gated-low, needs: last:catch-up@unschedulable|last:relist@unschedulable delete update:hold|gate}

  - name: plugin-gauge-counts-twice
    title: The plugin gauge counts a pod twice
    severity: low
    in: [v1.34, v1.35]
    issue: 132333
    fix: 135981
    fixedIn: v1.36
    traces: [plugin-gauge-counted-twice.trace]
    matches:
      - {ids: gauge/plugin:high-while-queued, needs: '@gated'}
      # The last step frees a node, and so names a different pod than the one that is woken and gated.
      - {ids: gauge/plugin:high-while-queued, needs: assume|add:nominated|update:nominated update:hold|gate}

  - name: plugin-gauge-survives-delete
    title: The plugin gauge survives a delete
    severity: low
    in: [v1.34, v1.35, v1.36]
    issue: 138444
    fix: 138482
    fixedIn: v1.37
    traces: [plugin-gauge-after-delete-backoff.trace, plugin-gauge-after-delete-parked.trace]
    matches:
      - {ids: gauge/plugin:high-after-delete, needs: '@gated|fail|assume'}
      - {ids: gauge/plugin:high-while-queued gauge/plugin:high-after-pop, needs: last:catch-up|last:relist delete}
      - {ids: race/outcome:gauges, needs: gauge=gauge/plugin last:delete fail}

  - name: cleared-nomination-kept
    title: A cleared nomination is kept
    severity: low
    in: [v1.34, v1.35, v1.36]
    fix: 139904
    fixedIn: v1.37
    traces: [nomination-cleared.trace, add a; pop; fail a error]
    matches:
      - {ids: nomination/reserved:stray, needs: wrong=reading nominate:none|pop}
      - {ids: race/outcome:gauges, needs: gauge=nomination/reserved last:bind:error|last:fail pop}

  - name: activation-reads-popped-record
    title: An activation reads the record of a popped pod
    severity: low
    targets: [scheduler]
    in: [v1.34, v1.35, v1.36]
    unrun: [v1.34, v1.35]
    fixedIn: v1.37
    traces: [activation-reads-a-popped-record.trace]
    matches:
      - {ids: "race/data:*podInfoKeyFunc", replace: '^((?:and )?)activate .*$', with: '${1}event quota'}

  - name: parked-pods-listed-without-lock
    title: Parked pods are listed without a lock
    severity: low
    in: [v1.34, v1.35]
    fix: 135862
    fixedIn: v1.36
    traces: [parked-listing-races.trace]
    matches:
      - {ids: "race/data:*PriorityQueue.UnschedulablePods"}
      - {ids: crash/panic, where: PriorityQueue.UnschedulablePods}
