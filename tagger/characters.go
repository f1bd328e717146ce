package tagger

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// segmentJob learns to label each character as the beginning, middle or end of
// a word, or a single one.
func segmentJob(sentences []corpus.Sentence, o Options, alsoTags bool, base *labeler) *job {
	if alsoTags {
		o.Templates = ""
	}
	o.Features, o.Unknown, o.NoScheme = nil, "", false
	folded := o.method() == HMM
	o.Dev = splitCharacters(o.Dev, folded)
	part := Part{Task: TaskSegment, Labels: []string{"B", "E", "M", "S"}, Scheme: scheme.BMES, Masked: true, Folded: folded}
	return &job{Options: o, sentences: splitCharacters(sentences, folded), base: base, part: part}
}

func splitCharacters(sentences []corpus.Sentence, folded bool) (split []corpus.Sentence) {
	var units []tokenize.Unit
	var characters, labels []string
	for i := range sentences {
		s := &sentences[i]
		characters, labels = characters[:0], labels[:0]
		for _, word := range s.Words {
			units = tokenize.AppendUnits(units[:0], word)
			for k, u := range units {
				characters, labels = append(characters, word[u.Start:u.End]), append(labels, placeInWord(k, len(units)))
			}
		}
		if folded {
			foldAll(characters)
		}
		if len(characters) > 0 {
			split = append(split, corpus.Sentence{Words: slices.Clone(characters), Labels: slices.Clone(labels), Weight: s.Weight})
		}
	}
	return split
}

func placeInWord(i, n int) string {
	switch {
	case n == 1:
		return "S"
	case i == 0:
		return "B"
	case i == n-1:
		return "E"
	}
	return "M"
}

// marksWords reports whether the corpus labels characters by their place in a word.
func marksWords(sentences []corpus.Sentence) bool {
	var p Part
	for i := range sentences {
		for _, label := range sentences[i].Labels {
			if slices.Contains(p.Labels, label) {
				continue
			}
			if p.Labels = append(p.Labels, label); !beginsWord(label) && !continuesWord(label) {
				return false
			}
		}
	}
	return p.marksWords()
}

// joinCharacters is the reverse of splitCharacters.
func joinCharacters(sentences []corpus.Sentence) (joined []corpus.Sentence) {
	for _, s := range sentences {
		var words []string
		for t, character := range s.Words {
			if t == 0 || s.Labels == nil || beginsWord(s.Labels[t]) {
				words = append(words, "")
			}
			words[len(words)-1] += character
		}
		joined = append(joined, corpus.Sentence{Words: words, Weight: s.Weight})
	}
	return joined
}
