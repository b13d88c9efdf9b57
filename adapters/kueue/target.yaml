# Kueue's queue Manager, behind its controllers.
project: Kueue
module: sigs.k8s.io/kueue
example: v0.17.8
minors:
  - {from: v0.17, to: v0.17}
queue: sigs.k8s.io/kueue/pkg/cache/queue
callers: [sigs.k8s.io/kueue/pkg]
buildTime: about three minutes from a cold Go cache, and seconds after that
