//go:build !runtime20

package conformance

func priorityOption(priority int) *int { return &priority }
