package main

import (
	"runtime"

	"github.com/seqtag/seqtag/corpus"
)

// peoplesDaily sets our whole default training, segmenter and tagger, against
// CRFsuite's training of a segmenter alone.
func (b *bench) peoplesDaily() {
	const news = "peoples-daily/199801.gbk.txt"
	t := b.characterTask("pku", "People's Daily characters",
		b.read(news, corpus.Options{Encoding: "gbk"}), b.read(pkuGold, corpus.Options{Format: corpus.Words}))
	model, words := b.scratch("timed.model"), b.scratch("words")
	ours := &side{
		name: "seqtag", threads: runtime.NumCPU(),
		run: func() sample {
			return b.launch(0, b.tagger(), "train", "--encoding", "gbk", "-o", model, b.corpusPath(news))
		},
		judge: func(sample) string {
			output(b.tagger(), "segment", "-m", model, "-o", words, b.corpusPath(pkuText))
			return describeF1(b.pkuF1(readWords(words)))
		},
	}
	peer := &side{
		name: "CRFsuite, segmenter alone", threads: 1,
		run: func() sample { return crfsuite{b, b.cutoff * ours.Seconds}.train(t, model, 1, 0, crfsuiteL2) },
		judge: func(s sample) string {
			if s.CutOff {
				return "cut off before it converged"
			}
			return describeF1(b.pkuF1(joinCharacters(t.test.sentences, b.testLabels(crfsuite{bench: b}, t, model))))
		},
	}
	b.race(ours, peer)
	printLine("Training a segmenter and a tagger on People's Daily", ours, peer,
		speed(ours, peer, 1), atMost("GB", ours.PeakKB, 1<<20, 4))
}

// joinCharacters starts a word at each B or S.
func joinCharacters(sentences []corpus.Sentence, labels []string) [][]string {
	words := make([][]string, len(sentences))
	for i, s := range sentences {
		for t, character := range s.Words {
			if t == 0 || labels[t] == "B" || labels[t] == "S" {
				words[i] = append(words[i], "")
			}
			words[i][len(words[i])-1] += character
		}
		labels = labels[s.Len():]
	}
	return words
}
