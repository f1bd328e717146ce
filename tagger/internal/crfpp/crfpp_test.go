package crfpp

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = `version: 100
cost-factor: 1
maxid: 8
xsize: 1

N
V

U0:%x[0,0]
B

0 B
4 U0:run
6 U0:书

0.5
-1
0
2.25
-0.125
3
0.0000001
-7
`

func sampleModel() *Model {
	return &Model{
		Labels: []string{"N", "V"}, Templates: []string{"U0:%x[0,0]", "B"}, Columns: 1,
		Attributes: []Attribute{
			{"B", []float32{0.5, -1, 0, 2.25}}, {"U0:run", []float32{-0.125, 3}}, {"U0:书", []float32{1e-7, -7}},
		},
	}
}

func read(text string) (*Model, error) { return Read(strings.NewReader(text), "m.txt") }

func write(m *Model) (string, error) {
	var out strings.Builder
	err := Write(&out, m.Labels, m.Templates, m.Columns, slices.Values(m.Attributes))
	return out.String(), err
}

func TestReadAsSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"plain":            sample,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":           utf16,
		"trailing blanks":  strings.ReplaceAll(sample, "\n", " \t\n"),
		"more blank lines": strings.ReplaceAll(sample, "\n\n", "\n\n\n") + "\n",
		"no final newline": strings.TrimSpace(sample),
	} {
		if !Is([]byte(text[:33])) {
			t.Errorf("%s: not recognised", name)
		}
		if m, err := read(text); err != nil || !reflect.DeepEqual(m, sampleModel()) {
			t.Errorf("%s: got %v, %v", name, m, err)
		}
	}
	for _, other := range []string{"", "d", "U0:%x[0,0]\n", `{"version": 100}`} {
		if Is([]byte(other)) {
			t.Errorf("%q is taken for a model", other)
		}
	}
}

func TestCostFactorScalesWeights(t *testing.T) {
	m, err := read(strings.Replace(sample, "factor: 1", "factor: 2", 1))
	if err != nil || !slices.Equal(m.Attributes[1].Weights, []float32{-0.25, 6}) {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestBinaryModelGetsAdvice(t *testing.T) {
	binary := binaryStart + "\x00\x00\x00\x00\x00\x00\xf0\x3f"
	if _, err := read(binary); !Is([]byte(binary)) || err == nil || !strings.Contains(err.Error(), "crf_learn -t") {
		t.Errorf("got %v", err)
	}
}

func TestDamageNamesTheLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"version: 100", "version: 200", "m.txt:1:"},
		{"factor: 1", "factor: NaN", "m.txt:2:"},
		{"maxid: 8", "maxid: -8", "m.txt:3:"},
		{"maxid: 8", "maxid: 2000000000", "m.txt:15:"},
		{"xsize", "size", "m.txt:4:"},
		{"xsize: 1\n", "", "m.txt:4:"},
		{"V\n", "N\n", "m.txt:7:"},
		{"U0:%x", "X0:%x", "m.txt:9:"},
		{"4 U0:run", "U0:run", "m.txt:13:"},
		{"4 U0:run", "3 U0:run", "m.txt:13:"},
		{"4 U0:run\n", "", "m.txt:13:"},
		{"书", "run", "m.txt:14:"},
		{"书", "\xca\xe9", "m.txt:14:"},
		{"2.25", "2,25", "m.txt:19:"},
		{"2.25", "1e60", "m.txt:19:"},
		{"-7\n", "-7\n1\n", "m.txt:24:"},
	} {
		if _, err := read(strings.Replace(sample, c.old, c.new, 1)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q for %q: got %v, want %s", c.new, c.old, err, c.want)
		}
	}
	for n := range len(sample) - 1 {
		if _, err := read(sample[:n]); err == nil || !strings.HasPrefix(err.Error(), "m.txt") {
			t.Errorf("cut at byte %d: got %v", n, err)
		}
	}
}

func TestWrite(t *testing.T) {
	m := sampleModel()
	slices.Reverse(m.Templates)
	if text, err := write(m); err != nil || text != sample {
		t.Errorf("got %v and\n%s", err, text)
	}
	slices.Reverse(m.Attributes)
	text, _ := write(m)
	if got, err := read(text); err != nil || !reflect.DeepEqual(got, sampleModel()) {
		t.Errorf("attributes out of order come back as %v, %v", got, err)
	}
}

func TestWriteRefuses(t *testing.T) {
	for want, spoil := range map[string]func(m *Model){
		"an input column":       func(m *Model) { m.Columns = 0 },
		"no weights":            func(m *Model) { m.Attributes = nil },
		`label "N" comes twice`: func(m *Model) { m.Labels[1] = "N" },
		"has 0 bytes":           func(m *Model) { m.Labels[1] = "" },
		`template "#" starts`:   func(m *Model) { m.Templates[0] = "#" },
		`attribute "w" starts`:  func(m *Model) { m.Attributes[1].Name = "w" },
		"holds a space":         func(m *Model) { m.Attributes[1].Name = "U0:New York" },
		"has 9000 bytes":        func(m *Model) { m.Attributes[1].Name = strings.Repeat("U", 9000) },
		"not UTF-8":             func(m *Model) { m.Attributes[1].Name = "U\xff" },
		`"U0:书" comes twice`:    func(m *Model) { m.Attributes[1].Name = "U0:书" },
		"2 weights, not 4":      func(m *Model) { m.Attributes[1].Name = "B1" },
		"not finite":            func(m *Model) { m.Attributes[0].Weights[0] = float32(math.Inf(-1)) },
	} {
		m := sampleModel()
		spoil(m)
		if text, err := write(m); text != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %d bytes and %v, want an error with %q", len(text), err, want)
		}
	}
}

func TestModelFromCRFPP(t *testing.T) {
	root := os.Getenv("SEQTAG_DATA")
	if root == "" {
		t.Skip("SEQTAG_DATA is not set")
	}
	data, err := os.ReadFile(filepath.Join(root, "reference", "crfpp", "model.txt"))
	if err != nil {
		t.Fatal(err)
	}
	m, err := read(string(data))
	if err != nil {
		t.Fatal(err)
	}
	text, err := write(m)
	if err != nil {
		t.Fatal(err)
	}
	if head := data[:bytes.LastIndex(data, []byte("\n\n"))]; !strings.HasPrefix(text, string(head)) {
		t.Error("the sections before the weights differ from CRF++'s")
	}
	if again, err := read(text); err != nil || !reflect.DeepEqual(again, m) {
		t.Errorf("the model changed in a round trip, with error %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add(binaryStart)
	f.Add("maxid: 1\nxsize: 1\n\nA\n\nB\n\n0 B\n\n1e-3")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := read(text)
		if err != nil {
			return
		}
		written, err := write(m)
		if err != nil { // Read takes names that CRF++ would cut
			return
		}
		again, err := read(written)
		if err != nil || !reflect.DeepEqual(again.Attributes, m.Attributes) || !slices.Equal(again.Labels, m.Labels) {
			t.Errorf("%v came back as %v, %v", m, again, err)
		}
	})
}
