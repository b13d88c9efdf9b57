//go:build real && controlplane

package test_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// controlPlane starts etcd, kube-apiserver and kube-scheduler from PATH on loopback, and returns a kubeconfig for them.
func controlPlane(t *testing.T) (kubeconfig string) {
	kubeconfig = apiServer(t)
	// Shorten the unschedulable timeout from five minutes to one. The scheduler takes its lease once its informers have synced.
	start(t, filepath.Dir(kubeconfig), "kube-scheduler", "--kubeconfig="+kubeconfig, "--secure-port=0", "--pod-max-in-unschedulable-pods-duration=1m")
	await(t, kubeconfig, "--namespace=kube-system", "lease/kube-scheduler")
	return kubeconfig
}

// apiServer starts only etcd and kube-apiserver, and passes the given flags to kube-apiserver.
func apiServer(t *testing.T, flags ...string) (kubeconfig string) {
	dir, token := t.TempDir(), rand.Text()
	file := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	keyFile := file("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	clients, peers, port := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t), freePort(t)
	kubeconfig = file("kubeconfig", fmt.Sprintf(`
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%s", certificate-authority: apiserver.crt}}]
users: [{name: test, user: {token: %s}}]
contexts: [{name: test, context: {cluster: test, user: test}}]
current-context: test
`, port, token))

	start(t, dir, "etcd", "--unsafe-no-fsync", "--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers)
	start(t, dir, "kube-apiserver", append(flags, "--etcd-servers="+clients, "--cert-dir="+dir,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+port, "--endpoint-reconciler-type=none",
		"--token-auth-file="+file("tokens.csv", token+",test,1,system:masters\n"),
		"--service-account-issuer=test", "--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile,
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,DefaultTolerationSeconds")...)
	await(t, kubeconfig, "namespace/default", "namespace/kube-public")
	return kubeconfig
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// start runs a program until the test ends. If the test fails, it logs the end of the program's output.
func start(t *testing.T, dir, name string, args ...string) {
	var output strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("%s: ...%s", name, output.String()[max(output.Len()-600, 0):])
		}
	})
}

func kubectl(t *testing.T, kubeconfig string, args ...string) ([]byte, error) {
	return exec.CommandContext(t.Context(), "kubectl", append([]string{"--kubeconfig", kubeconfig}, args...)...).CombinedOutput()
}

// await waits until some objects exist.
func await(t *testing.T, kubeconfig string, objects ...string) {
	for end := time.Now().Add(3 * time.Minute); ; time.Sleep(time.Second) {
		output, err := kubectl(t, kubeconfig, append([]string{"get"}, objects...)...)
		if err == nil {
			return
		}
		if time.Now().After(end) {
			t.Fatalf("%v\n%s", err, output)
		}
	}
}
