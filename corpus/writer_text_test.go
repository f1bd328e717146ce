package corpus

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/seqtag/seqtag/corpus/scheme"
)

func ExampleTextWriter() {
	w := NewTextWriter(os.Stdout, Encoder{Format: Spans, Offsets: Chars})
	w.Begin(&Sentence{Text: "去北京"}, "")
	w.Add([]Offsets{{0, 3}, {3, 9}}, &Tagging{Entities: []scheme.Span{{Type: "LOC", Start: 1, End: 2}}})
	w.End(nil)
	// Output: {"text":"去北京","entities":[{"text":"北京","type":"LOC","start":1,"end":3}]}
}

// repeatedText returns a text of n sentences of three tokens, with its tagging.
func repeatedText(n int) (*Sentence, *Tagging) {
	s := &Sentence{Text: strings.Repeat("😀 北京\u2028\"é ", n)}
	s.Words = slices.Repeat([]string{"😀", "北京", `"é`}, n)
	s.Offsets = locate(s.Words, s.Text)
	t := &Tagging{Readings: []Reading{{Labels: slices.Repeat([]string{"O", "B-LOC", "I-LOC"}, n)}}}
	t.Entities = scheme.Spans(t.Readings[0].Labels)
	t.SpanProbabilities = slices.Repeat([]float64{0.5}, n)
	return s, t
}

func TestTextWriterEqualsEncoder(t *testing.T) {
	whole, tagging := repeatedText(6000)
	_, part := repeatedText(1)
	for _, format := range []Format{Words, Slash, JSONL, Spans} {
		e := Encoder{Format: format, Offsets: UTF16}
		want, err := e.Append(nil, whole, tagging)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		w := NewTextWriter(&got, e)
		for range 2 {
			got.Reset()
			w.Begin(whole, "")
			for places := range slices.Chunk(whole.Offsets, 3) {
				if err := w.Add(places, part); err != nil {
					t.Fatal(err)
				}
			}
			early := got.Len()
			if err := w.End(nil); err != nil || got.String() != string(want) || early == 0 {
				t.Errorf("%s: %v; %d bytes, %d before the end, want %d", format, err, got.Len(), early, len(want))
			}
		}
	}
}

func TestOffsetsSliceTheText(t *testing.T) {
	s, tagging := repeatedText(3)
	for unit, slice := range map[Unit]func(start, end int) string{
		Bytes: func(start, end int) string { return s.Text[start:end] },
		Chars: func(start, end int) string { return string([]rune(s.Text)[start:end]) },
		UTF16: func(start, end int) string { return string(utf16.Decode(utf16.Encode([]rune(s.Text))[start:end])) },
	} {
		line, _ := Encoder{Format: JSONL, Offsets: unit}.Append(nil, s, tagging)
		var got struct {
			Tokens, Entities []struct {
				Text       string
				Start, End int
			}
		}
		if err := json.Unmarshal(line, &got); err != nil || len(got.Tokens) != 9 || len(got.Entities) != 3 {
			t.Fatalf("%s: %v in %s", unit, err, line)
		}
		for _, item := range append(got.Tokens, got.Entities...) {
			if slice(item.Start, item.End) != item.Text {
				t.Errorf("%s: %v is misplaced", unit, item)
			}
		}
	}
}

func TestOtherStagesFillTheirColumns(t *testing.T) {
	const want = "# text = Go\n1\tGo\t_\tVERB\tVB\t_\t_\t_\t_\t_\n\n"
	r, _ := NewReader(strings.NewReader("# text = Go\n1\tGo\t_\tX\t_\t_\t_\t_\t_\t_\n"), "a.conllu", Options{})
	read, _ := r.Read()
	for _, s := range []Sentence{{Words: []string{"Go"}}, read} {
		tagging := &Tagging{Readings: []Reading{{Labels: []string{"VERB"}}}, Others: map[string][]string{"xpos": {"VB"}}}
		if got, err := (Encoder{Format: CoNLLU}).Append(nil, &s, tagging); string(got) != want {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestPlainWritingEqualsTheCheckedOne(t *testing.T) {
	usual := strings.Fields("a 北京 ， 。 “ [ / é 😀 19980101-01-001-001 a-word-of-more-than-a-block")
	pieces := append(usual, " ", "\t", "\x00", `"`, `\`, "\u00a0", "\u2028", "\u2029", "\u3000", "\ufeff", "\xe5")
	nameSets := [][]string{{"NOUN", "m", "地名"}, {"n]nt", "a/b", "x"}, {"a b", `"`, strings.Repeat("long", 9)}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text string
		var places []Offsets
		var labels []int
		for range 1 + random.IntN(6) {
			start := len(text)
			for range 1 + random.IntN(2) {
				text += pieces[random.IntN(len(usual)+random.IntN(len(pieces)-len(usual)+1)*random.IntN(2))]
			}
			places = append(places, Offsets{start, len(text)})
			labels = append(labels, random.IntN(3))
			text += " "[:random.IntN(2)]
		}
		e := Encoder{Format: []Format{Words, Slash, JSONL}[random.IntN(3)], Offsets: Chars}
		names, half := nameSets[random.IntN(6)%4%3], len(places)/2
		write := func(add func(w *TextWriter, from, to int) error) string {
			var out strings.Builder
			w := NewTextWriter(&out, e)
			if w.Begin(&Sentence{Text: text}, "") != nil || add(w, 0, half) != nil || add(w, half, len(places)) != nil || w.End(nil) != nil {
				return "refused"
			}
			return out.String()
		}
		got := write(func(w *TextWriter, from, to int) error { return w.AddNumbered(places[from:to], labels[from:to], names) })
		want := write(func(w *TextWriter, from, to int) error {
			var spelt []string
			for _, label := range labels[from:to] {
				spelt = append(spelt, names[label])
			}
			return w.Add(places[from:to], &Tagging{Readings: []Reading{{Labels: spelt}}})
		})
		if got != want {
			t.Fatalf("%q in %s: got %q, want %q", text, e.Format, got, want)
		}
	}
}

func TestAFirstRowIsNeverWrittenAsAComment(t *testing.T) {
	for word, isRefused := range map[string]bool{"#": false, "#golang": false, "# a = b": true} {
		_, err := Encoder{Format: Columns}.Append(nil, &Sentence{Words: []string{word}, Labels: []string{"X"}}, nil)
		if (err != nil) != isRefused {
			t.Errorf("%q: got %v", word, err)
		}
	}
}
