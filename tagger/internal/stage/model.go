package stage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoLabels is tagger.ErrNoLabels.
var ErrNoLabels = errors.New("this model only splits text into words: segment with it, or train one on tagged words")

// A Model is what a model file holds. It is immutable.
type Model struct {
	// The first of the Stages is a Splitter, and the others are Labellers.
	Stages []*Stage
	// Main is the one of them that answers when none is named. It gives labels if any does.
	Main *Stage
}

// NewModel returns a model that only splits.
func NewModel(first *Stage) Model { return Model{[]*Stage{first}, first} }

// IsSound reports whether a model, which may come from any file, is as its fields say.
func (m Model) IsSound() bool {
	onlySplits := func(st *Stage) bool { return !st.GivesLabels() }
	return m.Splitter().Splits() && !slices.ContainsFunc(m.Stages[1:], onlySplits) && (m.Main.GivesLabels() || len(m.Stages) == 1)
}

// Splitter returns the first stage.
func (m Model) Splitter() *Stage { return m.Stages[0] }

// Named returns the stage that gives labels under a name, or nil.
func (m Model) Named(name string) *Stage {
	for _, st := range m.Stages {
		if st.Name == name && st.GivesLabels() {
			return st
		}
	}
	return nil
}

// Find is Named, with an error that lists the choices.
func (m Model) Find(name string) (*Stage, error) {
	if st := m.Named(name); st != nil {
		return st, nil
	}
	var names []string
	for _, st := range m.Stages {
		if st.GivesLabels() {
			names = append(names, st.Name)
		}
	}
	if len(names) == 0 {
		return nil, ErrNoLabels
	}
	return nil, fmt.Errorf("the model has no stage called %q: it gives %s", name, strings.Join(names, ", "))
}

// Labeller returns the main stage if it gives labels, and otherwise nil.
func (m Model) Labeller() *Stage {
	if m.Main.GivesLabels() {
		return m.Main
	}
	return nil
}

// SpanStage returns the main stage if it finds entities, or else the first that does, or nil.
func (m Model) SpanStage() *Stage {
	if m.Main.FindsEntities() {
		return m.Main
	}
	if i := slices.IndexFunc(m.Stages, (*Stage).FindsEntities); i >= 0 {
		return m.Stages[i]
	}
	return nil
}

// WithSplitter replaces the first stage. One that gives labels too stays for those.
func (m Model) WithSplitter(first *Stage) Model {
	rest := m.Stages[1:]
	if old := m.Splitter(); old.GivesLabels() {
		rest = m.Stages
	}
	if first.GivesLabels() { // it is only to split, and its name may be taken
		d := first.Definition
		d.Name = SplitName
		d.Kind = Segmenter
		first = New(d, first.Scorer)
	}
	m.Stages = append([]*Stage{first}, rest...)
	if !m.Main.GivesLabels() {
		m.Main = first
	}
	return m
}

// WithLabeller makes a stage the main one. It takes the place of any with its name.
func (m Model) WithLabeller(st *Stage) Model {
	stages := slices.Clone(m.Stages)
	i := slices.Index(stages, m.Named(st.Name))
	switch {
	case i > 0 || i == 0 && st.Splits():
		stages[i] = st
	case st.Splits() && stages[0].givesCharacters():
		stages[0] = st
	case i == 0:
		stages = slices.Concat([]*Stage{Rules(CharacterRules), st}, stages[1:])
	default:
		stages = append(stages, st)
	}
	return Model{stages, st}
}

// WithoutMasks returns a model whose stages decode without their label schemes.
func (m Model) WithoutMasks() Model {
	unmasked := Model{slices.Clone(m.Stages), m.Main}
	for i, st := range m.Stages {
		if !st.GivesLabels() || !st.Masked {
			continue
		}
		d := st.Definition
		d.Masked = false
		unmasked.Stages[i] = New(d, st.Scorer)
		if st == m.Main {
			unmasked.Main = unmasked.Stages[i]
		}
	}
	return unmasked
}
