package run_test

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

// altered wraps impl, and lets a test change the pods that go in and the answers that come out.
type altered struct {
	faulty.Correct
	add     func(*v1.Pod)
	attempt func(*target.Attempt)
	list    func([]target.Member)
	pending func([]target.Reading)
}

func (q altered) target() target.Target {
	return faulty.Wrap(func(sound faulty.Correct) target.Queue {
		q.Correct = sound
		return q
	})
}

func alter[T any](change func(T), value T) T {
	if change != nil {
		change(value)
	}
	return value
}

func (q altered) Add(pod *v1.Pod) error     { return q.Correct.Add(alter(q.add, pod)) }
func (q altered) List() []target.Member     { return alter(q.list, q.Correct.List()) }
func (q altered) Pending() []target.Reading { return alter(q.pending, q.Correct.Pending()) }

func (q altered) Pop() (*target.Attempt, error) {
	attempt, err := q.Correct.Pop()
	if attempt == nil {
		return nil, err
	}
	return alter(q.attempt, attempt), err
}

func TestABugInTheAdapterOrTheSuiteIsNotAFinding(t *testing.T) {
	badCompare := impl.Target()
	badCompare.Traits.Compare = func(_, _ model.Rank) int { panic("no order") }
	for want, tgt := range map[string]target.Target{
		"Reading for gone, which is not a pool":      altered{pending: func(r []target.Reading) { r[0].Pool = 0 }}.target(),
		"Reading for in-flight, which is not a pool": altered{pending: func(r []target.Reading) { r[0].Pool = trace.InFlight }}.target(),
		"Reading for place(99)":                      altered{pending: func(r []target.Reading) { r[0].Pool = 99 }}.target(),
		`gives "a" the place gone`:                   altered{list: func(m []target.Member) { m[0].Place = 0 }}.target(),
		"without its Pod or its Fail":                altered{attempt: func(a *target.Attempt) { a.Fail = nil }}.target(),
		"Members and no End":                         altered{attempt: func(a *target.Attempt) { a.Members = []*target.Attempt{a} }}.target(),
		"ended a call with":                          altered{add: func(*v1.Pod) { runtime.Goexit() }}.target(),
		"t.Fatal, t.Skip":                            altered{attempt: func(*target.Attempt) { runtime.Goexit() }}.target(),
		"not in the queue: panic: no order":          badCompare,
	} {
		result, err := open(t, tgt).Run(t, parse(t, "add a; add b; pop"), run.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || len(result.Violations) > 0 {
			t.Errorf("got %q and the error %v, want the error %q", ids(result), err, want)
		}
	}
}

// The adapter fails the test that runs it, so this test runs itself again in a child process.
func TestAnAdapterThatFailsOrSkipsTheTestHasNoVerdict(t *testing.T) {
	const variable = "ADAPTER_CALLS"
	calls := map[string]func(...any){"t.Error": t.Error, "t.Fatal": t.Fatal, "t.Skip": t.Skip}
	if call := calls[os.Getenv(variable)]; call != nil {
		tgt := altered{add: func(*v1.Pod) { call("the adapter's words") }}.target()
		_, err := open(t, tgt).Run(t, parse(t, "add a"), run.Options{})
		t.Log("no verdict: ", err)
		return
	}
	for name := range calls {
		cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), variable+"="+name)
		output, _ := cmd.CombinedOutput()
		if _, verdict, _ := strings.Cut(string(output), "no verdict: "); !strings.Contains(verdict, name) || !strings.Contains(string(output), "the adapter's words") {
			t.Errorf("%s gave:\n%s", name, output)
		}
	}
}

func TestTimeSpentInTheSuiteIsNotAHang(t *testing.T) {
	const timeout = 500 * time.Millisecond
	release := make(chan struct{})
	time.AfterFunc(3*timeout, func() { close(release) })
	tgt := impl.Target()
	tgt.Traits.Compare = func(a, b model.Rank) int {
		<-release
		return int(a.Stamp - b.Stamp)
	}
	if got := ids(runText(t, tgt, "add a; add b; pop", run.Options{HangTimeout: timeout})); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestAQueueMayNotChangeAPod(t *testing.T) {
	for name, change := range map[string]func(*v1.Pod){
		"a field":        func(pod *v1.Pod) { pod.Status.Message = "queued" },
		"a map":          func(pod *v1.Pod) { pod.Labels["queued"] = "true" },
		"behind a field": func(pod *v1.Pod) { *pod.Spec.Priority++ },
	} {
		if got := ids(runText(t, altered{add: change}.target(), "add a hold", run.Options{})); got != "object/unchanged:changed" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// leaky counts pods in flight as active, and keeps counting a pod that is deleted while in flight.
type leaky struct {
	faulty.Correct
	inFlight map[string]bool
	leaked   *float64
}

func (q leaky) Delete(pod *v1.Pod) error {
	if q.inFlight[pod.Name] {
		*q.leaked++
		delete(q.inFlight, pod.Name)
	}
	return q.Correct.Delete(pod)
}

func (q leaky) Pop() (*target.Attempt, error) {
	attempt, err := q.Correct.Pop()
	if attempt != nil {
		q.inFlight[attempt.Pod.Name] = true
	}
	return attempt, err
}

func (q leaky) Pending() []target.Reading {
	readings := q.Correct.Pending()
	readings[0].Value += float64(len(q.inFlight)) + *q.leaked
	return readings
}

func TestAGaugeThatMayCountPodsInFlightMustBeExactOnceNoneAre(t *testing.T) {
	tgt := faulty.Wrap(func(q faulty.Correct) target.Queue { return leaky{q, map[string]bool{}, new(float64)} })
	tgt.Traits.ActiveCountsInFlight = true
	for _, text := range []string{"add a; pop; delete a; done a", "add a; pop; delete a"} {
		if got := ids(runText(t, tgt, text, run.Options{})); got != "gauge/pending:active-high" {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestAnExpectAfterCloseIsInconclusive(t *testing.T) {
	result := runText(t, impl.Target(), "add a; close; add b; expect pending.active=77", run.Options{})
	if !strings.Contains(result.Tally.Unchecked, "after close") || !slices.Equal(result.Idle, []int{2, 3}) {
		t.Errorf("got the inconclusive reason %q, and the idle steps %v", result.Tally.Unchecked, result.Idle)
	}
}

func TestALongReplayKeepsAWindowOfFrames(t *testing.T) {
	for _, pods := range []int{1, 300} {
		text := ""
		for i := range pods {
			text += "add p" + strconv.Itoa(i) + ";"
		}
		idle := strings.Repeat("event quota;", 300)
		result := runText(t, faulty.Target(faulty.Gauge), text+idle+"add z hold; delete z;"+idle, run.Options{Detail: true})
		steps, values, broke := 0, 0, -1
		for _, frame := range result.Frames {
			steps, values = steps+frame.Omitted+len(frame.Steps), values+len(frame.Pods)
			if len(frame.Broke) > 0 {
				broke = steps
			}
		}
		if steps != result.Tally.Steps || broke != pods+302 || len(result.Frames) > 400 || values > 20_000 {
			t.Errorf("%d pods: %d frames with %d values cover %d steps, and break at %d", pods, len(result.Frames), values, steps, broke)
		}
	}
}
