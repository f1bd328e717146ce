package tagger

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExportThenImport(t *testing.T) {
	sentences := testdata("entities.txt")
	for _, noScheme := range []bool{false, true} {
		m := train(sentences[:30], Options{Templates: string(must(os.ReadFile("../testdata/entities.template"))), NoScheme: noScheme})
		var text bytes.Buffer
		if err := m.Export(&text); err != nil {
			t.Fatal(err)
		}
		imported := must(Read(&text))
		for _, copied := range []*Tagger{imported, must(Read(bytes.NewReader(bytesOf(imported))))} {
			for _, s := range sentences {
				got, want := must(copied.Label(&s, Query{NBest: 1})).Readings[0], must(m.Label(&s, Query{NBest: 1})).Readings[0]
				equal(t, "labels", got.Labels, want.Labels)
				near(t, "probability", got.Probability, want.Probability, 1e-4)
			}
		}
	}
}

// CRF++ gives both lines one attribute, so its weights count twice.
func TestARepeatedTransitionLine(t *testing.T) {
	sentences := slash("a/X b/Y a/X", "b/Y b/Y")
	once := train(sentences, Options{Templates: wordAndMoves, Weights: WeightsAll})
	twice := train(sentences, Options{Templates: wordAndMoves + "B\n", Weights: WeightsAll})
	equal(t, "weights", twice.Info().Weights, once.Info().Weights)
	var text bytes.Buffer
	must(0, twice.Export(&text))
	want := must(twice.Label(&sentences[0], Query{NBest: 1})).Readings[0]
	near(t, "probability", must(must(Read(&text)).Label(&sentences[0], Query{NBest: 1})).Readings[0].Probability, want.Probability, 1e-6)
}

func TestExportRefusals(t *testing.T) {
	for name, want := range map[string]string{"hmm1": "only a CRF", "crf": "does not understand", "attributes": "no place", "functions": "no place"} {
		wantError(t, trained(name).Export(io.Discard), want)
	}
}

func TestImportInAnotherEncoding(t *testing.T) {
	const gbk = "version: 100\ncost-factor: 1\nmaxid: 2\nxsize: 1\n\nA\nB\n\nU0:%x[0,0]\n\n0 U0:\xb2\xe8\n\n0\n1\n"
	path := filepath.Join(t.TempDir(), "model.txt")
	if err := os.WriteFile(path, []byte(gbk), 0o600); err != nil {
		t.Fatal(err)
	}
	wantError(t, errorOf(Open(path)), path+":11", "save the file as UTF-8")
	wantError(t, errorOf(Read(strings.NewReader(strings.Replace(gbk, "U0:%", "U\xb2\xe8:%", 1)))), "model:9", "UTF-8")
	equal(t, "label", tagged(must(Read(strings.NewReader(strings.Replace(gbk, "\xb2\xe8", "茶", 1)))), "茶"), "B")
}
