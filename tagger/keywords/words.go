package keywords

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/tagger"
)

// A class says what part a word may take in a phrase.
type class uint8

const (
	function  class = iota // none
	link                   // the of in Bank of America
	verb                   // Chinese, where a verb is often a noun in all but its tag
	adjective              // seldom the last
	noun
	name
)

// A word is a token, or several that hyphens join.
type word struct {
	start, end int
	form       string // folded
	key        string // the same for all its spellings and, in a noun, for its plural
	tag        string
	class      class
	isUnspaced bool // Chinese, or in another script without spaces
	continues  bool // it may be in one phrase with the word before
	isGloss    bool // it opens a parenthesis
}

func (w *word) isInName() bool { return !w.isUnspaced && (w.class == name || w.class == link) }

// A reader finds the words of a text, and reuses its memory.
type reader struct {
	stream tagger.Stream
	text   string
	words  []word
}

// read visits the words of some whole sentences at a time.
func (r *reader) read(ctx context.Context, e *Extractor, text string, visit func([]word)) error {
	if e.paragraphs {
		text = tagger.Unwrap(text)
	}
	r.text, r.stream.Model, r.stream.Context = text, e.model, ctx
	for tokens, err := range r.stream.Tags(text) {
		if err != nil {
			return err
		}
		r.words = r.words[:0]
		for len(tokens) > 0 {
			n := compoundLen(tokens)
			r.words = append(r.words, r.newWord(e, tokens[:n]))
			tokens = tokens[n:]
		}
		for i := 1; i < len(r.words); i++ {
			r.relate(&r.words[i-1], &r.words[i], r.words[i+1:])
		}
		visit(r.words)
	}
	return nil
}

// compoundLen counts the tokens of the first word: three for open-source, and most often one.
func compoundLen(tokens []tagger.Token) int {
	const longest = 7
	n := 1
	for n < longest && n+1 < len(tokens) && isHyphen(tokens[n-1], tokens[n], tokens[n+1]) {
		n += 2
	}
	return n
}

func isHyphen(before, t, after tagger.Token) bool {
	isPart := func(t tagger.Token) bool { return t.Label != "PUNCT" && !isUnspaced(t.Text) }
	return (t.Text == "-" || t.Text == "‐" || t.Text == "‑") && before.End == t.Start && t.End == after.Start && isPart(before) && isPart(after)
}

func isUnspaced(text string) bool { return strings.ContainsFunc(text, fold.IsUnspaced) }

func (r *reader) newWord(e *Extractor, tokens []tagger.Token) word {
	last := tokens[len(tokens)-1]
	w := word{start: tokens[0].Start, end: last.End, tag: last.Label, isUnspaced: isUnspaced(last.Text)}
	w.form = e.fold(r.text[w.start:w.end])
	w.key = w.form
	w.class = classOf(w.tag, w.isUnspaced)
	switch {
	case !isLexical(w.key), !w.isUnspaced && saysNoTopic[w.key]:
		w.class = function
	case w.class != function || len(tokens) == 1:
	case w.tag == "NUM" || w.tag == "ADP": // GPT-4, follow-up
		w.class = noun
	default:
		w.class = adjective
	}
	if w.class >= noun && !w.isUnspaced && e.singular != nil && mayBePlural(w.form) {
		head := strings.LastIndexByte(w.form, '-') + 1
		w.key = w.form[:head] + e.singular(w.form[head:])
	}
	return w
}

// mayBePlural spares the lemmatiser most names, for which it is slow.
func mayBePlural(noun string) bool {
	return len(noun) > 3 && (strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "men") || strings.HasSuffix(noun, "children"))
}

// relate settles what a word's neighbours show.
func (r *reader) relate(before, w *word, after []word) {
	w.isGloss = before.key == "("
	if !r.areAdjacent(before, w) {
		return
	}
	switch {
	case w.isUnspaced:
		if isMeasure := (before.tag == "NUM" || before.tag == "DET") && utf8.RuneCountInString(w.key) == 1; isMeasure {
			w.class = function
		}
	case before.isUnspaced || before.class < noun:
	case w.tag == "NUM" && isVersion(w.key) && strings.ContainsFunc(r.text[before.start:before.end], unicode.IsUpper):
		before.class, w.class = name, name
	case w.key == "of" && before.class == name && len(after) > 0 && after[0].class == name:
		w.class = link
	}
	w.continues = w.class != function && before.class != function
}

// isVersion accepts the number in iPhone 15 or Python 3.12, and no year.
func isVersion(number string) bool {
	major, _, _ := strings.Cut(number, ".")
	return len(major) <= 3 && strings.Trim(number, "0123456789.") == ""
}

// saysNoTopic has English quantifiers and words of time, which are tagged as adjectives, nouns and names.
var saysNoTopic = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`many much more most few fewer less least several various other others such same own
		certain enough last next lot lots today tonight yesterday tomorrow a.m. p.m. monday tuesday wednesday thursday friday
		saturday sunday january february march april may june july august september october november december`) {
		set[word] = true
	}
	return set
}()

func classOf(tag string, isUnspaced bool) class {
	switch {
	case tag == "PROPN":
		return name
	case tag == "NOUN", tag == "X":
		return noun
	case tag == "ADJ":
		return adjective
	case tag == "VERB" && isUnspaced:
		return verb
	}
	return function
}

// isLexical leaves out numbers, alone or with a Chinese unit, and punctuation and addresses.
func isLexical(text string) bool {
	isAddress := strings.Contains(text, "://") || strings.Contains(text, "@") || strings.HasPrefix(text, "www.")
	afterNumber := strings.TrimLeft(text, "0123456789.")
	next, _ := utf8.DecodeRuneInString(afterNumber)
	isAmount := afterNumber != text && fold.IsUnspaced(next)
	return !isAddress && !isAmount && strings.ContainsFunc(text, unicode.IsLetter)
}

// areAdjacent allows one space, except between Chinese words, where it parts a heading from what follows.
func (r *reader) areAdjacent(before, after *word) bool {
	gap := r.text[before.end:after.start]
	space, size := utf8.DecodeRuneInString(gap)
	return gap == "" || size == len(gap) && unicode.Is(unicode.Zs, space) && !(before.isUnspaced && after.isUnspaced)
}
