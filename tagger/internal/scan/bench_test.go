package scan_test

import (
	"testing"

	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// BenchmarkCorpora times each step over the raw text of a dev set.
func BenchmarkCorpora(b *testing.B) {
	for language, name := range map[string]string{"English": "ewt/dev.conllu", "Chinese": "gsdsimp/dev.conllu"} {
		var lines []string
		var split [][]tokenize.Token
		var size int64
		for _, s := range readGold(b, name) {
			var words []tokenize.Token
			for start := range len(s.text) {
				if end, ok := s.ends[start]; ok {
					words = append(words, tokenAt(s.text, start, end))
				}
			}
			lines = append(lines, s.text)
			split = append(split, words)
			size += int64(len(s.text))
		}
		var tokens []tokenize.Token
		var units []scan.Unit
		var clauses []scan.Clause
		steps := map[string]func(i int){
			"SentenceLen": func(i int) { tokenize.SentenceLen(lines[i], split[i]) },
			"IsChinese":   func(i int) { scan.IsChinese(lines[i]) },
			"Clauses":     func(i int) { clauses = scan.AppendClauses(clauses[:0], lines[i]) },
			"Split":       func(i int) { tokens = tokenize.English{}.AppendTokens(tokens[:0], lines[i]) },
		}
		if language == "Chinese" {
			steps["Split"] = func(i int) { units = scan.AppendUnits(units[:0], lines[i]) }
		}
		for step, run := range steps {
			b.Run(language+"/"+step, func(b *testing.B) {
				b.SetBytes(size)
				for b.Loop() {
					for i := range lines {
						run(i)
					}
				}
			})
		}
	}
}
