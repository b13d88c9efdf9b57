# client-go's rate-limiting work queue.
project: client-go
module: k8s.io/client-go
example: v0.37.2
minors:
  - {from: v0.34, to: v0.38}
takesPath: true
minorMarks:
  - {file: util/workqueue/rate_limiting_queue.go, pattern: TypedRateLimitingQueueConfig, minor: v0.37}
queue: k8s.io/client-go/util/workqueue
unmodelled: '^parallelizer\.go:'
buildTime: about a minute from a cold Go cache, and seconds after that
advice: To check your own queue, make newQueue in conform_adapter_test.go return it.
