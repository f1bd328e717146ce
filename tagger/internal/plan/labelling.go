package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A labelling is the plan for the stage that gives labels.
type labelling struct {
	*plan
	definition stage.Definition
	base       *stage.Stage // to continue from; may be nil
	seen       []string     // the corpus's labels, sorted
	method     *stage.Method
	decisions  []string
}

func (p *plan) planLabelling() (*labelling, error) {
	if p.learnsLemmas() {
		return p.planLemmas()
	}
	if p.Lemmas != nil {
		return nil, option.Errorf("%v is for a stage that learns lemmas", option.Named("Lemmas"))
	}
	l := &labelling{plan: p}
	counts, err := l.countLabels()
	if err != nil {
		return nil, err
	}
	found := stage.SchemeOf(p.sentences, p.Unknown)
	d := &l.definition
	d.Scheme = found.Scheme
	d.Kind, _ = l.offer(l.seen).Best()
	d.Table = p.table()
	d.Name = cmp.Or(p.Stage, d.UsualName())
	if d.UsualName() == stage.FeatsName && !slices.ContainsFunc(p.sentences, isFilled) {
		return nil, stage.Located(&p.sentences[0], 0, errors.New("no token of the corpus has any features"))
	}
	if l.base, err = l.chooseBase(counts); err != nil {
		return nil, err
	}
	if d.UsualName() == stage.EntitiesName && l.base != nil && l.base.MarksSpans() && l.base.Scheme != found.Scheme {
		if found, err = l.adoptSchemeOfBase(found.Scheme); err != nil {
			return nil, err
		}
	}
	if l.method, err = p.methodFor(l.base); err != nil {
		return nil, err
	}
	if l.base != nil {
		d.Name = l.base.Name
		d.Kind = l.base.Kind
		d.Inputs = l.base.Inputs
		d.Labels = slices.Clone(l.base.Labels)
		d.Table.Label = cmp.Or(d.Table.Label, l.base.Table.Label)
	}
	d.Table.Attributes = l.needsAttributes()
	l.addLabels(l.seen)
	l.chooseScheme(found)
	if err := l.chooseInputs(); err != nil {
		return nil, err
	}
	l.completeLabels()
	l.chooseRawText()
	if len(d.Labels) > stage.MaxLabels {
		return nil, stage.Located(&p.sentences[0], 0, errManyLabels)
	}
	if d.Kind.Traits().MarksWords && !stage.MarksWords(d.Labels) { // the corpus has added other labels
		d.Kind = stage.KindFor(true, d.Labels)
	}
	return l, nil
}

var errManyLabels = fmt.Errorf("the corpus has more than %d labels, which is the limit: "+
	"check that the right column holds them", stage.MaxLabels)

// needsAttributes reports whether the stage's input will have to bring attributes.
func (l *labelling) needsAttributes() bool {
	switch first := &l.sentences[0]; {
	case first.Attributes == nil:
		return false
	case first.Format == corpus.CRFsuite:
		return true
	case l.base != nil:
		return l.base.Table.Attributes
	}
	return l.Templates == ""
}

// countLabels returns how many tokens have each label, and lists them in seen.
func (l *labelling) countLabels() (map[string]int, error) {
	p, counts := l.plan, map[string]int{}
	if err := p.checkLabelled(); err != nil {
		return nil, err
	}
	for i := range p.sentences {
		s := &p.sentences[i]
		for t, label := range s.Labels {
			switch {
			case s.LacksLabel(t) && p.Unknown == "":
				return nil, stage.Located(s, t, option.Errorf("%q has no label in this column: choose another column, "+
					"or name _ as the unknown mark (%v)", s.Words[t], option.Set("Unknown", "_")))
			case stage.Unannotated(s, t, p.Unknown):
			case counts[label] > 0:
				counts[label]++
			case !utf8.ValidString(label):
				return nil, stage.Located(s, t, fmt.Errorf("the label %q is not UTF-8", label))
			case len(counts) == stage.MaxLabels:
				return nil, stage.Located(&p.sentences[0], 0, errManyLabels)
			default:
				counts[label] = 1
			}
		}
	}
	if len(counts) == 0 {
		return nil, errors.New("no token of the corpus is annotated")
	}
	l.seen = slices.Sorted(maps.Keys(counts))
	return counts, nil
}

