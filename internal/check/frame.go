package check

// Frame is the model and the target side by side, after a step or after several that ran at once.
// It is part of the JSON report.
type Frame struct {
	// Omitted counts the steps just before these that have no frame, since a long trace keeps only some.
	Omitted int      `json:"omitted,omitempty"`
	Steps   []string `json:"steps"`
	// Turns tell how steps that ran at once interleaved.
	Turns []string `json:"turns,omitempty"`
	// Drain marks the steps that end every trace.
	Drain  bool    `json:"drain,omitempty"`
	Pods   []Value `json:"pods"`
	Gauges []Value `json:"gauges"`
	// Broke holds the id of each rule that fired here.
	Broke []string `json:"broke,omitempty"`
}

// Value is the place of a pod, or the reading of a gauge.
type Value struct {
	Name  string `json:"name"`
	Model string `json:"model"`
	// Real is empty where the target does not tell.
	Real  string `json:"real"`
	Wrong bool   `json:"wrong,omitempty"`
}
