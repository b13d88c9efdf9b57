// Package contract holds the parts of the queue contract that the models and the engine
// must agree on, and that no adapter needs: how the fake plugins answer, the orders in
// which concurrent steps are tried, and the conditions that a run's coverage counts.
package contract

import "time"

// RecordingDelay is how long the gauge of in-flight events may lag.
const RecordingDelay = 2 * time.Second
