# Kueue's queue Manager. findings/kueue.md explains each bug under its title.
repository: kubernetes-sigs/kueue
targets: [kueue]
releases: [v0.17.0, v0.17.8]
bugs:
  - name: deactivated-workload-requeued
    title: A deactivated workload is requeued
    severity: high
    in: [v0.17]
    fix: 11020
    fixedIn: v0.17.3
    traces: [withdrawn-in-flight.trace]
    matches:
      - {ids: membership/one-place:ghost, needs: withdraw@in-flight last:fail}
      - {ids: membership/one-place:ghost, needs: delete@in-flight withdraw}

  - name: moved-workload-stays
    title: A moved workload stays in its old queue
    severity: high
    in: [v0.17]
    traces:
      - add a; do move a q2 late; do apply-local-queue q2 c2; delete a
      - add a; do move a q2 late; do apply-local-queue q2 c2; do delete-local-queue q2
    matches:
      - {ids: crash/panic:in-call, where: Manager.heads, replace: ' late$', with: ''}
      - {ids: membership/one-place gauge/pending, needs: do:move:late, replace: ' late$', with: ''}

  - name: local-queue-queues-twice
    title: Adding a LocalQueue queues a workload twice
    severity: high
    in: [v0.17]
    fix: 13660
    traces: [add a; pop; do delete-local-queue q1; do apply-local-queue q1 c1]
    matches:
      - {ids: membership/one-place:doubled, needs: last:do:apply-local-queue|last:do:apply-cluster-queue do:apply-local-queue @in-flight}

  - name: ended-attempt-swallows-workload
    title: A workload is dropped after its attempt has ended
    severity: high
    in: [v0.17]
    traces: [do apply-local-queue q2 c1; add a; pop; do delete-local-queue q1; fail a fit; do move a q2]
    matches:
      - {ids: membership/one-place:lost, needs: '@in-flight do:delete-local-queue|do:apply-local-queue:stopped'}
      - {ids: membership/one-place:doubled, needs: '@in-flight do:move do:delete-local-queue|do:apply-local-queue:stopped'}

  - name: gauges-miss-local-queue
    title: The gauges are not updated when a LocalQueue is added or deleted
    severity: low
    in: [v0.17]
    traces: [add a; do delete-local-queue q1; delete a]
    matches:
      - {ids: gauge/pending:active-high gauge/pending:unschedulable-high, needs: do:delete-local-queue|do:apply-local-queue:stopped}
      - {ids: gauge/pending:active-low, needs: do:apply-local-queue last:do:apply-local-queue|last:do:apply-cluster-queue|last:do:delete-cluster-queue}

  - name: local-gauge-omits-in-flight
    title: A LocalQueue's gauge leaves out the workload in flight
    severity: low
    in: [v0.17]
    fix: 11628
    fixedIn: v0.18.0
    traces: [add a; pop]
    matches:
      - {ids: gauge/pending:active-low, needs: '@in-flight'}
