package apiserver

import (
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

var nodes = v1.SchemeGroupVersion.WithResource("nodes")

// watchPods opens a watch of all pods, for the system under test or for a plugin.
func watchPods(s *Server, ofPlugin bool, version string) watch.Interface {
	return s.open(&Watch{resource: Pods, ofPlugin: ofPlugin, selects: func(Object) bool { return true }}, version)
}

func createPods(t *testing.T, s *Server, names ...string) {
	t.Helper()
	for _, name := range names {
		ok(t, s.Create(Pods, simplePod(name)))
	}
}

// wantEvents takes the events that a watch has received, and compares the names of their objects.
func wantEvents(t *testing.T, w watch.Interface, want string) {
	t.Helper()
	var names []string
	for len(w.ResultChan()) > 0 {
		names = append(names, (<-w.ResultChan()).Object.(Object).GetName())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("want events for %q, got %q", want, got)
	}
}

// wantNext calls Next until it returns nil. Each write is described by its object's name and its watches, as in "a:plugin:system".
func wantNext(t *testing.T, s *Server, want string) {
	t.Helper()
	var writes []string
	for write, watches := s.Next(); write != nil; write, watches = s.Next() {
		text := write.Subject().GetName()
		for _, w := range watches {
			text += map[bool]string{true: ":plugin", false: ":system"}[w.ofPlugin]
		}
		writes = append(writes, text)
	}
	if got := strings.Join(writes, " "); got != want {
		t.Errorf("want Next to return %q, got %q", want, got)
	}
}

// stepwiseServer has two watches of pods: the system's, which is the older, and a plugin's.
func stepwiseServer() *Server {
	s := New(Options{Stepwise: true})
	watchPods(s, false, "")
	watchPods(s, true, "")
	return s
}

func TestNextReturnsWritesInOrderWithPluginWatchesFirst(t *testing.T) {
	s := stepwiseServer()
	createPods(t, s, "a")
	s.Announce(&Write{After: simplePod("announced")})
	createPods(t, s, "b")
	wantNext(t, s, "a:plugin:system announced b:plugin:system")
	if pending := s.Pending(); len(pending) > 0 {
		t.Errorf("%d writes are still pending", len(pending))
	}
}

func TestHoldDelaysOneResourceForTheSystemOnly(t *testing.T) {
	s := stepwiseServer()
	if !s.Hold(Pods) || s.Hold(Pods) || !s.Holding() {
		t.Error("want only the first Hold to return true, and the server to be holding")
	}
	createPods(t, s, "a")
	ok(t, s.Create(nodes, &v1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}}))
	createPods(t, s, "b")
	wantNext(t, s, "a:plugin n1 b:plugin")
	if s.Release(); s.Holding() {
		t.Error("still holding after Release")
	}
	wantNext(t, s, "a:system b:system")
}

func TestHoldPluginsDelaysWritesForPluginsOnly(t *testing.T) {
	s := stepwiseServer()
	if !s.HoldPlugins() || s.HoldPlugins() || !s.Holding() {
		t.Error("want only the first HoldPlugins to return true, and the server to be holding")
	}
	createPods(t, s, "a")
	s.Announce(&Write{After: simplePod("announced")})
	wantNext(t, s, "a:system announced")
	s.Release()
	wantNext(t, s, "a:plugin")
}

func TestShowHeldSendsOneWriteAtATime(t *testing.T) {
	s := New(Options{})
	w := watchPods(s, false, "")
	createPods(t, s, "a")
	s.Hold(Pods)
	createPods(t, s, "b", "c")
	wantEvents(t, w, "a")
	for _, want := range []string{"b", "c", ""} {
		if shown := s.ShowHeld(); shown != (want != "") {
			t.Errorf("ShowHeld returned %t when %q was due", shown, want)
		}
		wantEvents(t, w, want)
	}
}

func TestDropPendingDropsTheHeldEventsButKeepsTheObjects(t *testing.T) {
	s := New(Options{})
	w := watchPods(s, false, "")
	s.Hold(Pods)
	s.HoldPlugins()
	createPods(t, s, "a")
	if s.DropPending(); s.Holding() || s.ShowHeld() {
		t.Error("a hold or a pending write is left")
	}
	createPods(t, s, "b")
	wantEvents(t, w, "b")
	if s.Find(Pods, "", "a") == nil {
		t.Error("pod a is gone")
	}
}

func TestAWatchSeesOnlyTheWritesAfterItsVersion(t *testing.T) {
	s := New(Options{})
	s.Hold(Pods)
	createPods(t, s, "a")
	_, version := s.List(Pods, "")
	createPods(t, s, "b")
	fromList, fromNow := watchPods(s, false, version), watchPods(s, false, "")
	createPods(t, s, "c")
	for range s.Pending() {
		s.ShowHeld()
	}
	wantEvents(t, fromList, "b c")
	wantEvents(t, fromNow, "a b c")
}

func TestTakeNewPluginWatchReportsEachPluginWatchOnce(t *testing.T) {
	s := New(Options{})
	if watchPods(s, false, ""); s.TakeNewPluginWatch() {
		t.Error("the system's watch was reported")
	}
	if watchPods(s, true, ""); !s.TakeNewPluginWatch() || s.TakeNewPluginWatch() {
		t.Error("want the plugin's watch reported by the first call only")
	}
}
