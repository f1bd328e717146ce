package vectors

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

var vocabulary = strings.Fields("[UNK] [CLS] [SEP] a b ab ##a ##b 北 京 .")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tiny(t *testing.T) *Encoder {
	folder := encodertest.New(encodertest.Spec{Vocabulary: len(vocabulary)}).Write(t)
	if err := os.WriteFile(filepath.Join(folder, "vocab.txt"), []byte(strings.Join(vocabulary, "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	c := must(Open(folder, "tiny"))
	defer c.Close()
	return must(c.Encoder(nil, 1))
}

// inText returns the tokens of a text, which has | between those that no space parts.
func inText(marked string) *Sentence {
	s := &Sentence{Tokens: layer.Column{Text: strings.ReplaceAll(marked, "|", "")}}
	end := 0
	for _, token := range strings.Fields(strings.ReplaceAll(marked, "|", " ")) {
		start := end + strings.Index(s.Tokens.Text[end:], token)
		end = start + len(token)
		s.Tokens.Values = append(s.Tokens.Values, layer.Span{Start: start, End: end})
	}
	return s
}

func TestEachTokenHasTheMeanOfItsPieces(t *testing.T) {
	e := tiny(t)
	for _, c := range []struct {
		reading      Reading
		text, pieces string
		tokens       [][]int
	}{
		{Words, "aba a|b", "ab ##a a b", [][]int{{0, 1}, {2}, {3}}},
		{Words, "a \u0301 北京", "a [UNK] 北 京", [][]int{{0}, {1}, {2, 3}}},
		{Characters, "北|a|b|a a", "北 ab ##a a", [][]int{{0}, {1}, {1}, {2}, {3}}},
		{Characters, "a|ba", "ab ##a", [][]int{{0}, {0, 1}}},
		{FineTuned, "aba|b 北京", "ab ##a b 北 京", [][]int{{0}, {2}, {3}}},
	} {
		var ids []int32
		for _, piece := range strings.Fields(c.pieces) {
			ids = append(ids, int32(slices.Index(vocabulary, piece)))
		}
		ofPieces, width := must(e.Network.Encode(nil, [][]int32{ids}, 1)), e.Width()
		want := make([]float32, len(c.tokens)*width)
		for i := range want {
			for _, p := range c.tokens[i/width] {
				want[i] += ofPieces[p*width+i%width] / float32(len(c.tokens[i/width]))
			}
		}
		if got := must(new(Layer).vectorsOf(Source{Encoder: e, Reading: c.reading}, inText(c.text))); !slices.Equal(got, want) {
			t.Errorf("%q is not read as %s, by %v", c.text, c.pieces, c.tokens)
		}
	}
}

func TestAHugeTokenGivesFewPieces(t *testing.T) {
	cuts := Source{Encoder: tiny(t), Reading: Words}.cutAll([]corpus.Sentence{{Words: []string{strings.Repeat(".", 2*maxPieces), "a"}}})
	pieces := len(cuts[0].ids)
	if pieces != maxTokenBytes+1 {
		t.Errorf("got %d pieces", pieces)
	}
}

func TestWordsAndCharactersShareOneEncoding(t *testing.T) {
	e := tiny(t)
	var l Layer
	must(l.vectorsOf(Source{Encoder: e, Reading: Words}, inText("北京|ab|.")))
	must(l.vectorsOf(Source{Encoder: e, Reading: Characters}, inText("北|京|a|b|.")))
	if len(l.encoded) != 1 {
		t.Errorf("the text was encoded %d times", len(l.encoded))
	}
}

func TestBulkGivesWhatOneAtATimeDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	src := Source{Encoder: tiny(t), Reading: Characters}
	var sentences []*Sentence
	var given []corpus.Sentence
	var want []float32
	for range 150 {
		text := ""
		for range random.IntN(90) { // past the window, too
			text += []string{"a|", "b|", "a ", "北|", "?|"}[random.IntN(5)]
		}
		s := inText(text)
		sentences = append(sentences, s)
		given = append(given, corpus.Sentence{Words: s.Tokens.Strings()})
		for _, span := range s.Tokens.Values {
			given[len(given)-1].Offsets = append(given[len(given)-1].Offsets, corpus.Offsets(span))
		}
		want = append(want, must(new(Layer).vectorsOf(src, s))...)
	}

	var reports []float64
	got := slices.Concat(must(src.Corpus(t.Context(), given, 3, func(done float64) { reports = append(reports, done) }))...)
	if !slices.Equal(got, want) || len(reports) < 2 || reports[len(reports)-1] != 1 {
		t.Errorf("the corpus's vectors differ, or its progress does not reach the end: %v", reports)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := src.Corpus(ctx, given, 1, func(float64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}

	recalling := src
	recalling.Memo = new(Memo)
	must(recalling.Corpus(t.Context(), given[:100], 1, func(float64) {}))
	for _, s := range sentences[90:] {
		must(new(Layer).vectorsOf(recalling, s))
	}
	got = slices.Concat(must(recalling.Corpus(t.Context(), given, 1, func(float64) { t.Error("a sentence was encoded again") }))...)
	if !slices.Equal(got, want) {
		t.Error("the memo's vectors differ")
	}

	var l Layer
	l.Rehearse(func() {
		for i, s := range sentences {
			if i%7 != 3 { // some come unannounced, and some never come
				l.expect(src, s)
				l.expect(src, inText(". . ."))
			}
		}
	})
	got = nil
	for _, s := range sentences {
		got = append(got, must(l.vectorsOf(src, s))...)
		l.Drop()
	}
	if !slices.Equal(got, want) || len(l.coming) > 4 {
		t.Errorf("the vectors differ after a rehearsal, or it went unused: %d are left", len(l.coming))
	}
}

func TestAHeadIsItsFormula(t *testing.T) {
	const hidden, labels = 5, 3
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(n int) (values []float32) {
		for range n {
			values = append(values, float32(random.NormFloat64()))
		}
		return values
	}
	e, s := tiny(t), inText("a b 北")
	width := e.Width()
	h := &Head{Source: Source{Encoder: e, Reading: Words}, Reach: 1, Edge: draw(width)}
	h.Layers = []Dense{{draw(hidden * 3 * width), draw(hidden)}, {draw(labels * hidden), draw(labels)}}
	var w wire.Writer
	h.Store(&w)
	if r := w.Reader(); LoadHead(r, e, labels+1) != nil && r.Err() == nil {
		t.Error("a head was loaded for other labels")
	}
	got := slices.Repeat([]float64{1}, 3*labels)
	if err := LoadHead(w.Reader(), e, labels).AddScores(func(t int) []float64 { return got[t*labels:] }, s, new(Layer)); err != nil {
		t.Fatal(err)
	}
	padded := slices.Concat(h.Edge, must(new(Layer).vectorsOf(h.Source, s)), h.Edge)
	for i, score := range got {
		want := 1 + float64(h.Layers[1].Bias[i%labels])
		for unit := range hidden {
			sum := float64(h.Layers[0].Bias[unit])
			for j, x := range padded[i/labels*width:][:3*width] {
				sum += float64(x) * float64(h.Layers[0].Weights[unit*3*width+j])
			}
			want += max(sum, 0) * float64(h.Layers[1].Weights[i%labels*hidden+unit])
		}
		if math.Abs(score-want) > 1e-3 {
			t.Errorf("score %d is %v, want %v", i, score, want)
		}
	}
	h.Layers[1].Bias[0] = float32(math.NaN())
	if err := h.AddScores(func(int) []float64 { return got }, s, new(Layer)); err == nil {
		t.Error("NaN reached the scores")
	}
}
