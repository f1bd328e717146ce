package stage

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// Writing is what the tokens of a corpus show of how its text is written.
type Writing struct {
	Han        bool // mostly Chinese characters
	Unspaced   bool // mostly in a script without spaces between words
	Characters bool // a token is a character, not a word
	English    bool
}

// englishWords make up a fifth of English prose and a tenth of its chat, and are
// rare in other languages. One word in englishShare is enough.
var englishWords = strings.Fields("the and to of you that it with this they she have are from my his be not")

const englishShare = 25

// WritingOf looks at the first words of a corpus.
func WritingOf(words iter.Seq[string]) Writing {
	const sample = 50000
	var letters, han, english, unspaced, long, unspacedLong int
	var graphemes []Token
	for word := range words {
		r, _ := utf8.DecodeRuneInString(word)
		if !unicode.IsLetter(r) {
			continue
		}
		letters++
		graphemes = tokenize.Characters{}.AppendTokens(graphemes[:0], word)
		isLong := min(len(graphemes)-1, 1)
		long += isLong
		if fold.IsUnspaced(r) {
			unspaced++
			unspacedLong += isLong
		}
		if unicode.Is(unicode.Han, r) {
			han++
		}
		if slices.Contains(englishWords, strings.ToLower(word)) {
			english++
		}
		if letters == sample {
			break
		}
	}
	w := Writing{Han: han*2 > letters, Unspaced: unspaced*2 > letters}
	// Character corpora often keep Latin words whole, so those do not count there.
	w.Characters = w.Unspaced && unspacedLong*50 < unspaced || letters > 0 && long == 0
	w.English = !w.Unspaced && english*englishShare > letters
	return w
}

// Rules returns how a model without a segmenter divides such text.
func (w Writing) Rules() Splitter {
	switch {
	case w.Characters:
		return CharacterRules
	case w.Unspaced:
		return NoRules
	}
	return EnglishRules
}

// WordsOf yields every token of a corpus.
func WordsOf(sentences []corpus.Sentence) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range sentences {
			for _, word := range sentences[i].Words {
				if !yield(word) {
					return
				}
			}
		}
	}
}

// wordsInText is Sentence.Placed for words that may not overlap, spaced as their script is.
func wordsInText(s *corpus.Sentence) (string, []corpus.Offsets) {
	return InOrder(s).Placed(func() bool { return !WritingOf(slices.Values(s.Words)).Unspaced })
}

// InOrder returns s, or only its words if their places overlap, as those of search terms do.
func InOrder(s *corpus.Sentence) *corpus.Sentence {
	for t := 1; t < len(s.Offsets); t++ {
		if s.Offsets[t].Start < s.Offsets[t-1].End {
			return &corpus.Sentence{Words: s.Words}
		}
	}
	return s
}

// ShowsWordMarks reports whether a corpus labels characters by their place in a word.
func ShowsWordMarks(sentences []corpus.Sentence, unknown string) bool {
	var labels []string
	for i := range sentences {
		for _, label := range sentences[i].Labels {
			if label == unknown || slices.Contains(labels, label) {
				continue
			}
			if !beginsWord(label) && !continuesWord(label) {
				return false
			}
			labels = append(labels, label)
		}
	}
	return MarksWords(labels)
}

// JoinCharacters turns characters that are labelled by their places into words.
func JoinCharacters(sentences []corpus.Sentence) (joined []corpus.Sentence) {
	for _, s := range sentences {
		var words []string
		for t, character := range s.Words {
			if t == 0 || s.Labels == nil || !continuesWord(s.Labels[t]) {
				words = append(words, "")
			}
			words[len(words)-1] += character
		}
		joined = append(joined, corpus.Sentence{Words: words, Weight: s.Weight})
	}
	return joined
}
