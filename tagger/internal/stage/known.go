package stage

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/features/lexicon"
)

// IsWord reports whether the stage knows a word.
func (st *Stage) IsWord(text string) bool {
	return slices.Contains(st.appendPrefixes(nil, text), len(text))
}

// appendPrefixes appends the byte length of each known word that text begins
// with, shortest first. The training words stand in for a missing lexicon.
func (st *Stage) appendPrefixes(dst []int, text string) []int {
	if st.Resources.Lexicon != nil {
		return st.Resources.Lexicon.AppendPrefixes(dst, text)
	}
	words := st.words()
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
