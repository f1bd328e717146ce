package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
)

// trainTenfold trains a segmenter on as many characters as People's Daily has, and on ten times as many.
func (b *bench) trainTenfold() {
	size := 0
	for _, s := range b.read(peoplesDaily, corpus.Options{Encoding: "gbk"}) {
		for _, word := range s.Words {
			size += utf8.RuneCountInString(word)
		}
	}
	labelled := b.modelLabelled()
	segmenter := func(name string, characters int) *side {
		text := prepared(b, "labelled-part", characters, []string{labelled}, func(path string) {
			check(os.WriteFile(path, takeCharacters(must(os.ReadFile(labelled)), characters), 0o644))
		})
		model := b.timedModel(seqtag{})
		return &side{
			name: name, threads: runtime.NumCPU(),
			run: func() sample {
				return b.trainOnAllCores(b.current(), model, "--format", "words", "--task", "segment", text)
			},
			judge: func(sample) string {
				return fmt.Sprintf("%.1f million characters, PKU %s", float64(characters)/1e6, describeF1(b.modelF1(model)))
			},
		}
	}
	large, small := segmenter("seqtag", 10*size), segmenter("seqtag on a tenth", size)
	b.race(large, small)
	b.printLine(b.shortened("Training a segmenter on model-labelled text, ten times People's Daily"), large, small,
		atMost("time per token", large.Seconds/10, small.Seconds, 1.2), atMost("memory per token", large.PeakKB/10, small.PeakKB, 1.2))
}

// modelLabelled returns the path of all the raw Chinese, shuffled and split by the
// baseline's model, so that what learns from it need not learn again when seqtag changes.
func (b *bench) modelLabelled() string {
	files := must(filepath.Glob(b.corpusPath("zh-raw/*.gz")))
	return prepared(b, "labelled", baselineCommit, files, func(path string) {
		split := output(b.baseline().tagger, append([]string{"segment", "--lang", "zh"}, files...)...)
		lines := slices.Collect(bytes.Lines(split))
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		check(os.WriteFile(path, bytes.Join(lines, nil), 0o644))
	})
}

// takeCharacters returns whole lines with so many characters, spaces aside. It starts again if the text runs out.
func takeCharacters(text []byte, characters int) (taken []byte) {
	lines := slices.Collect(bytes.Lines(text))
	for i := 0; characters > 0; i++ {
		line := lines[i%len(lines)]
		taken = append(taken, line...)
		characters -= utf8.RuneCount(line) - bytes.Count(line, []byte(" ")) - 1
	}
	return taken
}
