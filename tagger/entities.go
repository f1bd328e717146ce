package tagger

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/value"
)

// Entities returns the names and other spans in raw text, each with its type as its
// Label. Every stage that marks spans answers, unless WithStage has named one. Where
// they disagree the main stage holds, and then the later one. A model of records
// gives its fields. WithEntities chooses the types, and adds values and patterns.
func (m *model) Entities(text string) (entities []Token, err error) {
	c := newCall(text)
	defer c.release()
	g := merger{model: m, text: text, give: func(e stage.Entity) error {
		entities = append(entities, Token{Text: e.In(text), Label: e.Type, Start: e.Start, End: e.End})
		return nil
	}}
	if err := g.run(func() error { return g.addPiece(c) }); err != nil {
		return nil, err
	}
	return entities, nil
}

// A merger joins a model's spans to the values and the matches of patterns in one text.
// The spans come a piece at a time, but rules read the whole text, so no piece cuts a match.
type merger struct {
	*model
	text                      string
	paragraphs, masks, weighs bool
	isStrict                  bool                     // a stage that was named must give spans
	give                      func(stage.Entity) error // gets the entities in order
	probability               float64                  // of the model's labels so far, if it weighs

	rules   []ruled // those that are yet to be given, in order and apart
	hasRead bool    // the rules have read the text
}

// A ruled span is a value, or the match of a pattern.
type ruled struct {
	value.Value
	isPattern bool
	isWanted  bool
}

// run gives all the entities. addSpans must add the model's.
func (g *merger) run(addSpans func() error) error {
	if g.masks || !g.entities.isDefault() {
		g.readRules()
	}
	if err := addSpans(); err != nil {
		return err
	}
	return g.giveRules(len(g.text))
}

// skips reports whether only the rules can answer, and are enough.
func (g *merger) skips(p *stage.Pipeline) bool {
	return p.EntityTypes == nil && (g.masks || !g.entities.isDefault())
}

// entityStage is Pipeline.EntityStage, but for a Writer a stage that was named must answer.
func (g *merger) entityStage(p *stage.Pipeline) (*stage.Stage, error) {
	if g.isStrict && p.OneStage && !p.Main.FindsEntities() {
		return nil, p.Main.ErrNoEntities()
	}
	return p.EntityStage()
}

// addPiece adds the model's spans in the piece that a call has read.
func (g *merger) addPiece(c *call) error {
	return c.eachClause(g.model, func(p *stage.Pipeline) error {
		if g.skips(p) {
			return nil
		}
		_, err := g.entityStage(p)
		if err == nil {
			err = c.take(findEntities(g.weighs), p)
			g.probability *= c.Probability
		}
		for i := 0; i < len(c.Entities) && err == nil; i++ {
			e := c.Entities[i]
			// Most texts have no value near a name, and need not be read for any.
			if !g.hasRead && isName(e.Type) && value.Touches(c.plain, e.Moved(c.offset)) {
				g.readRules()
			}
			e.Span = c.inSource(e.Span)
			err = g.add(e, p)
		}
		return err
	})
}

func findEntities(weigh bool) step {
	if weigh {
		return func(p *stage.Pipeline, docs ...*stage.Doc) error { return p.FindEntities(true, docs...) }
	}
	return func(p *stage.Pipeline, docs ...*stage.Doc) error { return p.FindEntities(false, docs...) }
}

func isName(entityType string) bool {
	return slices.Contains([]string{"PER", "LOC", "ORG", "PERSON", "GPE"}, entityType)
}

func (g *merger) readRules() {
	g.hasRead = true
	c := newCall("")
	defer c.release()
	whole := layer.Span{End: len(g.text)}
	c.read(g.text, whole, g.paragraphs)
	for _, p := range g.entities.Patterns {
		var matches []ruled
		for _, m := range p.Regexp.FindAllStringIndex(c.plain, -1) {
			if s := (layer.Span{Start: m[0], End: m[1]}); s.End > s.Start {
				matches = append(matches, ruled{value.Value{Span: c.inSource(s), Type: p.Type}, true, true})
			}
		}
		g.underlay(matches)
	}
	if g.masks && !g.paragraphs { // a record's text may be wrapped too
		c.read(g.text, whole, true)
	}
	var values []ruled
	for _, v := range value.Find(c.plain) {
		v.Span = c.inSource(v.Span)
		isWanted := g.entities.lists(v.Type) && !g.hasLearnt(v.Type)
		if g.masks {
			isWanted = g.wants(v.Type)
		}
		values = append(values, ruled{Value: v, isWanted: isWanted})
	}
	g.underlay(values)
}

