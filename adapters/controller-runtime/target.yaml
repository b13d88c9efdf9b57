# controller-runtime's priority queue.
project: controller-runtime
module: sigs.k8s.io/controller-runtime
example: v0.25.3
minors:
  - {from: v0.20, to: v0.21, tags: [runtime20]}
  - {from: v0.22, to: v0.22, tags: [runtime22]}
  - {from: v0.23, to: v0.25}
takesPath: true
minorMarks:
  - {file: pkg/controller/priorityqueue/priorityqueue.go, pattern: FIFO, minor: v0.25}
  - {file: pkg/controller/priorityqueue/priorityqueue.go, pattern: '\tPriority +\*int', minor: v0.22}
  - {file: pkg/controller/priorityqueue/priorityqueue.go, pattern: '\tPriority +int', minor: v0.21}
queue: sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue
buildTime: about two minutes from a cold Go cache, and seconds after that
advice: To check your own queue, make newQueue in conform_adapter_test.go return it, and delete conform_list_test.go.
