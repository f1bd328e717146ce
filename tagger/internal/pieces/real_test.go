package pieces

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/seqtag/seqtag/tagger/hub"
)

// fetched returns a real tokenizer. Its checkpoint is fetched into the cache that
// SEQTAG_CHECKPOINTS names, and without that the test is skipped.
func fetched(t testing.TB, name string) *Tokenizer {
	cache := os.Getenv("SEQTAG_CHECKPOINTS")
	if cache == "" {
		t.Skip("SEQTAG_CHECKPOINTS is not set")
	}
	t.Setenv("HF_HUB_CACHE", cache)
	folder, err := hub.Fetch(t.Context(), name, hub.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return stored(t, mustRead(t, os.DirFS(folder)))
}

// The record is from tools/checkpoints/pieces.py. SEQTAG_PIECES may name a longer one.
func TestRealTokenizersAgreeWithPython(t *testing.T) {
	file, err := os.Open(cmp.Or(os.Getenv("SEQTAG_PIECES"), "testdata/recorded.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	tokenizers := map[string]*Tokenizer{}
	var memory Memory
	for records := json.NewDecoder(file); records.More(); {
		var want struct {
			Checkpoint, Text string
			Pieces           [][3]int
		}
		if err := records.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if tokenizers[want.Checkpoint] == nil {
			tokenizers[want.Checkpoint] = fetched(t, want.Checkpoint)
		}
		var got [][3]int
		for _, p := range tokenizers[want.Checkpoint].Append(nil, want.Text, &memory) {
			got = append(got, [3]int{int(p.ID), p.Start, p.End})
		}
		if !slices.Equal(got, want.Pieces) {
			t.Errorf("%s, %+q:\n got %v\nwant %v", want.Checkpoint, want.Text, got, want.Pieces)
		}
	}
	if len(tokenizers) == 0 {
		t.Error("the record is empty")
	}
}

func BenchmarkAppend(b *testing.B) {
	const text = "The ferry's crew didn't reach Zürich until the harbourmaster had inspected 1,200 containers."
	for _, name := range []string{"google-bert/bert-base-cased", "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"} {
		b.Run(name, func(b *testing.B) {
			tokenizer := fetched(b, name)
			var memory Memory
			var all []Piece
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				all = tokenizer.Append(all[:0], text, &memory)
			}
		})
	}
}
