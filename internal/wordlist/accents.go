package wordlist

import (
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/seqtag/seqtag/internal/fold"
)

// OtherSpellings yields word with its accents composed, and decomposed, where that changes it.
func OtherSpellings(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !strings.ContainsFunc(word, mayCompose) {
			return
		}
		for _, form := range [...]norm.Form{norm.NFC, norm.NFD} {
			if other := form.String(word); other != word && !yield(other) {
				return
			}
		}
	}
}

func mayCompose(r rune) bool { return r >= utf8.RuneSelf && (r < fold.FirstHan || r > fold.LastHan) }
