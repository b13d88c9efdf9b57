package driver

import (
	"slices"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// observation is what the target shows once it has come to rest.
type observation struct {
	// members includes the pods in flight: as the target lists them or, if it does not, as the trace left them.
	members  []target.Member
	nominees []nominee
	pending  []target.Reading
	rejected [trace.QuotaPlugin + 1]float64
}

type nominee struct{ pod, node string }

func (r *run) observe() (o observation) {
	if q, ok := r.queue.(target.Lister); ok {
		o.members = slices.Clip(q.List())
		for _, name := range r.inFlight() {
			o.members = append(o.members, target.Member{Name: name, Place: trace.InFlight})
		}
	}
	if q, ok := r.queue.(target.NomineeLister); ok {
		// A cleared nomination must not be filed under the empty name.
		for _, node := range append(slices.Clip(r.config.Nodes), "") {
			for _, pod := range q.Nominees(node) {
				o.nominees = append(o.nominees, nominee{pod, node})
			}
		}
	}
	if q, ok := r.queue.(target.PendingGauge); ok {
		o.pending = q.Pending()
	}
	if q, ok := r.queue.(target.PluginGauge); ok {
		for plugin := range trace.Cast.All() {
			o.rejected[plugin] = q.Rejected(plugin.String())
		}
	}
	return o
}

func (r *run) inFlight() (names []string) {
	if q, ok := r.queue.(target.InFlightLister); ok {
		return q.InFlight()
	}
	for _, a := range r.attempts {
		names = append(names, a.pod.Name)
	}
	return names
}

// sighting is every listing of one name.
type sighting struct {
	// Member is the last listing outside flight.
	target.Member
	listed, inFlight int
}

func (o *observation) sighting(name string) (s sighting) {
	for i := range o.members {
		switch member := &o.members[i]; {
		case member.Name != name:
		case member.Place == trace.InFlight:
			s.inFlight++
		default:
			s.Member = *member
			s.listed++
		}
	}
	return s
}

// place prefers a pool, since an attempt may be that of a deleted pod of the same name.
func (o *observation) place(name string) trace.Place {
	s := o.sighting(name)
	if s.listed == 0 && s.inFlight > 0 {
		return trace.InFlight
	}
	return s.Place
}

// places returns every place in which a name is listed.
func (o *observation) places(name string) (places []string) {
	for _, member := range o.members {
		if member.Name == name {
			places = append(places, member.Place.String())
		}
	}
	if len(places) == 0 {
		return []string{trace.Gone.String()}
	}
	slices.Sort(places)
	return places
}

// nodes returns the nodes that a pod is nominated to.
func (o *observation) nodes(pod string) (nodes []string) {
	for _, n := range o.nominees {
		if n.pod == pod {
			nodes = append(nodes, n.node)
		}
	}
	return nodes
}
