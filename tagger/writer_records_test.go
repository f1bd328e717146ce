package tagger

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func TestAnswerJSONIsAsANewWriterGives(t *testing.T) {
	models := []*Tagger{train(slash("Anna/B-PER runs/O ./O"), Options{}), train(slash("Anna/O runs/B-ACT ./O"), Options{})}
	records := []string{`{"text":"Anna runs."}`, `{"text":"😀 Anna\nruns","id":1}`, `{"text":""}`, `{"tokens":["Anna"]}`}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		m, record := models[random.IntN(8)/7], records[random.IntN(len(records))]
		o := WriterOptions{Answer: Answer(random.IntN(4)), Paragraphs: random.IntN(8) == 0, Marginals: random.IntN(2) == 0}
		o.Format = corpus.JSONL
		if o.Answer == Labels && random.IntN(2) == 0 {
			o.Encoder = corpus.Encoder{Format: corpus.Spans, Offsets: corpus.Chars}
		}
		var got, want strings.Builder
		sentence := parseCorpus(record, corpus.Options{Format: corpus.JSONL, Input: true})[0]
		if err := NewWriter(t.Context(), &want, m, o).Write(&sentence); err != nil {
			t.Fatal(err)
		}
		switch line := strings.TrimSpace(want.String()); random.IntN(8) {
		case 0:
			equal(t, "cancelled", AnswerJSON(ended, &got, m, o, []byte(record)), context.Canceled)
		case 1:
			equal(t, "bad", errors.As(AnswerJSON(t.Context(), &got, m, o, []byte("[1]")), new(*corpus.RecordError)), true)
		case 2:
			equal(t, "error", AnswerJSON(t.Context(), &got, m, o, []byte("["+record+","+record+"]")), nil)
			equal(t, record, got.String(), "["+line+","+line+"]\n")
		default:
			equal(t, "error", AnswerJSON(t.Context(), &got, m, o, []byte(record)), nil)
			equal(t, record, got.String(), want.String())
		}
	}
}

func TestAWriterStopsAtOnceAmongExpectedLines(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	w := NewWriter(ctx, io.Discard, trained("crf"), WriterOptions{Encoder: corpus.Encoder{Format: corpus.Slash}})
	lines := slices.Repeat([]corpus.Sentence{{Text: "Dogs run.", Format: corpus.Text}}, 3)
	w.Expect(lines)
	equal(t, "before", w.Write(&lines[0]), nil)
	cancel()
	equal(t, "after", errors.Is(w.Write(&lines[1]), context.Canceled), true)
}
