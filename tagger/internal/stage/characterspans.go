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
var places = layer.Constant("M", "B", "E", "S")

// wordColumns is how many columns tell of a character and its own word, without any tag.
const wordColumns = 3

// Show gives each character its word, its place in that, the word's tag, the words
// before and after, and their tags. For a scorer that reads only the first two, no tagger runs.
func (*characterSpans) Show(in *Instance, st *Definition, d *Doc, tokens []Span) error {
	words, err := d.WordsOf(st.Inputs[0], tokens)
	if err != nil {
		return err
	}
	in.spell(d.Text, tokens, tokenize.Characters{})
	in.Columns = append(in.Columns, layer.Column{Text: d.Text, Values: words}, places)
	numbers := in.number(len(in.spans))
	i := 0
	for t, character := range in.spans {
		if i < len(words)-1 {
			i += count(words[i].End <= character.Start)
		}
		for i < len(words)-1 && words[i].End <= character.Start { // a caller's tokens may leave words out
			i++
		}
		numbers[0][t], numbers[1][t] = i, placeIn(words, i, character)
	}
	if 0 < in.wanted && in.wanted <= wordColumns && len(words) > 0 {
		return nil
	}
	tags, err := d.LabelsOf(st.Inputs[1], words)
	if err == nil {
		in.showNeighbours(words, tags)
	}
	return err
}

// showNeighbours adds the columns from the tag on. They share their values, which end with noWord.
func (in *Instance) showNeighbours(words []Span, tags layer.Column) {
	in.strings.Reset()
	in.texts = in.texts[:0]
	for _, word := range words {
		in.texts = append(in.texts, word.In(in.Columns[0].Text))
	}
	in.texts = append(in.texts, noWord)
	wordValues := in.strings.Column(in.texts)
	in.Columns = append(in.Columns[:1], wordValues, places, tags, wordValues, wordValues, tags, tags)
	numbers := in.number(len(in.spans))
	wordAt := func(i int) (word, tag int) {
		if i < 0 || i >= len(words) {
			return len(words), len(tags.Values) - 1
		}
		return i, tags.Numbers[i]
	}
	for t, i := range numbers[0] {
		_, numbers[2][t] = wordAt(i)
		numbers[3][t], numbers[5][t] = wordAt(i - 1)
		numbers[4][t], numbers[6][t] = wordAt(i + 1)
	}
}

// spell makes the characters of the tokens, at least one of each, the first column.
func (in *Instance) spell(text string, tokens []Span, characters spanner) {
	in.spans = in.spans[:0]
	parts := vec.Resize(&in.Parts, len(tokens))
	for t, token := range tokens {
		first := len(in.spans)
		if size := token.End - token.Start; size > 1 && size != bits.LeadingZeros8(^text[token.Start]) { // as its first byte gives it
			in.spans = characters.AppendSpans(in.spans, token.In(text))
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

func placeIn(words []Span, i int, character Span) int {
	if i >= len(words) {
		return 0
	}
	return count(character.Start <= words[i].Start) + 2*count(character.End >= words[i].End)
}

// count is 1 for true. It takes no branch, where the ends of words could not be predicted.
func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
