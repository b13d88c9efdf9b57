module github.com/queueconform/queueconform

go 1.25

// These adapters build only inside the module that conform generates for them.
ignore (
	./adapters/kube
	./adapters/kueue
	./adapters/scheduler
)

require (
	github.com/agnivade/levenshtein v1.2.1
	github.com/google/go-cmp v0.7.0
	github.com/google/renameio/v2 v2.0.0
	github.com/prometheus/client_golang v1.22.0
	github.com/rogpeppe/go-internal v1.13.1
	github.com/spf13/pflag v1.0.6
	golang.org/x/text v0.23.0
	k8s.io/api v0.33.0
	k8s.io/apimachinery v0.33.0
	pgregory.net/rapid v1.3.0
)
