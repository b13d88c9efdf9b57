package gauges

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
)

// Find returns the metric that is registered under a name, for one that its package does not export.
// The registry must be a *prometheus.Registry, as controller-runtime's is.
func Find(registry prometheus.Registerer, name string) (prometheus.Collector, error) {
	all, ok := registry.(prometheus.Collector)
	if !ok {
		return nil, fmt.Errorf("a %T cannot list its metrics; give the *prometheus.Registry", registry)
	}
	var wanted double
	for desc := range drain(all.Describe) {
		if strings.Contains(desc.String(), "fqName: "+strconv.Quote(name)) {
			wanted.desc = desc
		}
	}
	if wanted.desc == nil {
		return nil, fmt.Errorf("no metric is registered as %s", name)
	}
	// A registry gives a metric away only to whoever tries to register its double.
	var taken prometheus.AlreadyRegisteredError
	if !errors.As(registry.Register(wanted), &taken) {
		return nil, fmt.Errorf("%s is registered together with other metrics; read the collector that holds them", name)
	}
	return taken.ExistingCollector, nil
}

// double describes itself as another metric does.
type double struct{ desc *prometheus.Desc }

func (d double) Describe(descs chan<- *prometheus.Desc) { descs <- d.desc }
func (double) Collect(chan<- prometheus.Metric)         {}
