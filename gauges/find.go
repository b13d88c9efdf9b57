package gauges

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
)

// Find returns the metric that is registered under a name. Use it when the queue's package does not export the metric.
// The registry must be a *prometheus.Registry, as controller-runtime's metrics.Registry and legacyregistry.Registerer() are.
func Find(registry prometheus.Registerer, name string) (prometheus.Collector, error) {
	all, ok := registry.(prometheus.Collector)
	if !ok {
		return nil, fmt.Errorf("a %T cannot list its metrics; give the *prometheus.Registry", registry)
	}
	var wanted duplicate
	for desc := range sentBy(all.Describe) {
		if strings.Contains(desc.String(), "fqName: "+strconv.Quote(name)) {
			wanted.desc = desc
		}
	}
	if wanted.desc == nil {
		return nil, fmt.Errorf("no metric is registered as %s", name)
	}
	// A registry has no lookup method. But registering a duplicate fails with an error that holds the existing collector.
	var taken prometheus.AlreadyRegisteredError
	if !errors.As(registry.Register(wanted), &taken) {
		return nil, fmt.Errorf("%s is registered together with other metrics; read the collector that holds them", name)
	}
	return taken.ExistingCollector, nil
}

// duplicate is a collector that has the same descriptor as a registered metric.
type duplicate struct{ desc *prometheus.Desc }

func (d duplicate) Describe(descs chan<- *prometheus.Desc) { descs <- d.desc }
func (duplicate) Collect(chan<- prometheus.Metric)         {}
