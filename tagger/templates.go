package tagger

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/features"
)

var (
	//go:embed templates/words.template
	wordTemplates string
	//go:embed templates/spans.template
	spanTemplates string
	//go:embed templates/chinese.template
	chineseTemplates string
	//go:embed templates/characters.template
	characterTemplates string
	//go:embed templates/segment.template
	segmentTemplates string
)

// A recipe is a set of templates with the settings that suit it.
type recipe struct {
	name, text string
	l2         float64
	frequent   int // the count from which an attribute gets every label
}

// recipe returns the built-in choice for a job.
func (j *job) recipe() recipe {
	switch segments := j.part.Task == TaskSegment || j.writing.characters && j.part.marksWords(); {
	case j.part.Attributes:
		return recipe{"the corpus's own attributes", "B\n", 0.5, 20}
	case segments && j.Lexicon != nil:
		return recipe{"built-in segment", segmentTemplates, 0.5, 1}
	case segments:
		return recipe{"built-in characters", characterTemplates, 0.2, 1}
	case j.writing.characters:
		return recipe{"built-in characters", characterTemplates, 0.1, 20}
	case j.writing.unspaced:
		return recipe{"built-in chinese", chineseTemplates, 0.7, 20}
	case j.part.Scheme != scheme.None:
		return recipe{"built-in spans", spanTemplates, 0.3, 20}
	}
	return recipe{"built-in words", wordTemplates, 0.5, 20}
}

// templates compiles the caller's templates, or those of the model to continue
// from together with any new ones, or else the built-in set.
func (j *job) templates(r recipe) (ts *features.Templates, name string, err error) {
	name, text := cmp.Or(j.TemplateName, "templates"), j.Templates
	if text != "" {
		if _, err = features.Parse(text, name); err != nil {
			return nil, "", err
		}
	}
	switch {
	case j.base != nil:
		old := j.base.Templates
		name, text = "those of the initial model", old+keepLines(text, func(line string) bool { return !slices.Contains(strings.Split(old, "\n"), line) })
	case text == "":
		name, text = r.name, keepLines(r.text, func(line string) bool { return j.Lexicon != nil || !needsLexicon(line) })
	}
	// The model stores the text, so how the file was saved must leave no trace in it.
	if ts, err = features.Parse(keepLines(text, func(string) bool { return true }), name); err != nil {
		return nil, "", err
	}
	if ts.NeedsLexicon() && j.Lexicon == nil {
		return nil, "", fmt.Errorf("%s: the lex macros need a lexicon to train with", name)
	}
	return ts, name, nil
}

// keepLines returns the lines that keep accepts, trimmed, each ending in a newline.
func keepLines(text string, keep func(line string) bool) string {
	var kept strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); keep(line) {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}
