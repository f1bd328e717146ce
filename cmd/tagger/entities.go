package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

func entitiesCommand(con *command.Console) *cli.Command {
	r := tagRun{filter: filter{to: corpus.Spans}}
	return &cli.Command{
		Name:      "entities",
		Usage:     "find names and other spans in text",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("Each line of text gives one line of JSON, with the text, type and offsets of each\nentity.",
			"echo '张伟毕业于清华大学。' | tagger entities",
			"tagger entities -m ner.model --offsets chars notes.txt",
			"tagger entities --marginals --format jsonl records.jsonl",
			`tagger entities --types all --pattern 'ORDER=SO-\d+' orders.txt`,
			"tagger entities --mask --paragraphs letter.txt"),
		Flags: slices.Concat(r.flags(), entityFlags(&r.entities), []cli.Flag{stageFlag(&r.stage),
			&cli.BoolFlag{Name: "mask", Usage: "write the text with its entities replaced, as [PER]: every type, unless --types says"},
			&cli.BoolFlag{Name: "marginals", Usage: "give the probability of each entity, and of the whole line", Destination: &r.options.Marginals}}),
		Action: func(c *cli.Context) error {
			if c.Bool("mask") {
				r.options.Answer = tagger.Masked
			}
			if c.Bool("mask") && (r.options.Marginals || r.offsets != "") {
				return command.Usagef("--mask writes text, which has no place for --marginals or --offsets")
			}
			return r.tag(con, c)
		},
	}
}

// entityFlags choose the types of entity, and add patterns.
func entityFlags(o *tagger.EntityOptions) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "types", Usage: "take only `TYPES`, such as PER,PHONE; all adds " +
			"DATE, TIME, MONEY, PERCENT, PHONE, EMAIL, URL, ID and CARD", DefaultText: "the model's",
			Action: func(_ *cli.Context, lists []string) (err error) {
				if o.Types, err = parseTypes(strings.Join(lists, ",")); err != nil {
					return command.Usagef("--types %v", err)
				}
				return nil
			}},
		&cli.StringSliceFlag{Name: "pattern", Usage: "make each match an entity, as `TYPE=REGEXP`; may be repeated", KeepSpace: true,
			Action: func(_ *cli.Context, patterns []string) error {
				for _, given := range patterns {
					pattern, err := parsePattern(given)
					if err != nil {
						return command.Usagef("--pattern %s: %v", given, err)
					}
					o.Patterns = append(o.Patterns, pattern)
				}
				return nil
			}},
	}
}

func parseTypes(list string) ([]string, error) {
	types := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",，、 ", r) })
	if len(types) == 0 {
		return nil, errors.New("needs some types, such as PER,PHONE, or all")
	}
	return types, nil
}

func parsePattern(given string) (p tagger.Pattern, err error) {
	name, expression, _ := strings.Cut(given, "=")
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	if name == "" || expression == "" || strings.ContainsFunc(name, isMark) {
		return p, errors.New(`write TYPE=REGEXP, such as 'ORDER=SO-\d+'`)
	}
	p.Type = name
	p.Regexp, err = regexp.Compile(expression)
	return p, err
}

func choosesEntities(o tagger.EntityOptions) bool { return o.Types != nil || o.Patterns != nil }

// chooseEntities applies --types and --pattern.
func (m *models) chooseEntities(o tagger.EntityOptions) error {
	return command.FlagError("--types", m.withEntities(o))
}

func (m *models) withEntities(o tagger.EntityOptions) (err error) {
	if m.fixed == nil {
		m.Model, err = m.Model.(*tagger.Bilingual).WithEntities(o)
	} else {
		m.fixed, err = m.fixed.WithEntities(o)
		m.Model = m.fixed
	}
	return err
}

func (m *models) findsEntities() bool {
	return m.fixed == nil || slices.ContainsFunc(m.info.Stages, func(s tagger.StageSummary) bool { return s.SpanTypes != nil })
}
