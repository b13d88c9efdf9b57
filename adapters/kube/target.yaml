# kube-scheduler's PriorityQueue.
project: Kubernetes
module: k8s.io/kubernetes
example: v1.37.2
minors:
  - {from: v1.34, to: v1.34, tags: [kube134]}
  - {from: v1.35, to: v1.35, tags: [kube135]}
  - {from: v1.36, to: v1.36, tags: [kube136]}
  - {from: v1.37, to: v1.37, tags: [kube137]}
  - {from: v1.38, to: v1.38, tags: [kube138]}
staging: {folder: staging, major: v0}
takesPath: true
minorMarks:
  - file: staging/src/k8s.io/component-base/version/base.go
    pattern: 'DefaultKubeBinaryVersion\s*=\s*"(1\.\d+)"'
  # Every minor brings new alpha gates.
  - file: pkg/features/kube_features.go
    pattern: 'MustParse\("(1\.\d+)"\), Default: \w+, PreRelease: featuregate\.Alpha'
queue: k8s.io/kubernetes/pkg/scheduler/backend/queue
callers: [k8s.io/kubernetes/pkg/scheduler]
# The package's test helpers.
unmodelled: '^testing\.go:'
buildTime: about three minutes from a cold Go cache, and seconds after that
advice: To check your own queue, make newQueue in conform_queue_test.go return it.
