package stage

import (
	"math/bits"

	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// CharacterSpans is the kind of stage that finds entities in a script without
// spaces. It labels characters, so a wrong cut cannot hide a name, and its two
// inputs, a segmenter and a tagger, tell it the words and tags around each.
var CharacterSpans Labeller = &characterSpans{traits{Name: "character spans", Characters: true, TakesWords: true}}

type characterSpans struct{ traits }

func (*characterSpans) Accepts(st *Stage) bool {
	if st.Scorer == nil || len(st.Inputs) != 2 || !SuitsCharacters(st.Scheme) {
		return false
	}
	return st.Inputs[0].Splits() && st.Inputs[1].GivesLabels() && !st.Inputs[1].ReadsCharacters()
}

// SuitsCharacters reports whether a word's label says what those of its characters are.
func SuitsCharacters(s scheme.Scheme) bool {
	return s != scheme.None && s.Base() != scheme.IOB1 && s.Base() != scheme.IOE1
}

// noWord stands before the first word and after the last.
const noWord = "_"

// places are a character's in its word. Its number has a bit for being first and one for being last.
var places = new(layer.Builder).Column([]string{"M", "B", "E", "S"})

// Show gives each character its word, its place in that, the word's tag, the words
// before and after, and their tags.
func (*characterSpans) Show(in *Instance, st *Definition, d *Doc, tokens []Span) error {
	words, err := d.WordsOf(st.Inputs[0], tokens)
	if err != nil {
		return err
	}
	tags, err := d.LabelsOf(st.Inputs[1], words)
	if err != nil {
		return err
	}
	in.spell(d.Text, tokens)

	// The columns share their values, which end with noWord.
	in.strings.Reset()
	in.texts = in.texts[:0]
	for _, word := range words {
		in.texts = append(in.texts, word.In(d.Text))
	}
	in.texts = append(in.texts, noWord)
	wordValues := in.strings.Column(in.texts)
	tagValues := st.Inputs[1].paddedLabels
	in.Columns = append(in.Columns, wordValues, places, tagValues, wordValues, wordValues, tagValues, tagValues)
	numbers := in.number(len(in.spans))

	wordAt := func(i int) (word, tag int) {
		if i < 0 || i >= len(words) {
			return len(words), len(tagValues.Values) - 1
		}
		return i, tags.Numbers[i]
	}
	i := 0
	for t, character := range in.spans {
		for i < len(words)-1 && words[i].End <= character.Start {
			i++
		}
		numbers[0][t], numbers[2][t] = wordAt(i)
		numbers[1][t] = placeIn(words, i, character)
		numbers[3][t], numbers[5][t] = wordAt(i - 1)
		numbers[4][t], numbers[6][t] = wordAt(i + 1)
	}
	return nil
}

// spell makes the characters of the tokens, at least one of each, the first column.
func (in *Instance) spell(text string, tokens []Span) {
	in.spans = in.spans[:0]
	parts := vec.Resize(&in.Parts, len(tokens))
	for t, token := range tokens {
		first := len(in.spans)
		if size := token.End - token.Start; size > 1 && size != bits.LeadingZeros8(^text[token.Start]) { // as its first byte gives it
			in.spans = tokenize.Characters{}.AppendSpans(in.spans, token.In(text))
			shift(in.spans[first:], token.Start)
		}
		if len(in.spans) == first {
			in.spans = append(in.spans, token)
		}
		parts[t] = len(in.spans) - first
	}
	in.Reset(text, in.spans)
	in.Parts = parts
}

func placeIn(words []Span, i int, character Span) (place int) {
	if i < len(words) && character.Start <= words[i].Start {
		place |= 1
	}
	if i < len(words) && character.End >= words[i].End {
		place |= 2
	}
	return place
}
