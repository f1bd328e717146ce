package stage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// Choices are what a caller adds to a model. No model file holds them.
type Choices struct {
	Tokenizer tokenize.Tokenizer // unless nil, it splits in place of the model
	Dict      *dictionary.Dictionary
	Resplits  bool // the first stage is another model's, and holds over a stage's own way to read
	OneStage  bool // the main stage was named, so no other gives entities
	// AllColumns makes each answer to a Query hold the labels of every stage among ColumnNames.
	AllColumns bool
}

// A Pipeline is a model with a caller's choices. It is immutable and safe to share.
type Pipeline struct {
	Model
	Choices
	// WordList is the stage that knows the words of the model's language.
	WordList *Stage
	// EntityTypes are those that FindEntities can give.
	EntityTypes []string

	hasEncoder   bool
	tokenizer    *Stage
	known        dictionary.Lexicon
	entityStages []*Stage // the one that holds where they disagree comes first
}

// NewPipeline settles once what would otherwise be asked for each text.
func NewPipeline(m Model, c Choices) *Pipeline {
	p := &Pipeline{Model: m, Choices: c, WordList: m.Main, known: dictionary.LexiconOf(c.Tokenizer), hasEncoder: m.HasEncoder()}
	if m.Splitter().Scorer != nil {
		p.WordList = m.Splitter()
	}
	if p.known == nil {
		p.known = p.WordList.Commonness
	}
	if c.Tokenizer != nil {
		p.tokenizer = Rules(&rules{tokenizer: c.Tokenizer})
	}
	if m.Main.FindsEntities() {
		p.entityStages = []*Stage{m.Main}
	}
	for _, st := range slices.Backward(m.Stages) {
		isOther := st != m.Main && st.FindsEntities() && !st.Kind.Traits().MarksWords
		if isOther && !(c.OneStage && m.Main.FindsEntities()) {
			p.entityStages = append(p.entityStages, st)
		}
	}
	if names := slices.DeleteFunc(slices.Clone(p.entityStages), func(st *Stage) bool { return st.RawText.Chunks }); len(names) > 0 {
		p.entityStages = names
	}
	for _, st := range p.entityStages {
		p.EntityTypes = append(p.EntityTypes, st.SpanTypes()...)
	}
	return p
}

// EntityStage returns the stage whose tokens entities are found in.
func (p *Pipeline) EntityStage() (*Stage, error) {
	if len(p.entityStages) == 0 {
		return nil, p.Main.ErrNoEntities()
	}
	return p.entityStages[0], nil
}

// ErrNoEntities is the error for asking a stage that finds none.
func (st *Stage) ErrNoEntities() error {
	if !st.GivesLabels() {
		return ErrNoLabels
	}
	return fmt.Errorf("the labels of the stage %q, such as %s, mark no entities: choose a stage whose labels mark spans, "+
		"or train one on annotated spans", st.Name, st.Labels[0])
}

// wordSplitter returns the stage that splits raw text into words for st.
func (p *Pipeline) wordSplitter(st *Stage) *Stage {
	switch {
	case p.tokenizer != nil:
		return p.tokenizer
	case st.RawText.AtSpaces && !p.Resplits:
		return fields
	}
	return p.Splitter()
}

// SplitterFor returns the stage that gives st its tokens in raw text.
func (p *Pipeline) SplitterFor(st *Stage) *Stage {
	switch {
	case st.Kind.Traits().Mixed:
		return mixedCharacters
	case st.ReadsCharacters() && !p.Splitter().givesCharacters():
		return characters
	}
	return p.wordSplitter(st)
}

func (st *Stage) givesCharacters() bool { return st.Scorer == nil && st.Kind.Traits().Characters }

// Split makes the words of each raw text its document's tokens.
func (p *Pipeline) Split(docs ...*Doc) error {
	err := splitEach(p.wordSplitter(p.Main), docs)
	for _, d := range docs {
		d.Tokens = d.matcher.Resplit(p.Dict, d.Text, d.Tokens, p.known)
	}
	return err
}

