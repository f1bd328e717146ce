package crfscorer

import (
	"fmt"
	"math"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// ownHead is the head of attributes that come from the input or from a
// function. No template can begin with it.
const ownHead = "@"

// Sources are where attributes come from, besides those of the input.
type Sources struct {
	Templates *template.Templates
	Resources template.Resources
	WordTags  template.WordTags
	Functions []stage.Function
}

func (src *Sources) newExpander() *template.Expander {
	return src.Templates.NewExpander(src.Resources, src.WordTags)
}

// hasOwn reports whether eachOwn may emit anything.
func (src *Sources) hasOwn(s *corpus.Sentence) bool {
	return s != nil && s.Attributes != nil || len(src.Functions) > 0
}

// eachOwn emits the attributes at t that templates do not give.
func (src *Sources) eachOwn(s *corpus.Sentence, t int, edge bool, emit func(name string, value float64)) {
	if !edge && s.Attributes != nil {
		for _, a := range s.Attributes[t] {
			emit(a.Name, a.Value)
		}
	}
	if len(src.Functions) > 0 && s.Labels != nil { // gold labels must not leak into features
		s = new(*s)
		s.Labels = nil
	}
	for _, f := range src.Functions {
		emitter := f.State
		if edge {
			emitter = f.Transition
		}
		if emitter != nil {
			emitter(s, t, func(name string, value float64) { emit(f.Name+":"+name, value) })
		}
	}
}

func checkValue(name string, value float64) error {
	if !(math.Abs(value) <= crf.MaxValue) {
		return fmt.Errorf("attribute %q has the value %v, and the limit is ±%g", name, value, crf.MaxValue)
	}
	return nil
}

func (src *Sources) hasEdges() bool {
	return slices.ContainsFunc(src.Templates.List, func(t template.Template) bool { return t.Edge }) ||
		slices.ContainsFunc(src.Functions, func(f stage.Function) bool { return f.Transition != nil })
}

// A columnReader picks the columns that some templates read.
type columnReader struct {
	templates *template.Templates
	columns   []layer.Column
	builder   layer.Builder
	blank     corpus.Sentence
}

func newColumnReader(ts *template.Templates) columnReader {
	return columnReader{templates: ts, columns: make([]layer.Column, ts.Columns())}
}

// read returns columns that are valid until the next call.
func (r *columnReader) read(s *corpus.Sentence) ([]layer.Column, error) { return r.complete(nil, s) }

// complete is read for the columns after some that are given. The sentence may be nil.
func (r *columnReader) complete(given []layer.Column, s *corpus.Sentence) ([]layer.Column, error) {
	if s == nil {
		s = &r.blank
	} else if s.Attributes != nil && len(s.Attributes) != s.Len() {
		return nil, fmt.Errorf("%d words have %d lists of attributes", s.Len(), len(s.Attributes))
	}
	complete := true
	r.builder.Reset()
	for c := copy(r.columns, given); c < len(r.columns); c++ {
		r.columns[c] = r.builder.Column(s.Column(c))
		complete = complete && r.columns[c].Len() == r.columns[0].Len()
	}
	if complete {
		return r.columns, nil
	}
	return r.columns, r.templates.CheckColumns(func(c int) string {
		switch {
		case r.columns[c].Len() == r.columns[0].Len():
			return ""
		case s.Labels != nil:
			return "which is the label column or is not in the corpus (columns count from 0)"
		}
		return "which the input lacks (columns count from 0)"
	})
}

// pickFunctions returns the named functions from those supplied.
func pickFunctions(names []string, supplied []stage.Function) (picked []stage.Function, err error) {
	for _, name := range names {
		i := slices.IndexFunc(supplied, func(f stage.Function) bool { return f.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("the model needs the feature function %q, which only a Go program can supply, to Open", name)
		}
		picked = append(picked, supplied[i])
	}
	return picked, nil
}

func (src *Sources) functionNames() (names []string) {
	for _, f := range src.Functions {
		names = append(names, f.Name)
	}
	return names
}
