package report_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/queueconform/queueconform/internal/report"
)

func TestReadAcceptsUTF16AndAByteOrderMark(t *testing.T) {
	want := []report.Report{shard(0, 2)}
	text, err := report.JSON(want)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		path := filepath.Join(t.TempDir(), "saved.json")
		data, err := e.NewEncoder().Bytes(text)
		if err != nil || os.WriteFile(path, data, 0o644) != nil {
			t.Fatal("cannot write ", path)
		}
		got, err := report.Read(path)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", e, err, diff)
		}
	}
}

func TestAMergeIgnoresTheOutputOfAnEarlierMerge(t *testing.T) {
	t.Chdir(t.TempDir())
	save := func(dir string, reports ...report.Report) {
		if err := report.Save(dir, reports); err != nil {
			t.Fatal(err)
		}
	}
	// The output folder already holds a report of another target, which the merge must keep.
	other := shard(0, 1)
	other.Target = "u"
	save("out", other)
	save("0", shard(0, 2))
	save("1", shard(1, 2))
	for range 2 {
		shards, err := report.ReadShards([]string{"."}, "out")
		if err != nil {
			t.Fatal(err)
		}
		merged, err := report.Merge(shards)
		if err != nil || len(merged) != 2 || merged[0].Traces != 20 || merged[1].Traces != 10 {
			t.Fatal(merged, err)
		}
		save("out", merged...)
	}
}
