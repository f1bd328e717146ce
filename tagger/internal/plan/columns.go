package plan

import (
	"errors"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/methods"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// nameColumn calls CoNLL-U's LEMMA and FEATS by name, unless the initial model learnt them by number.
func (p *plan) nameColumn() {
	name := map[string]string{"2": stage.LemmaName, "5": stage.FeatsName}[p.Label]
	byNumber := func(st *stage.Stage) bool { return st.Table.Label == p.Label }
	if name != "" && p.sentences[0].Format == corpus.CoNLLU && !slices.ContainsFunc(p.model.Stages, byNumber) {
		p.Label = name
	}
}

func (p *plan) learnsLemmas() bool {
	if p.Init != nil && p.Init.Named(p.Stage) != nil {
		return p.Init.Named(p.Stage).Kind.Traits().Spells
	}
	return strings.EqualFold(p.Label, stage.LemmaName) || p.Stage == stage.LemmaName
}

// planLemmas is planLabelling for labels of no fixed set.
func (p *plan) planLemmas() (*labelling, error) {
	if err := p.checkLabelled(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.sentences, isFilled) {
		return nil, stage.Located(&p.sentences[0], 0, errors.New("no token of the corpus has a lemma"))
	}
	if p.Method != "" && p.Method != methods.Default.Name {
		return nil, option.Errorf("the method %s cannot learn lemmas: train without %v", p.Method, option.Named("Method"))
	}
	l := &labelling{plan: p, method: methods.For(stage.Lemmas, methods.Default)}
	d := &l.definition
	*d = stage.Definition{Name: p.Stage, Kind: stage.Lemmas, Labels: stage.NoLabels, Table: p.table()}
	if d.Name == "" {
		d.Name = stage.LemmaName
	}
	if p.Init != nil && p.Init.Named(d.Name) != nil && p.Init.Named(d.Name).Kind.Traits().Spells {
		l.base = p.Init.Named(d.Name)
		d.Inputs = l.base.Inputs
	}
	if err := l.chooseInputs(); err != nil {
		return nil, err
	}
	d.Kind = stage.Lemmas
	l.chooseRawText()
	d.RawText.Records = false
	return l, nil
}

func isFilled(s corpus.Sentence) bool {
	return slices.ContainsFunc(s.Labels, func(label string) bool { return label != "_" })
}

// earlierColumns returns the initial model's stages that a new one for FEATS or lemmas reads by default.
func (l *labelling) earlierColumns() (inputs []*stage.Stage) {
	column := l.definition.UsualName()
	if l.Init == nil || !l.method.ReadsColumns || column != stage.FeatsName && column != stage.LemmaName {
		return nil
	}
	for _, name := range stage.ColumnNames[:slices.Index(stage.ColumnNames, column)] {
		if st := l.Init.Named(name); st != nil && isReadable(st) && st.ReadsCharacters() == l.definition.ReadsCharacters() {
			inputs = append(inputs, st)
		}
	}
	return inputs
}

// isReadable reports whether a stage needs only the tokens, and gives labels of a fixed set.
func isReadable(st *stage.Stage) bool {
	return st.Columns() <= 1 && !st.Table.Attributes && !st.Kind.Traits().Spells
}

// stemsOf returns those that the lemmas of a treebank show, or nil.
func stemsOf(sentences []corpus.Sentence) *template.Stems {
	var words, lemmas, tags []string
	withLemmas, _ := corpus.WithColumn(sentences, stage.LemmaName)
	withTags, _ := corpus.WithColumn(sentences, stage.UPOSName)
	for i := range sentences {
		if s := &withLemmas[i]; len(s.Labels) == s.Len() {
			words = append(words, s.Words...)
			lemmas = append(lemmas, s.Labels...)
			tags = append(tags, withTags[i].Labels...)
		}
	}
	return template.NewStems(words, lemmas, tags)
}
