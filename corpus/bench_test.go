package corpus

import (
	"io"
	"strings"
	"testing"
)

const chunks = "The DT B-NP\nferry NN I-NP\nleft VBD B-VP\nbefore IN B-PP\nmidnight NN B-NP\n. . O\n"

func BenchmarkRead(b *testing.B) {
	for name, sentence := range map[string]string{
		"columns": strings.Repeat(chunks, 4) + "\n",
		"conllu":  treebank,
		"slash":   strings.Repeat("The/DT ferry/NN left/VBD ./. ", 6) + "\n",
		"jsonl":   `{"text":"北京好","tokens":[{"text":"北京","label":"X","start":0,"end":6},{"text":"好","label":"Y","start":6,"end":9}]}` + "\n",
		"doccano": `{"id": 1, "text": "Anna Berg lives in London, and she works for Harbour Bank.", "label": [[0, 9, "PER"], [19, 25, "LOC"]]}` + "\n",
		"cluener": `{"text": "张伟毕业于清华大学，后来去了北京。", "label": {"PER": {"张伟": [[0, 1]]}, "LOC": {"北京": [[14, 15]]}}}` + "\n",
		"studio":  task(`{"text": "Go to Oslo"}`, oslo) + "\n",
	} {
		text := strings.Repeat(sentence, 5000)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				mustParse(b, text, Options{})
			}
		})
	}
}

func BenchmarkRelabelColumns(b *testing.B) {
	text := strings.Repeat(strings.Repeat(chunks, 4)+"\n", 10000)
	tagging := best(strings.Fields(strings.Repeat("B-NP ", 24))...)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r, err := NewReader(strings.NewReader(text), "f", Options{Format: Columns, Input: true})
		if err != nil {
			b.Fatal(err)
		}
		w := NewWriter(io.Discard, Encoder{Format: Columns})
		for s, err := r.Read(); err != io.EOF; s, err = r.Read() {
			if err != nil || w.Write(&s, tagging) != nil {
				b.Fatal(err)
			}
			r.Ready() // as a filter asks after each sentence
		}
	}
}
