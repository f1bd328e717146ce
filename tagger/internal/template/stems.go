package template

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// Stems hold the stems and endings that a corpus's lemmas show, each with the tags of its words.
//
// A word is split only by what other words show, so the words of the corpus look
// in training as new ones will in use.
type Stems struct {
	tags []string // the commonest, each for a bit of a tagSet
	// index gives the tags of a piece, and for a piece and a word those that no other word gives it.
	index keys.Index
}

type tagSet = uint32

const (
	mostStemTags = 31
	shortestStem = 2  // characters
	longestSplit = 96 // bytes of a word
)

// A piece is a stem or an ending.
func stemPiece(key uint64) uint64   { return keys.Extend(key, 256) }
func endingPiece(key uint64) uint64 { return keys.Extend(key, 257) }

func pieceInWord(piece, word uint64) uint64 { return keys.Mix(piece) + word }

// NewStems takes each word of a corpus with its lemma and its tag. A stem is what the
// first two begin with. It returns nil if hardly any word has an ending.
func NewStems(words, lemmas, tags []string) *Stems {
	counts := map[string]int{}
	for _, tag := range tags {
		counts[tag]++
	}
	s := &Stems{tags: slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })}
	s.tags = s.tags[:min(len(s.tags), mostStemTags)]

	type use struct {
		piece uint64
		tag   tagSet
	}
	const several = 0
	witnesses, endings := map[use]uint64{}, 0
	foldRune := new(Templates).NewExpander(Resources{}, WordTags{}).foldRune
	for i := range words {
		word, bit := strings.Map(foldRune, words[i]), slices.Index(s.tags, tags[i])
		stem := commonStart(word, strings.Map(foldRune, lemmas[i]))
		if bit < 0 || utf8.RuneCountInString(stem) < shortestStem {
			continue
		}
		if stem != word {
			endings++
		}
		for _, piece := range []uint64{stemPiece(keys.KeyOf(stem)), endingPiece(keys.KeyOf(word[len(stem):]))} {
			u, witness := use{piece, 1 << bit}, keys.KeyOf(word)
			if other, seen := witnesses[u]; seen && other != witness {
				witness = several
			}
			witnesses[u] = witness
		}
	}
	if 50*endings <= len(words) {
		return nil
	}
	sets := map[uint64]tagSet{}
	for u, witness := range witnesses {
		sets[u.piece] |= u.tag
		if witness != several {
			sets[pieceInWord(u.piece, witness)] |= u.tag
		}
	}
	sorted := slices.Sorted(maps.Keys(sets))
	numbers := make([]uint32, len(sorted))
	for i, key := range sorted {
		numbers[i] = sets[key]
	}
	for i, tag := range s.tags {
		s.tags[i] = strings.Clone(tag) // so that the model does not keep the corpus alive
	}
	s.index = keys.NewIndex(sorted, numbers)
	return s
}

func commonStart(word, lemma string) string {
	for i, r := range word {
		if !strings.HasPrefix(lemma[i:], string(r)) {
			return word[:i]
		}
	}
	return word
}

func (s *Stems) store(w *wire.Writer) {
	w.Texts(s.tags)
	s.index.Store(w)
}

func loadStems(r *wire.Reader) *Stems { return &Stems{r.Texts(), keys.LoadIndex(r, math.MaxInt32)} }

func (s *Stems) tagsOf(piece, word uint64) tagSet {
	tags := s.index.Get(piece)
	if tags == 0 {
		return 0
	}
	return tags &^ s.index.Get(pieceInWord(piece, word))
}

// A split is a word's stem, which is the longest that shares a tag with its ending, or else the longest.
type split struct {
	at      int // 0 if there is none
	stem    tagSet
	fitting tagSet // those that any of its stems shares with its ending
}

func (s *Stems) split(word value) (best split) {
	var key uint64
	for i, text := 1, word.text; i <= len(text) && len(text) <= longestSplit; i++ {
		key = keys.Extend(key, uint64(text[i-1]))
		if i < shortestStem || i < len(text) && !utf8.RuneStart(text[i]) {
			continue
		}
		stem := s.tagsOf(stemPiece(key), word.Key)
		if stem == 0 {
			continue
		}
		if shared := stem & s.tagsOf(endingPiece(keys.KeyOf(text[i:])), word.Key); shared != 0 || best.fitting == 0 {
			best = split{i, stem, best.fitting | shared}
		}
	}
	return best
}

// stemMacro makes a macro that gives something of a word's split.
func stemMacro(name string, give func(e *Expander, word string, s split) value) macro {
	return macro{name: name, needs: StemsResource, apply: func(e *Expander, _ *field, in value) value {
		if e.splitWord != in.Key {
			e.splitWord, e.split = in.Key, e.resources.Stems.split(in)
		}
		if e.split.at == 0 || e.split.at > len(in.text) {
			return e.unknown
		}
		return give(e, in.text, e.split)
	}}
}

func giveStem(_ *Expander, word string, s split) value   { return valueOf(word[:s.at]) }
func giveEnding(_ *Expander, word string, s split) value { return valueOf(word[s.at:]) }
func giveStemTags(e *Expander, _ string, s split) value  { return e.tagNames(s.stem) }
func giveStemFit(e *Expander, _ string, s split) value   { return e.tagNames(s.fitting) }

func (e *Expander) tagNames(set tagSet) value {
	start := len(e.text)
	for bit, tag := range e.resources.Stems.tags {
		if set>>bit&1 == 0 {
			continue
		}
		if len(e.text) > start {
			e.text = append(e.text, '|')
		}
		e.text = append(e.text, tag...)
	}
	return e.built(start)
}