func splitEach(st *Stage, docs []*Doc) (err error) {
	if words, weighs := st.Scorer.(WordScorer); weighs && len(docs) > 1 {
		texts := vec.Resize(&docs[0].splittings, len(docs))
		for i, d := range docs {
			texts[i] = Splitting{d.Text, d.words[:0]}
		}
		words.SplitEach(texts)
		for i, d := range docs {
			d.words, d.Tokens = texts[i].Words, texts[i].Words
		}
		clear(texts)
		return nil
	}
	for i := 0; i < len(docs) && err == nil; i++ {
		d := docs[i]
		d.words, err = st.Kind.(Splitter).Split(st, d, d.words[:0], d.Text)
		d.Tokens = d.words
	}
	return err
}

// DictionaryTerms appends the dictionary's words that a search should find, after Split.
func (p *Pipeline) DictionaryTerms(dst []Span, d *Doc) []Span {
	return d.matcher.AppendTerms(dst, p.Dict, d.Text, d.Tokens, p.known)
}

// tokenize makes the tokens that st labels in each raw text its document's.
func (p *Pipeline) tokenize(st *Stage, docs ...*Doc) error {
	err := splitEach(p.SplitterFor(st), docs)
	for i := 0; p.Dict != nil && i < len(docs) && err == nil; i++ {
		err = p.applyDictionary(docs[i], st)
	}
	return err
}

// applyDictionary never joins characters, nor the words of a stage that finds entities,
// which could hide one. There it only adds a cut at either edge of the dictionary's own.
func (p *Pipeline) applyDictionary(d *Doc, st *Stage) error {
	if !st.FindsEntities() {
		if !st.ReadsCharacters() {
			d.Tokens = d.matcher.Resplit(p.Dict, d.Text, d.Tokens, p.known)
		}
		return nil
	}
	if err := p.match(d, st, p.known); err != nil || len(d.matches) == 0 {
		return err
	}
	d.matchedWords = slices.Clone(d.matchedWords) // they outlast the first sentence's layers
	var edges []int
	for _, m := range d.matches {
		edges = append(edges, m.Start, m.End)
	}
	d.Tokens = CutAtEdges(nil, d.Tokens, edges, d.Text)
	return nil
}

// match finds the entries that say something of entities, by the rule that words go by.
func (p *Pipeline) match(d *Doc, st *Stage, known dictionary.Lexicon) (err error) {
	words := d.Tokens
	if splitter := p.wordSplitter(st); st.ReadsCharacters() && splitter.Scorer != nil {
		known = p.known
		if words, err = d.WordsOf(splitter, d.Tokens); err != nil {
			return err
		}
	}
	if st.RawText.AtSpaces {
		known = nil // to know "Boston," is no reason to doubt "Boston"
	}
	d.matchedWords = d.matcher.Resplit(p.Dict, d.Text, words, known)
	d.matches = d.matcher.AppendMatches(d.matches[:0], p.Dict, d.Text, d.matchedWords)
	d.matches = slices.DeleteFunc(d.matches, func(m dictionary.Match) bool {
		return p.Dict.IsGuess(m) || !slices.ContainsFunc(p.entityStages, func(st *Stage) bool { return st.entityType(m) != "" })
	})
	if st.RawText.AtSpaces {
		d.matchedWords = words
		d.matches = widened(d.matches, words, d.Text)
	}
	return nil
}

// widened makes each match take in the punctuation of the words at its ends, which a
// stage that splits at white space never saw apart. It drops a match that would take in more.
func widened(matches []dictionary.Match, words []Span, text string) []dictionary.Match {
	isMarks := func(s string) bool { return strings.TrimLeftFunc(s, unicode.IsPunct) == "" }
	kept, free := matches[:0], 0
	for _, m := range matches {
		first, _ := slices.BinarySearchFunc(words, m.Start+1, byEnd)
		last, _ := slices.BinarySearchFunc(words, m.End, byEnd)
		if last == len(words) || m.Start < words[first].Start || m.End <= words[last].Start {
			continue // a caller's tokenizer left that text out
		}
		whole := Span{Start: words[first].Start, End: words[last].End}
		if free <= whole.Start && isMarks(text[whole.Start:m.Start]) && isMarks(text[m.End:whole.End]) {
			m.Span = whole
			kept = append(kept, m)
		}
		free = whole.End
	}
	return kept
}
