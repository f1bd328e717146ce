package tagger

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
	"github.com/seqtag/seqtag/tagger/hub"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

func checked[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func importedPlaces(t *testing.T, place string) *Tagger {
	return checked(Import(encodertest.Lookup(t, []string{"O", "B-LOC"}, place+"/B-LOC", "in"), ImportOptions{}))(t)
}

func fileOf(t *testing.T, m *Tagger) []byte {
	var file bytes.Buffer
	checked(m.WriteTo(&file))(t)
	return file.Bytes()
}

func TestAModelWithAnEncoderOutlivesWhatBefallsItsFile(t *testing.T) {
	oslo, rome := importedPlaces(t, "Oslo"), importedPlaces(t, "Rome")
	for name, c := range map[string]struct {
		befall func(path string) error
		harms  bool
	}{
		"removed":         {befall: os.Remove},
		"replaced":        {befall: rome.Save},
		"written as is":   {befall: func(path string) error { return os.WriteFile(path, fileOf(t, oslo), 0o666) }},
		"written over":    {func(path string) error { return os.WriteFile(path, fileOf(t, rome), 0o666) }, true},
		"cut to no bytes": {func(path string) error { return os.Truncate(path, 0) }, true},
	} {
		path := filepath.Join(t.TempDir(), "places.model")
		if err := os.WriteFile(path, fileOf(t, oslo), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)); err != nil {
			t.Fatal(err)
		}
		m := checked(Open(path))(t)
		if err := c.befall(path); err != nil {
			t.Fatal(err)
		}
		runtime.GC()
		tokens, err := m.Tag("in Oslo")
		var saved bytes.Buffer
		_, saving := m.WriteTo(&saved)
		if c.harms && runtime.GOOS != "windows" {
			if err == nil || saving == nil || !strings.Contains(err.Error(), "written over") || m.Labels()[1] != "B-LOC" {
				t.Errorf("%s: got %v and %v", name, err, saving)
			}
		} else if err != nil || tokens[1].Label != "B-LOC" || !bytes.Equal(saved.Bytes(), fileOf(t, oslo)) {
			t.Errorf("%s: got %v, %v, %v", name, tokens, err, saving)
		}
	}
}

func TestADamagedEncoderIsRefused(t *testing.T) {
	file, path := fileOf(t, importedPlaces(t, "Oslo")), filepath.Join(t.TempDir(), "places.model")
	file[len(file)/2]++
	for want, data := range map[string][]byte{"checksum": file, "cut short": file[:len(file)/2]} {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileHoldsEqualEncodersOnce(t *testing.T) {
	first, second := importedPlaces(t, "Oslo"), importedPlaces(t, "Oslo").pipeline.Main
	second.Name, second.Head.Name = "other", first.pipeline.Main.Head.Name
	file := fileOf(t, first.with(first.pipeline.WithLabeller(second), stage.Choices{}))
	stages := checked(Parse(string(file)))(t).pipeline.Stages
	if added := len(file) - len(fileOf(t, first)); added > 500 || stages[1].Head.Encoder != stages[2].Head.Encoder {
		t.Errorf("the second stage has an encoder of its own, and adds %d bytes", added)
	}
}

func TestAStageSumsItsHeadWithItsTemplates(t *testing.T) {
	s := corpus.Sentence{Words: []string{"in", "Oslo"}, Labels: []string{"O", "B-LOC"}}
	crf := checked(Train(t.Context(), []corpus.Sentence{s}, Options{}))(t)
	head := checked(Import(encodertest.Lookup(t, crf.Labels(), "Oslo/B-LOC", "in/O"), ImportOptions{}))(t)
	d := crf.pipeline.Main.Definition
	d.Head = head.pipeline.Main.Head
	both := crf.with(crf.pipeline.WithLabeller(stage.New(d, crf.pipeline.Main.Scorer)), stage.Choices{})
	logOdds := func(m *Tagger) float64 {
		e := checked(m.Explain(&corpus.Sentence{Words: []string{"Oslo"}}, 0))(t)
		return math.Log(e.Probability / e.RunnerUpProbability)
	}
	got, want := logOdds(checked(Parse(string(fileOf(t, both))))(t)), logOdds(crf)+logOdds(head)
	if math.Abs(got-want) > 1e-6 || logOdds(head) < 1 {
		t.Errorf("the log odds are %v, want %v", got, want)
	}
}

// The record is from tools/checkpoints/labels.py.
func TestARealCheckpointLabelsAsTransformersDoes(t *testing.T) {
	cache := os.Getenv("SEQTAG_CHECKPOINTS")
	if cache == "" {
		t.Skip("SEQTAG_CHECKPOINTS is not set")
	}
	t.Setenv("HF_HUB_CACHE", cache)
	m := checked(Import(checked(hub.Fetch(t.Context(), "dslim/bert-base-NER", hub.Options{}))(t), ImportOptions{}))(t)
	var got []string
	for _, token := range checked(m.Tag(string(checked(os.ReadFile("testdata/checkpoint-sentences.txt"))(t))))(t) {
		got = append(got, token.Text+"/"+token.Label)
	}
	if want := strings.Fields(string(checked(os.ReadFile("testdata/checkpoint-labels.txt"))(t))); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
