package template

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// A Gazetteer holds phrases with types, for the gazetteer macro. A phrase matches
// any run of tokens that spells it, whatever the case, the width, the spaces
// and the form of its accents. It is immutable and safe to share.
type Gazetteer struct {
	// types maps a phrase to its types, and a prefix that ends at a checkpoint to
	// the first value, so that a search can give up early.
	types   wordlist.Map
	entries *wire.Set // each as its phrase, a tab and its type
}

// The checkpoints are at firstCheckpoint bytes, twice that, and so on.
const firstCheckpoint = 3

// NewGazetteer makes a gazetteer of the entries, each with its type as Label, and
// of those of base. Scripts are folded as by words. Base and words may be nil.
func NewGazetteer(entries []lexicon.Entry, base *Gazetteer, words *lexicon.Lexicon) (*Gazetteer, error) {
	var lines []string
	if base != nil {
		earlier, err := base.entries.Sorted()
		if err != nil {
			return nil, err
		}
		lines = slices.Clone(earlier)
	}
	for _, e := range entries {
		lines = append(lines, strings.Join(strings.Fields(e.Word), " ")+"\t"+strings.TrimSpace(e.Label))
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)

	typesOf := map[string][]string{}
	for _, line := range lines {
		phrase, spanType, _ := strings.Cut(line, "\t")
		for _, spelling := range append(slices.Collect(wordlist.OtherSpellings(phrase)), phrase) {
			spelling = strings.Map(phraseFolder((*trie.Trie)(words)), spelling)
			typesOf[spelling] = append(typesOf[spelling], spanType)
		}
	}
	delete(typesOf, "")
	if len(typesOf) == 0 {
		return nil, errors.New("the gazetteer has no phrases")
	}
	return &Gazetteer{types: indexPhrases(typesOf), entries: wire.NewSet(lines)}, nil
}

func indexPhrases(typesOf map[string][]string) wordlist.Map {
	const prefixOnly = "\t" // no type holds a tab, so this is a value of its own
	var b wordlist.MapBuilder
	b.Add(0, prefixOnly)
	phrases := slices.Sorted(maps.Keys(typesOf))
	for _, phrase := range phrases {
		types := slices.Compact(slices.Sorted(slices.Values(typesOf[phrase])))
		b.Add(keys.Of(phrase).Key, strings.TrimPrefix(strings.Join(types, "|"), "|"))
	}
	previous := ""
	for _, phrase := range phrases {
		for size := firstCheckpoint; size < len(phrase); size *= 2 {
			if !strings.HasPrefix(previous, phrase[:size]) {
				b.Add(keys.Of(phrase[:size]).Key, prefixOnly)
			}
		}
		previous = phrase
	}
	return b.Build()
}

func phraseFolder(words *trie.Trie) func(rune) rune {
	return func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return words.Fold(r)
	}
}

// Len returns the number of entries. A nil Gazetteer has none.
func (g *Gazetteer) Len() int {
	if g == nil {
		return 0
	}
	return g.entries.Len()
}

// longestAt returns how many of the tokens make the longest phrase, and its value's number.
func (g *Gazetteer) longestAt(tokens []string) (size int, number uint32) {
	key, length, checkpoint := uint64(0), 0, firstCheckpoint
	for n, text := range tokens {
		if text == "" {
			break
		}
		for i := range len(text) {
			key = keys.Extend(key, uint64(text[i]))
			length++
			if length != checkpoint {
				continue
			}
			if g.types.Index.Get(key) == 0 {
				return size, number
			}
			checkpoint *= 2
		}
		if found := g.types.Index.Get(key); found > 1 {
			size, number = n+1, found
		}
	}
	return size, number
}

// The gazetteer macro reads these hidden fields.
var (
	phraseMacro = macro{apply: applyPhrase}
	phraseScan  = macro{scan: scanPhrases}
)

func applyPhrase(e *Expander, _ *field, in value) value { return e.mapped(in, phraseFolder(e.words)) }

// scanPhrases finds the longest phrase over each token, and gives the letter of
// the token's place in it above the number of its types.
func scanPhrases(e *Expander, f *field, out []uint64) {
	e.text = e.text[:0]
	tokens, longest := vec.Resize(&e.phrases, e.n), vec.Resize(&e.lengths, e.n)
	for t := range tokens {
		tokens[t] = e.valueAt(f.parent, t).text
	}
	clear(longest)
	clear(out)
	for start := range tokens {
		size, number := e.resources.Gazetteer.longestAt(tokens[start:])
		for i := range size {
			if size > longest[start+i] {
				longest[start+i] = size
				out[start+i] = uint64(placeLetter(i, size))<<32 | uint64(number)
			}
		}
	}
}

func placeLetter(i, size int) byte {
	switch {
	case size == 1:
		return 'S'
	case i == 0:
		return 'B'
	case i == size-1:
		return 'E'
	}
	return 'I'
}

func applyGazetteer(e *Expander, _ *field, in value) value {
	letter, number := rune(in.Key>>32), uint32(in.Key)
	if number == 0 {
		return valueOf("O")
	}
	return valueOf(strings.TrimSuffix(string(letter)+"-"+e.resources.Gazetteer.types.Values[number-1], "-"))
}
