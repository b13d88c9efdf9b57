// Package contract holds what the models share with the code that runs and checks traces, and that no adapter needs: how the fake
// plugins answer, the orders in which concurrent steps are tried, and the conditions that a report's coverage counts.
package contract

import "time"

// RecordingDelay is how late a queue may update its gauge of in-flight events.
const RecordingDelay = 2 * time.Second