// wants reports whether to give a span of the model's.
func (g *merger) wants(entityType string) bool {
	return len(g.entities.Types) == 0 || g.entities.lists(entityType)
}

// underlay adds spans that give way to the rules so far. What is left of one is for a mask alone.
func (g *merger) underlay(lower []ruled) {
	upper := g.rules
	if len(upper) == 0 {
		g.rules = lower
		return
	}
	for _, r := range lower {
		for len(upper) > 0 && upper[0].End <= r.Start {
			upper = upper[1:]
		}
		for _, part := range g.outside(r.Span, overlapping(upper, r.Span)) {
			rest := r
			if rest.Span = part; part != r.Span {
				rest.Certainty = value.Suspect
			}
			g.rules = append(g.rules, rest)
		}
	}
	slices.SortFunc(g.rules, func(a, b ruled) int { return a.Start - b.Start })
}

// overlapping returns the first rules, up to the end of a span.
func overlapping(rules []ruled, s layer.Span) []ruled {
	n := 0
	for n < len(rules) && rules[n].Start < s.End {
		n++
	}
	return rules[:n]
}

// outside returns the parts of a span that some rules leave, without the spaces and marks at a cut.
func (g *merger) outside(s layer.Span, rules []ruled) (parts []layer.Span) {
	isMark := func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.P, unicode.Sm, unicode.Cf) }
	for _, r := range rules {
		before := strings.TrimRightFunc(g.text[s.Start:max(s.Start, r.Start)], isMark)
		if before != "" {
			parts = append(parts, layer.Span{Start: s.Start, End: s.Start + len(before)})
		}
		s.Start = s.End - len(strings.TrimLeftFunc(g.text[min(max(s.Start, r.End), s.End):s.End], isMark))
	}
	if s.Start < s.End {
		parts = append(parts, s)
	}
	return parts
}

// add gives a span of the model's, or what the rules leave of it, after the rules before it.
func (g *merger) add(e stage.Entity, p *stage.Pipeline) error {
	if err := g.giveRules(e.Start); err != nil {
		return err
	}
	rivals := overlapping(g.rules, e.Span)
	if len(rivals) == 0 && g.wants(e.Type) {
		return g.give(e)
	}
	var winners []ruled
	for i := range rivals {
		if g.holdsOver(e, &rivals[i], p) {
			rivals[i].isWanted = false
		} else {
			winners = append(winners, rivals[i])
		}
	}
	whole := e.Span
	for _, e.Span = range g.outside(whole, winners) {
		isScrap := e.Span != whole && utf8.RuneCountInString(e.In(g.text)) < 2
		if !g.wants(e.Type) || isScrap && !g.masks {
			continue
		}
		if err := g.giveRules(e.Start); err != nil {
			return err
		}
		if err := g.give(e); err != nil {
			return err
		}
	}
	return nil
}

// holdsOver reports whether a span of the model's stays whole against a rule that overlaps it.
func (g *merger) holdsOver(e stage.Entity, r *ruled, p *stage.Pipeline) bool {
	covers := e.Start <= r.Start && r.End <= e.End
	switch {
	case r.isPattern:
		return false
	case covers && (r.Certainty == value.WholeName || r.Certainty == value.PartOfName && e.Span != r.Span):
		return true
	case g.masks && r.isWanted && !(covers && g.wants(e.Type)):
		return false // or some of the value would show
	case r.Certainty == value.PartOfName && e.Start < r.Start && isName(e.Type) && !strings.ContainsAny(g.text[r.Start:e.End], "0123456789"):
		return true // it only seems to start in the name, as 九周 does in 马英九周一
	case e.IsListed || slices.ContainsFunc(p.EntityTypes, func(own string) bool { return strings.EqualFold(own, r.Type) }):
		return true
	}
	// A type of the user's own may well hold a number, and gives way only to one that was asked for.
	return !isName(e.Type) && (!r.isWanted || e.Span == r.Span || r.Certainty == value.Suspect)
}

// giveRules gives those that end by an offset.
func (g *merger) giveRules(end int) error {
	for ; len(g.rules) > 0 && g.rules[0].End <= end; g.rules = g.rules[1:] {
		r := &g.rules[0]
		if !r.isWanted || r.Certainty == value.Suspect && !g.masks {
			continue
		}
		if err := g.give(stage.Entity{Span: r.Span, Type: r.Type, Probability: 1}); err != nil {
			return err
		}
	}
	return nil
}
