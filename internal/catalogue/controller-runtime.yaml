# controller-runtime's priority queue. findings/keys.md explains each bug under its title.
repository: kubernetes-sigs/controller-runtime
targets: [controller-runtime]
releases: [v0.20.0, v0.22.1, v0.24.1, v0.25.3]
bugs:
  - name: shutdown-deadlocks
    title: Shutdown deadlocks while a key is being handed out
    severity: high
    in: [v0.22, v0.23, v0.24]
    unrun: [v0.22, v0.23]
    issue: 3538
    fix: 3540
    fixedIn: v0.25
    traces: [pop wait; add a; and close]
    matches:
      - {ids: crash/leak crash/hang, replace: ^and close$, with: close}

  - name: get-survives-shutdown
    title: A blocked Get survives shutdown
    severity: high
    in: [v0.20, v0.21, v0.22]
    unrun: [v0.21]
    fix: 3337
    fixedIn: v0.22.3
    traces: [pop wait; close]
    matches:
      - {ids: liveness/close:blocked, needs: pop}

  - name: lower-priority-pops-first
    title: A lower priority pops first
    severity: medium
    in: [v0.20, v0.21, v0.22]
    unrun: [v0.21]
    fix: 3330
    fixedIn: v0.22.3
    traces: [add a priority=1; pop; fail a error; add b; advance 2s; pop]
    matches:
      - {ids: order/pop:out-of-turn, needs: fail|activate add:priority|update:priority}

  - name: backoff-given-to-next-key
    title: One key's backoff is given to the next key
    severity: medium
    in: [v0.20]
    fix: 3103
    fixedIn: v0.20.2
    traces: [add a; add b; activate b; pop; pop; activate a b; done a; fail b fit; advance 1s]
    matches:
      - {ids: timing/backoff:early order/pop:not-poppable, needs: activate, replace: '^((and )?activate \S+) .*$', with: $1}

  - name: depth-wrong-past-25-priorities
    title: Depth goes wrong past 25 priorities
    severity: low
    in: [v0.23, v0.24, v0.25]
    unrun: [v0.23]
    traces:
      - >-
        add a; add b priority=1; update b priority=2; update b priority=3; update b priority=4; update b priority=5; update b priority=6;
        update b priority=7; update b priority=8; update b priority=9; update b priority=10; update b priority=11; update b priority=12;
        update b priority=13; update b priority=14; update b priority=15; update b priority=16; update b priority=17; update b
        priority=18; update b priority=19; update b priority=20; update b priority=21; update b priority=22; update b priority=23; update
        b priority=24; update b priority=25; pop; pop
    matches:
      - {ids: gauge/pending:active-high gauge/pending:active-low, needs: priorities=many, replace: 'priority=-?\d+', with: priority=1}

  - name: due-key-counts-twice
    title: A key is counted twice after its backoff ends
    severity: low
    in: [v0.20]
    fix: 3085
    fixedIn: v0.21
    traces: [add a; pop; fail a error; advance 2s; update a label]
    matches:
      - {ids: gauge/pending:active-high, needs: fail @backoff|@unschedulable}
      - {ids: gauge/pending:active-high, needs: activate}
