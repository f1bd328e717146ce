package zh

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/tagger"
)

func benchmarkNews(b *testing.B, split func(*tagger.Tagger, []tagger.Token, string) ([]tagger.Token, error)) {
	if os.Getenv("SEQTAG_DATA") == "" {
		b.Skip("SEQTAG_DATA is not set")
	}
	text, err := os.ReadFile(filepath.Join(os.Getenv("SEQTAG_DATA"), "corpora", "peoples-daily", "pku_test.utf8"))
	if err != nil {
		b.Fatal(err)
	}
	t, err := Load()
	if err != nil {
		b.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	var tokens []tagger.Token
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for _, line := range lines {
			if tokens, err = split(t, tokens[:0], line); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkSegment(b *testing.B) { benchmarkNews(b, (*tagger.Tagger).AppendWords) }

func BenchmarkTag(b *testing.B) { benchmarkNews(b, (*tagger.Tagger).AppendTags) }

func BenchmarkFirstResult(b *testing.B) {
	for b.Loop() {
		t, err := tagger.Parse(model)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := t.Tag("他在北京读书。"); err != nil {
			b.Fatal(err)
		}
	}
}
