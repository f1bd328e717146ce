package stage

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
)

// The kinds of stage that label the tokens they are given. Each input's labels are
// a further column, and a stage without inputs reads the sentence's own columns.
var (
	WordLabels      Labeller = &tokenLabels{traits{Name: "word labels", Plain: true}}
	CharacterLabels Labeller = &tokenLabels{traits{Name: "character labels", Plain: true, Characters: true}}
	// WordMarks gives each character its place in a word, so it can split text too.
	WordMarks = &wordMarks{tokenLabels{traits{
		Name: "word marks", Plain: true, Characters: true, MarksWords: true, Split: "segmenter", Unspaced: true,
	}}}
)

type tokenLabels struct{ traits }

func (k *tokenLabels) Accepts(st *Stage) bool {
	readsOtherTokens := func(input *Stage) bool { return !input.GivesLabels() || input.ReadsCharacters() != k.Characters }
	isPlain := st.Scheme == scheme.None && !st.RawText.Records && st.Head == nil
	return st.Scorer != nil && !slices.ContainsFunc(st.Inputs, readsOtherTokens) && (isPlain && st.description.Shortlists || !k.Spells)
}

func (*tokenLabels) Show(in *Instance, st *Definition, d *Doc, tokens []Span) error {
	in.Reset(d.Text, tokens)
	in.Source = d.source(tokens)
	switch {
	case in.Source == nil:
	case len(st.Inputs) == 0:
		in.Source = st.Table.aligned(in.Source)
	case in.Source.Extra != nil:
		in.Source = new(*in.Source)
		in.Source.Extra = nil
	}
	for _, input := range st.Inputs {
		labels, err := d.LabelsOf(input, tokens)
		if err != nil {
			return err
		}
		in.Columns = append(in.Columns, labels)
	}
	return nil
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

func (k *wordMarks) Accepts(st *Stage) bool {
	return k.tokenLabels.Accepts(st) && MarksWords(st.Labels)
}

func (*wordMarks) Split(st *Stage, d *Doc, dst []Span, text string) ([]Span, error) {
	return Segmenter.Split(st, d, dst, text)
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