func (p *plan) checkLabelled() error {
	lacksLabels := func(s corpus.Sentence) bool { return s.Labels == nil }
	if i := slices.IndexFunc(p.sentences, lacksLabels); i >= 0 {
		return stage.Located(&p.sentences[i], 0, fmt.Errorf("sentence %d has no labels", i+1))
	}
	if i := slices.IndexFunc(p.Dev, lacksLabels); i >= 0 {
		return stage.Located(&p.Dev[i], 0, errors.New("the dev corpus has no labels"))
	}
	return nil
}

func (p *plan) table() stage.Table {
	first := &p.sentences[0]
	t := stage.Table{Format: first.Format, Label: p.Label, WordColumn: p.WordColumn}
	switch gap := slices.IndexFunc(first.Extra, func(column []string) bool { return column == nil }); {
	case gap >= 0:
		t.Gap = gap + 1
		t.Width = 1 + len(first.Extra)
	case first.Format == corpus.Columns:
		t.Width = 2 + len(first.Extra)
	}
	return t
}

// addLabels puts new labels after those of the base stage.
func (l *labelling) addLabels(labels []string) {
	d := &l.definition
	old := len(d.Labels)
	for _, label := range labels {
		if !slices.Contains(d.Labels, label) {
			d.Labels = append(d.Labels, strings.Clone(label))
		}
	}
	if added := d.Labels[old:]; l.base != nil && len(added) > 0 {
		l.decidef("init: the labels %.20v are new, and the model keeps its %d old ones too", added, old)
	}
}

func (l *labelling) decidef(format string, args ...any) {
	l.decisions = append(l.decisions, fmt.Sprintf(format, args...))
}

// chooseScheme decides whether decoding masks illegal label sequences.
func (l *labelling) chooseScheme(found scheme.Decision) {
	d := &l.definition
	d.Masked = found.Adopted
	if l.base != nil && (l.base.Scheme != scheme.None || found.Scheme == scheme.None) {
		// A few sentences may not show the whole scheme, but they can break it.
		d.Scheme = l.base.Scheme
		d.Masked = l.base.Masked && (found.Adopted || len(found.Violations) == 0)
	}
	verdict := "decoding obeys it"
	switch {
	case d.Scheme == scheme.None:
		l.decidef("label scheme: none")
		return
	case l.NoScheme:
		d.Masked = false
		verdict = "its mask is turned off"
	case !d.Masked:
		verdict = "no mask, as over 0.1% of the spans break it"
	}
	l.decidef("label scheme: %s, broken by %d of %d spans; %s", d.Scheme, len(found.Violations), found.Spans, verdict)
	l.listTokens(found.Violations, "breaks the scheme")
	l.listTokens(found.Strays, "is no label of the scheme, and counts as outside a span")
}

func (l *labelling) listTokens(positions []scheme.Position, fault string) {
	const shown = 10
	for _, at := range positions[:min(len(positions), shown)] {
		s := &l.sentences[at.Sentence]
		where := cmp.Or(s.Where(at.Token), fmt.Sprint("sentence ", at.Sentence+1))
		l.decidef("  %s: %s %s %s", where, s.Words[at.Token], s.Labels[at.Token], fault)
	}
}

func (l *labelling) step(ctx context.Context) (s *step, err error) {
	d := &l.definition
	if d.Vocabulary, err = vocabularyOf(l.sentences, l.base); err != nil {
		return nil, err
	}
	instances, err := l.instances(l.sentences)
	if err != nil {
		return nil, err
	}
	dev, err := l.instances(l.Dev)
	if err != nil {
		return nil, err
	}
	s = l.newStep(Tag, l.method, *d, l.base)
	s.Rivals = l.Init != nil && l.base == nil && d.Scheme != scheme.None && slices.ContainsFunc(l.Init.Stages, (*stage.Stage).MarksSpans)
	if err := s.prepare(instances, dev); err != nil {
		return nil, err
	}
	if err := s.encode(ctx); err != nil {
		return nil, err
	}
	if l.base != nil && l.base.MarksSpans() {
		if err := l.leaveOpen(s.Job); err != nil {
			return nil, err
		}
	}
	if l.Init != nil && l.base == nil {
		l.decidef("init: %s is a new stage, and the others stay as they are", d.Name)
	}
	l.describeInputs(s)
	s.decisions = append(l.decisions, s.decisions...)
	return s, nil
}
