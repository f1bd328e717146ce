package stage

import (
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// CharacterSpans is the kind of stage that finds entities in a script without
// spaces. It labels characters, so a wrong cut cannot hide a name, and its two
// inputs, a segmenter and a tagger, tell it the words and tags around each.
var CharacterSpans Labeller = characterSpans{}

// The columns that follow the character itself.
const (
	wordColumn = iota
	placeColumn
	tagColumn
	previousWordColumn
	nextWordColumn
	previousTagColumn
	nextTagColumn
	contextColumns
)

type characterSpans struct{}

func (characterSpans) Name() string { return "character spans" }
func (characterSpans) Unit() Unit   { return Characters }

func (characterSpans) Accepts(st *Stage) bool {
	if st.Scorer == nil || len(st.Inputs) != 2 || !SuitsCharacters(st.Scheme) {
		return false
	}
	_, splits := st.Inputs[0].Kind.(Splitter)
	return splits && st.Inputs[1].GivesLabels() && !st.Inputs[1].ReadsCharacters()
}

// SuitsCharacters reports whether a word's label says what those of its characters are.
func SuitsCharacters(s scheme.Scheme) bool {
	return s != scheme.None && s.Base() != scheme.IOB1 && s.Base() != scheme.IOE1
}

func (characterSpans) Instance(d *Definition, s *corpus.Sentence, room *Instance) (*corpus.Sentence, error) {
	text, offsets := wordsInText(s)
	room.tokens = room.tokens[:0]
	for t := range vec.Resize(&room.Parts, s.Len()) {
		before := len(room.tokens)
		room.tokens = appendCharacters(room.tokens, text, offsets[t])
		room.Parts[t] = len(room.tokens) - before
	}
	var err error
	room.words, err = d.Inputs[0].split(room.words[:0], text)
	if err == nil {
		err = d.Inputs[1].predictTokens(room.words)
	}
	if err != nil {
		return nil, err
	}
	room.spread()
	return &room.Sentence, nil
}

// appendCharacters appends at least one token.
func appendCharacters(dst []Token, text string, word corpus.Offsets) []Token {
	first := len(dst)
	if _, size := utf8.DecodeRuneInString(text[word.Start:]); word.Start+size < word.End {
		dst = tokenize.Characters{}.AppendTokens(dst, text[word.Start:word.End])
	}
	if len(dst) == first {
		return appendToken(dst, text, word.Start, word.End)
	}
	for i := first; i < len(dst); i++ {
		dst[i].Start += word.Start
		dst[i].End += word.Start
	}
	return dst
}

// spread gives each character, in tokens, what is known of its word and that word's neighbours.
func (room *Instance) spread() {
	n := len(room.tokens)
	characters := vec.Resize(&room.Words, n)
	columns := vec.Resize(&room.Extra, contextColumns)
	for c := range columns {
		vec.Resize(&columns[c], n)
	}
	edge := Token{Text: "_", Label: "_"}
	wordAt := func(i int) *Token {
		if i < 0 || i >= len(room.words) {
			return &edge
		}
		return &room.words[i]
	}
	i := 0
	for t, character := range room.tokens {
		for i < len(room.words)-1 && room.words[i].End <= character.Start {
			i++
		}
		previous, word, next := wordAt(i-1), wordAt(i), wordAt(i+1)
		characters[t] = character.Text
		columns[wordColumn][t] = word.Text
		columns[placeColumn][t] = placeIn(word, character)
		columns[tagColumn][t] = word.Label
		columns[previousWordColumn][t] = previous.Text
		columns[nextWordColumn][t] = next.Text
		columns[previousTagColumn][t] = previous.Label
		columns[nextTagColumn][t] = next.Label
	}
}

func placeIn(word *Token, character Token) string {
	switch first, last := character.Start <= word.Start, character.End >= word.End; {
	case first && last:
		return "S"
	case first:
		return "B"
	case last:
		return "E"
	}
	return "M"
}
