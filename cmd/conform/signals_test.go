//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var moments = flag.Int("moments", 8, "how many runs TestASignalIsNeverAFinding interrupts")

func TestASignalIsNeverAFinding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for i := range *moments {
		signal, times := []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}[i%3], 1+i/3%2
		if signal == syscall.SIGHUP && ossignal.Ignored(signal) {
			continue // SIGHUP is ignored under nohup, and conform inherits that.
		}
		// Squaring makes short delays more likely, so that many signals arrive while workers start and the corpus runs.
		share := random.Float64()
		delay, gap := time.Duration(share*share*float64(time.Second)), time.Duration(random.IntN(20))*time.Millisecond
		t.Run(fmt.Sprintf("%s %d times after %s", signal, times, delay.Round(time.Millisecond)), func(t *testing.T) {
			out := filepath.Join(t.TempDir(), "out")
			var printed strings.Builder
			cmd := exec.CommandContext(t.Context(), "conform", "run", "--time=10m", "--jobs=2", fmt.Sprint("--seed=", i), "--out", out)
			cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &printed, &printed, &syscall.SysProcAttr{Setpgid: true}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			awaitFolder(t, out)
			time.Sleep(delay)
			for range times {
				_ = syscall.Kill(-cmd.Process.Pid, signal) // The process may have exited before the second signal.
				time.Sleep(gap)
			}
			err := cmd.Wait()
			saved, _ := os.ReadFile(filepath.Join(out, "report.json"))
			if cmd.ProcessState.ExitCode() != noVerdict || !strings.Contains(printed.String(), "INCONCLUSIVE (interrupted)") ||
				!strings.Contains(string(saved), `"findings":[]`) {
				t.Errorf("%v; it printed:\n%s\nand saved %.300s", err, &printed, saved)
			}
		})
	}
}

// awaitFolder waits until conform has created its output folder. A signal before that could arrive before conform handles signals.
func awaitFolder(t *testing.T, dir string) {
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		if _, err := os.Stat(dir); err == nil {
			return
		}
	}
	t.Fatal("conform did not start")
}
