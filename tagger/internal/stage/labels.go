package stage

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/vec"
)

// The kinds of stage that label the tokens they are given. Each input's labels are
// a further column, and a stage without inputs reads the sentence's own columns.
var (
	WordLabels      Labeller = tokenLabels{"word labels", Words}
	CharacterLabels Labeller = tokenLabels{"character labels", Characters}
	// WordMarks gives each character its place in a word, so it can split text too.
	WordMarks = wordMarks{tokenLabels{"word marks", Characters}}
)

// KindFor returns the kind that labels such tokens with such labels.
func KindFor(characters bool, labels []string) Labeller {
	switch {
	case !characters:
		return WordLabels
	case MarksWords(labels):
		return WordMarks
	}
	return CharacterLabels
}

type tokenLabels struct {
	name string
	unit Unit
}

func (k tokenLabels) Name() string { return k.name }
func (k tokenLabels) Unit() Unit   { return k.unit }

func (k tokenLabels) Accepts(st *Stage) bool {
	readsOtherTokens := func(input *Stage) bool {
		return !input.GivesLabels() || input.ReadsCharacters() != (k.unit == Characters)
	}
	return st.Scorer != nil && !slices.ContainsFunc(st.Inputs, readsOtherTokens)
}

func (tokenLabels) Instance(d *Definition, s *corpus.Sentence, room *Instance) (*corpus.Sentence, error) {
	if len(d.Inputs) == 0 {
		return d.Table.aligned(s), nil
	}
	columns := vec.Resize(&room.Extra, len(d.Inputs))
	for c, input := range d.Inputs {
		if err := input.predict(s, vec.Resize(&columns[c], s.Len())); err != nil {
			return nil, err
		}
	}
	room.Sentence = *s
	room.Extra = columns
	return &room.Sentence, nil
}

// aligned puts a gap in input that lacks a gold column from the middle of the corpus.
func (t *Table) aligned(s *corpus.Sentence) *corpus.Sentence {
	if t.Gap < 1 || t.Gap > len(s.Extra) || t.Width != len(s.Extra)+2 || s.Labels != nil {
		return s
	}
	s = new(*s)
	s.Extra = slices.Insert(slices.Clone(s.Extra), t.Gap-1, nil)
	return s
}

type wordMarks struct{ tokenLabels }

func (k wordMarks) Accepts(st *Stage) bool { return k.tokenLabels.Accepts(st) && MarksWords(st.Labels) }

func (wordMarks) Split(st *Stage) SplitFunc {
	return Segmenter.Split(st)
}

// MarksWords reports whether the labels give a character's place in its word.
func MarksWords(labels []string) bool {
	return len(labels) > 1 && len(labels) <= 6 && slices.Contains(labels, "B") &&
		!slices.ContainsFunc(labels, func(label string) bool { return !beginsWord(label) && !continuesWord(label) })
}

func beginsWord(label string) bool { return label == "B" || label == "S" }

func continuesWord(label string) bool {
	return slices.Contains([]string{"M", "E", "I", "B2", "B3"}, label)
}
