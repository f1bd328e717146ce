package stage

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/features/lexicon"
)

// trainingWords returns them sorted. A forged model may have none to give.
func (st *Stage) trainingWords() []string {
	words, _ := st.Vocabulary.Sorted()
	return words
}

// Seen marks the words that occurred in training. It is nil if the stage cannot tell.
func (st *Stage) Seen(words []string) []bool {
	vocabulary := st.trainingWords()
	if len(vocabulary) == 0 {
		return nil
	}
	marks := make([]bool, len(words))
	for t, word := range words {
		_, marks[t] = slices.BinarySearch(vocabulary, word)
	}
	return marks
}

func (st *Stage) hasSeen(word string) bool {
	_, seen := slices.BinarySearch(st.trainingWords(), word)
	return seen
}

// Commonness is a dictionary.Lexicon. The training words stand in for a missing lexicon.
func (st *Stage) Commonness(word string) float64 {
	if st.Resources.Lexicon != nil {
		return st.Resources.Lexicon.Probability(word)
	}
	if st.hasSeen(word) {
		return 1
	}
	return 0
}

// AppendPrefixes appends the byte length of each known word that text begins with, shortest first.
func (st *Stage) AppendPrefixes(dst []int, text string) []int {
	if st.Resources.Lexicon != nil {
		return st.Resources.Lexicon.AppendPrefixes(dst, text)
	}
	words := st.trainingWords()
	for end, n := 0, 0; end < len(text) && n < lexicon.MaxWordLen; n++ {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
		i, found := slices.BinarySearch(words, text[:end])
		if found {
			dst = append(dst, end)
		}
		words = words[i:]
		if len(words) == 0 || !strings.HasPrefix(words[0], text[:end]) {
			break
		}
	}
	return dst
}
