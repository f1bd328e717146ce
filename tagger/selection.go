package tagger

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/tagger/internal/value"
)

// AllTypes, among the Types of EntityOptions, stands for the model's types and the values.
const AllTypes = "all"

// EntityOptions say what Entities gives and Mask hides.
type EntityOptions struct {
	// Types are some of the model's, or values: DATE, TIME, MONEY, PERCENT, PHONE, EMAIL,
	// URL, ID and CARD. Without any, Entities gives the model's types and Mask hides all.
	Types []string
	// Patterns add entities, whatever Types says. They hold over the model and the
	// values, and an earlier one over a later.
	Patterns []Pattern
}

// A Pattern makes each match of a regular expression an entity.
type Pattern struct {
	Type   string
	Regexp *regexp.Regexp
}

// WithEntities returns a tagger that shares t's model and has these options in place
// of t's. It refuses a type that neither the model, the values nor a pattern has.
func (t *Tagger) WithEntities(o EntityOptions) (*Tagger, error) {
	chosen := *t
	if err := chosen.choose(o); err != nil {
		return nil, err
	}
	return &chosen, nil
}

// WithEntities is like [Tagger.WithEntities]. It loads a tagger if it must look for a type there.
func (b *Bilingual) WithEntities(o EntityOptions) (*Bilingual, error) {
	chosen := *b
	if err := chosen.choose(o); err != nil {
		return nil, err
	}
	return &chosen, nil
}

func (m *model) choose(o EntityOptions) error {
	known := slices.Clone(value.Types)
	for _, p := range o.Patterns {
		if p.Type == "" || p.Regexp == nil || strings.ContainsFunc(p.Type, unicode.IsSpace) {
			return errors.New("a pattern needs a regular expression, and a type without spaces")
		}
		known = append(known, p.Type)
	}
	isUnknown := func(name string) bool { return name != AllTypes && !slices.Contains(known, name) }
	for _, chinese := range []bool{false, true} {
		p, err := m.pipeline, error(nil)
		if !slices.ContainsFunc(o.Types, isUnknown) {
			break
		}
		if p == nil {
			p, err = m.languages.pipeline(chinese)
		}
		if err != nil {
			return err
		}
		known = append(known, p.EntityTypes...)
	}
	if i := slices.IndexFunc(o.Types, isUnknown); i >= 0 {
		slices.Sort(known)
		return fmt.Errorf("there is no type of entity %q; choose %s, or from %s", o.Types[i], AllTypes, strings.Join(slices.Compact(known), ", "))
	}
	m.entities = EntityOptions{slices.Clone(o.Types), slices.Clone(o.Patterns)}
	return nil
}

func (o *EntityOptions) isDefault() bool { return len(o.Types)+len(o.Patterns) == 0 }

// lists reports whether Types asks for a type.
func (o *EntityOptions) lists(entityType string) bool {
	return slices.Contains(o.Types, entityType) || slices.Contains(o.Types, AllTypes)
}

// hasLearnt reports whether the model gives a type itself.
func (m *model) hasLearnt(entityType string) bool {
	return m.pipeline != nil && slices.Contains(m.pipeline.EntityTypes, entityType)
}

// scores reports whether gold spans of a type count. All do, unless types were chosen.
func (m *model) scores(entityType string) bool {
	o := &m.entities
	return len(o.Types) == 0 || slices.ContainsFunc(o.Patterns, func(p Pattern) bool { return p.Type == entityType }) ||
		o.lists(entityType) && (m.hasLearnt(entityType) || slices.Contains(value.Types, entityType))
}
