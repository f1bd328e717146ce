package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
)

// A variation makes a sentence show what users bring and the corpora lack. It reports whether it could.
type variation func(s *corpus.Sentence, chance *rand.Rand) bool

// varied returns a changed copy of about one sentence in so many.
func varied(sentences []corpus.Sentence, oneIn int, vary variation) (copies []corpus.Sentence) {
	chance := rand.New(rand.NewPCG(0, uint64(oneIn)))
	for _, s := range sentences {
		if chance.IntN(oneIn) > 0 {
			continue
		}
		s = corpus.Sentence{Words: slices.Clone(s.Words), Labels: slices.Clone(s.Labels), Weight: s.Weight / 2}
		if vary(&s, chance) {
			copies = append(copies, s)
		}
	}
	return copies
}

func inLowerCase(s *corpus.Sentence, _ *rand.Rand) bool { return recase(s, strings.ToLower) }
func inCapitals(s *corpus.Sentence, _ *rand.Rand) bool  { return recase(s, strings.ToUpper) }

func recase(s *corpus.Sentence, change func(string) string) bool {
	for t, word := range s.Words {
		s.Words[t] = change(word)
	}
	return true
}

// emojiBlocks are the first and last characters of faces, things, animals and symbols.
var emojiBlocks = [][2]rune{{0x1f600, 0x1f64f}, {0x1f300, 0x1f3fa}, {0x1f400, 0x1f4fc}, {0x2600, 0x26ff}}

// withEmoji puts one or two in place of a comma or a full stop.
func withEmoji(label string) variation {
	return func(s *corpus.Sentence, chance *rand.Rand) bool {
		t := slices.IndexFunc(s.Words, func(word string) bool { return word == "," || word == "." })
		if t < 0 || strings.HasPrefix(s.Labels[t], "I-") {
			return false
		}
		block := emojiBlocks[chance.IntN(len(emojiBlocks))]
		emoji := string(block[0] + chance.Int32N(block[1]-block[0]+1))
		count := 1 + chance.IntN(2)
		s.Words = slices.Replace(s.Words, t, t+1, slices.Repeat([]string{emoji}, count)...)
		s.Labels = slices.Replace(s.Labels, t, t+1, slices.Repeat([]string{label}, count)...)
		return true
	}
}

var numberForms = []string{"-%d", "−%d", "+%d", "±%d", "-0.%d", "±0.%d", "%de-5", "1e%d", "%d²", "%d³", "%d⁴", "%d⁻³", "%d⁻¹", "%d½"}

// withOtherNumbers gives a whole number a sign or an exponent.
func withOtherNumbers(s *corpus.Sentence, chance *rand.Rand) bool {
	t := slices.IndexFunc(s.Words, func(word string) bool { return strings.Trim(word, "0123456789") == "" })
	if t < 0 || s.Labels[t] != "NUM" && s.Labels[t] != "CD" {
		return false
	}
	s.Words[t] = fmt.Sprintf(numberForms[chance.IntN(len(numberForms))], 1+chance.IntN(20))
	return true
}

// withJoinedClassifier makes one word of a determiner and the character after it,
// as other standards do, since text that is already split may follow one of those.
func withJoinedClassifier(s *corpus.Sentence, _ *rand.Rand) bool {
	for t := range s.Len() - 1 {
		joined := s.Words[t] + s.Words[t+1]
		if s.Labels[t] == "DET" && s.Labels[t+1] == "NOUN" && utf8.RuneCountInString(joined) == 2 {
			s.Words = slices.Replace(s.Words, t, t+2, joined)
			s.Labels = slices.Replace(s.Labels, t, t+2, "DET")
			return true
		}
	}
	return false
}

var shortWord = regexp.MustCompile(`^[a-z]{4,7}$`)

// withWordAsCompany gives a one-word organisation an everyday word for a name, or a partner with
// one, so that the context must tell. The words are those that follow "a" in the sentences.
func withWordAsCompany(sentences []corpus.Sentence) variation {
	var words []string
	for _, s := range sentences {
		for t, word := range s.Words {
			if t > 0 && s.Words[t-1] == "a" && shortWord.MatchString(word) {
				words = append(words, strings.ToUpper(word[:1])+word[1:])
			}
		}
	}
	slices.Sort(words)
	words = slices.Compact(words)
	return func(s *corpus.Sentence, chance *rand.Rand) bool {
		t := slices.Index(s.Labels, "B-ORG")
		if t < 0 || t+1 == s.Len() || s.Labels[t+1] != "O" || t > 0 && strings.EqualFold(s.Words[t-1], "the") {
			return false
		}
		if word := words[chance.IntN(len(words))]; chance.IntN(3) > 0 {
			s.Words[t] = word
		} else {
			s.Words = slices.Insert(s.Words, t, word, "and")
			s.Labels = slices.Insert(s.Labels, t, "B-ORG", "O")
		}
		return true
	}
}
