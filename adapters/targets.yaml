# The targets that conform can build. internal/build/manifest.go describes each field.

- name: controller-runtime
  project: controller-runtime
  module: sigs.k8s.io/controller-runtime
  example: v0.25.3
  minors:
    - {from: v0.20, to: v0.22, adapter: controllerruntime/v022}
    - {from: v0.23, to: v0.25, adapter: controllerruntime}
  minorHints:
    - {file: pkg/controller/priorityqueue/priorityqueue.go, pattern: FIFO, minor: v0.25}
    - {file: pkg/controller/priorityqueue/priorityqueue.go, pattern: '\tPriority +\*?int', minor: v0.22}
  queue: sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue
  buildTime: about two minutes from a cold Go cache, and seconds after that

# This module's own queue. It names no module, so it takes no version.
- name: impl
  minors: [{adapter: impl}]
  queue: github.com/queueconform/queueconform/impl
  buildTime: up to a minute

- name: kube
  minors:
    - {from: v1.34, to: v1.34, adapter: kube/v134}
    - {from: v1.35, to: v1.35, adapter: kube/v135}
    - {from: v1.36, to: v1.36, adapter: kube/v136}
    - {from: v1.37, to: v1.37, adapter: kube/v137}
    - {from: v1.38, to: v1.38, adapter: kube/v138}
  <<: &kubernetes
    project: Kubernetes
    module: k8s.io/kubernetes
    example: v1.37.2
    staging: {folder: staging, major: v0}
    minorHints:
      - file: staging/src/k8s.io/component-base/version/base.go
        pattern: 'DefaultKubeBinaryVersion\s*=\s*"(1\.\d+)"'
      # Every minor brings new alpha feature gates.
      - file: pkg/features/kube_features.go
        pattern: 'MustParse\("(1\.\d+)"\), Default: \w+, PreRelease: featuregate\.Alpha'
    queue: k8s.io/kubernetes/pkg/scheduler/backend/queue
    callers: [k8s.io/kubernetes/pkg/scheduler]
    # The package's test helpers.
    unmodelled: '^testing\.go:'
    buildTime: about three minutes from a cold Go cache, and seconds after that

- name: kueue
  minors: [{from: v0.17, to: v0.17, adapter: kueue}]
  <<: &kueue
    project: Kueue
    module: sigs.k8s.io/kueue
    example: v0.17.8
    minorHints:
      - {file: Makefile, pattern: 'RELEASE_VERSION\s*=\s*v(0\.\d+)'}
    queue: sigs.k8s.io/kueue/pkg/cache/queue
    callers: [sigs.k8s.io/kueue/pkg]
    buildTime: about three minutes from a cold Go cache, and seconds after that

- name: kueue-scheduler
  minors: [{from: v0.17, to: v0.17, adapter: kueuetest}]
  <<: *kueue
  measured: sigs.k8s.io/kueue/pkg/...

- name: plugins
  minors: [{from: v1.34, to: v1.38, adapter: plugintest}]
  <<: *kubernetes
  measured: k8s.io/kubernetes/pkg/scheduler/framework/plugins/...

- name: scheduler
  minors:
    - {from: v1.34, to: v1.34, adapter: scheduler/v134}
    - {from: v1.35, to: v1.35, adapter: scheduler/v135}
    - {from: v1.36, to: v1.36, adapter: scheduler/v136}
    - {from: v1.37, to: v1.37, adapter: scheduler/v137}
    - {from: v1.38, to: v1.38, adapter: scheduler/v138}
  <<: *kubernetes

- name: workqueue
  project: client-go
  module: k8s.io/client-go
  example: v0.37.2
  minors: [{from: v0.34, to: v0.38, adapter: workqueue}]
  minorHints:
    - {file: util/workqueue/rate_limiting_queue.go, pattern: TypedRateLimitingQueueConfig, minor: v0.37}
  queue: k8s.io/client-go/util/workqueue
  unmodelled: '^parallelizer\.go:'
  buildTime: about a minute from a cold Go cache, and seconds after that
