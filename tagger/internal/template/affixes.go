package template

import (
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// affixes hold the prefixes of the last word that was asked for one. Several macros ask
// in turn, and each prefix or suffix then takes no loop, whose end could not be predicted.
type affixes struct {
	word     []byte
	prefixes []prefix // of no character, of one, and so on
}

type prefix struct {
	end int
	key uint64
}

func (a *affixes) of(word value) []prefix {
	if word.text == string(a.word) && len(a.prefixes) > 0 {
		return a.prefixes
	}
	prefixes, n, key := vec.Resize(&a.prefixes, len(word.text)+1), 0, uint64(0)
	for i := range len(word.text) {
		prefixes[n] = prefix{i, key}
		if i == 0 || utf8.RuneStart(word.text[i]) {
			n++
		}
		key = keys.Extend(key, uint64(word.text[i]))
	}
	prefixes[n] = prefix{len(word.text), key}
	a.word = append(a.word[:0], word.text...)
	a.prefixes = prefixes[:n+1]
	return a.prefixes
}

func applyPrefix(e *Expander, f *field, in value) value {
	prefixes := e.affixes.of(in)
	p := prefixes[min(f.length, len(prefixes)-1)]
	return value{in.text[:p.end], keys.Term{Key: p.key, Power: keys.PowerOf(p.end)}}
}

func applySuffix(e *Expander, f *field, in value) value {
	prefixes := e.affixes.of(in)
	rest := prefixes[max(len(prefixes)-1-f.length, 0)]
	power := keys.PowerOf(len(in.text) - rest.end)
	return value{in.text[rest.end:], keys.Term{Key: in.Key - rest.key*power, Power: power}}
}
