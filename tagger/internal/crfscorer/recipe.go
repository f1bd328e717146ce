package crfscorer

import (
	"embed"
	"strings"

	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

//go:embed templates
var builtInTemplates embed.FS

// A recipe is a built-in set of templates, with the settings that suit it.
type recipe struct {
	name     string // of its file, or of several with + between
	l2       float64
	frequent int // the count from which an attribute gets every label
}

// recipeFor returns the built-in choice for a job.
func recipeFor(j *stage.Job, hasLexicon bool) recipe {
	switch kind := j.Stage.Kind.Traits(); {
	case j.Stage.Table.Attributes:
		return recipe{"attributes", 0.5, 20}
	case kind.MarksWords && !kind.Unspaced:
		return recipe{"spaced", 0.3, 1}
	case kind.MarksWords && hasLexicon:
		return recipe{"segment", 0.2, 1}
	case kind.MarksWords:
		return recipe{"characters", 0.2, 1}
	case kind.TakesWords:
		return recipe{"entities", 0.3, 20}
	case j.Stage.ReadsCharacters():
		return recipe{"characters", 0.1, 20}
	case j.Stage.UsualName() == stage.FeatsName && !j.Writing.Unspaced:
		return recipe{"feats", 0.3, 20}
	case j.Writing.Unspaced:
		return recipe{"chinese", 0.7, 20}
	case j.Stage.Scheme != scheme.None:
		return recipe{"spans", 0.3, 20}
	}
	switch {
	case !j.AmongColumns || j.Writing.English:
	case len(j.Stage.Inputs) > 0 && len(j.Stage.Labels) <= manyLabels:
		return recipe{"finer", 0.5, 20}
	case j.Stems() != nil:
		return recipe{"words+stems", 0.5, 20}
	}
	return recipe{"words", 0.5, 20}
}

func (r recipe) text() string {
	var all []byte
	for name := range strings.SplitSeq(r.name, "+") {
		text, _ := builtInTemplates.ReadFile("templates/" + name + ".template") // a test reads each
		all = append(all, text...)
	}
	return string(all)
}

// linesFor returns the lines that need no more than the given resources and columns.
func (r recipe) linesFor(resources template.Resources, columns int) string {
	return keepLines(r.text(), func(line string) bool {
		ts, err := template.Parse(line, "")
		return err != nil || ts.CheckResources(resources) == nil && ts.Columns() <= columns
	})
}

// linesNeeding returns the lines that consult a kind of resource.
func (r recipe) linesNeeding(kind template.Resource, resources template.Resources, columns int) string {
	return keepLines(r.linesFor(resources, columns), func(line string) bool { return needs(line, kind) })
}

// needs leaves a fault in the templates for a later step to report.
func needs(templates string, kind template.Resource) bool {
	ts, err := template.Parse(templates, "")
	return err == nil && ts.Needs(kind)
}

// keepLines returns the lines that keep accepts, trimmed, each ending in a newline.
func keepLines(text string, keep func(line string) bool) string {
	var kept strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if keep(line) {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}
