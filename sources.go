// Package queueconform is a conformance suite for Kubernetes-style scheduling queues and scheduler plugins. Start with package
// props, or with the conform command.
//
// This package only embeds the source files that conform needs to build a target.
package queueconform

import "embed"

// Sources holds the source files of the suite and its adapters, so that an installed conform can build a target without a clone of
// this repository. The set of files may change in any release.
//
//go:embed go.mod go.sum adapters corpus/*.go corpus/kueue corpus/plugins corpus/traces fuzz gauges impl model props target trace
//go:embed internal/capability internal/check internal/contract internal/generate internal/interleave internal/observation internal/ops
//go:embed internal/report internal/run internal/session internal/shrink internal/usertext internal/worker
var Sources embed.FS
