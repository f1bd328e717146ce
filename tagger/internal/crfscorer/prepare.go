package crfscorer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// A training is a job with the choices that make it a CRF's.
type training struct {
	*stage.Job
	Tuning
	base          *Scorer // may be nil
	breadth       breadth // set only beside an initial model
	recipe        recipe
	sources       Sources
	templatesName string
	head          *headFit   // nil without an encoder
	parts         [][]uint32 // that the labels of a pruned stage share, or nil
}

func prepare(j *stage.Job) (stage.TrainFunc, error) {
	tr := &training{Job: j, Tuning: stage.TuningOf[Tuning](&j.Settings)}
	if j.Base != nil || j.Rivals {
		tr.breadth = breadthOf(j)
	}
	if j.Base != nil {
		tr.base = scorerOf(j.Base)
		j.Stage.Resources = cmp.Or(j.Start, j.Base).Resources
		if _, err := pickFunctions(tr.base.functionNames(), j.Functions); err != nil {
			return nil, err
		}
	}
	if j.Source.Encoder != nil {
		if err := tr.checkVectorMemory(); err != nil {
			return nil, err
		}
	}
	if err := tr.chooseResources(); err != nil {
		return nil, err
	}
	tr.recipe = recipeFor(j, j.Stage.Resources.Lexicon != nil)
	templates, err := tr.chooseTemplates()
	if err != nil {
		return nil, err
	}
	tr.sources = Sources{Templates: templates, Resources: j.Stage.Resources, Functions: j.Functions}
	if j.Stage.Kind.Traits().TakesWords && tr.sources.hasEdges() {
		return nil, errors.New("a stage that finds spans in characters takes no B template with a macro, and no transition function")
	}
	if err := tr.choosePruning(); err != nil {
		return nil, err
	}
	return tr.run, templates.CheckColumns(func(c int) string {
		if j.Sentences[0].Column(c) != nil {
			return ""
		}
		return "which is the label column or is not in the corpus (columns count from 0)"
	})
}

// scorerOf returns that of a stage to continue from. An imported one has templates without weights.
func scorerOf(st *stage.Stage) *Scorer {
	if sc, trained := st.Scorer.(*Scorer); trained {
		return sc
	}
	r := recipe{name: "imported"}
	if st.ReadsCharacters() {
		r.name = "imported-characters"
	}
	templates, _ := template.Parse(r.text(), r.name) // a test continues from each
	return New(Sources{Templates: templates}, &Weights{Model: crf.Model{Labels: len(st.Labels)}}, 0)
}

// chooseResources keeps those of the base stage, since its weights depend on them.
// A default is loaded only for a new stage whose templates can use it.
func (tr *training) chooseResources() (err error) {
	r := &tr.Stage.Resources
	switch {
	case r.Lexicon != nil && tr.Lexicon != nil && !r.Lexicon.Equal(tr.Lexicon):
		return errors.New("the initial model has a lexicon of its own, which its weights depend on: give no other")
	case r.Clusters != nil && tr.Clusters != nil && !r.Clusters.Equal(tr.Clusters):
		return errors.New("the initial model has clusters of its own, which its weights depend on: give no others")
	}
	r.Lexicon = cmp.Or(r.Lexicon, tr.Lexicon)
	r.Clusters = cmp.Or(r.Clusters, tr.Clusters)

	templates := cmp.Or(tr.Templates, recipeFor(tr.Job, true).text())
	lacksLexicon := r.Lexicon == nil && needs(templates, template.LexiconResource)
	lacksClusters := r.Clusters == nil && needs(templates, template.ClustersResource)
	if tr.base == nil && (lacksLexicon || lacksClusters) {
		defaults, err := tr.Defaults()
		if err != nil {
			return err
		}
		if lacksLexicon {
			r.Lexicon = defaults.Lexicon
		}
		if lacksClusters {
			r.Clusters = defaults.Clusters
		}
	}
	if r.Stems == nil && (tr.base == nil || tr.Templates != "") && needs(templates, template.StemsResource) {
		r.Stems = tr.Stems()
	}
	if tr.Gazetteer != nil {
		r.Gazetteer, err = template.NewGazetteer(tr.Gazetteer, r.Gazetteer, r.Lexicon)
	}
	return err
}

// chooseTemplates compiles the caller's templates, or those of the base stage
// together with any new ones, or else the built-in set.
func (tr *training) chooseTemplates() (*template.Templates, error) {
	name, text := cmp.Or(tr.TemplateName, "templates"), tr.Templates
	if text != "" {
		if _, err := template.Parse(text, name); err != nil {
			return nil, err
		}
	}
	resources, columns := tr.Stage.Resources, tr.givenColumns()
	switch {
	case tr.base != nil:
		name = "those of the initial model"
		old := scorerOf(cmp.Or(tr.Start, tr.Base)).Describe().Templates
		for _, kind := range tr.givenResources() {
			if !needs(old+text, kind) {
				text += "\n" + tr.recipe.linesNeeding(kind, resources, columns)
			}
		}
		text = old + keepLines(text, func(line string) bool { return !slices.Contains(strings.Split(old, "\n"), line) })
	case text == "":
		name = "built-in " + tr.recipe.name
		text = tr.recipe.linesFor(resources, columns)
	}
	tr.templatesName = name
	// The model stores the text, so how the file was saved must leave no trace in it.
	ts, err := template.Parse(keepLines(text, func(string) bool { return true }), name)
	if err != nil {
		return nil, err
	}
	for _, kind := range tr.givenResources() {
		if !ts.Needs(kind) {
			return nil, fmt.Errorf("%s: no template reads %s, so giving that would change nothing: add one such as %s",
				name, kind, examples[kind])
		}
	}
	return ts, ts.CheckResources(resources)
}

var examples = map[template.Resource]string{
	template.GazetteerResource: "Ugazetteer:%gazetteer[0,0]",
	template.ClustersResource:  "Ucluster:%cluster[0,0]",
}

// givenResources lists what the caller gave for templates alone. A lexicon serves folding and search too.
func (tr *training) givenResources() (kinds []template.Resource) {
	if tr.Gazetteer != nil {
		kinds = append(kinds, template.GazetteerResource)
	}
	if tr.Clusters != nil {
		kinds = append(kinds, template.ClustersResource)
	}
	return kinds
}

// givenColumns returns how many columns the built-in templates may read: the
// token and what the stage adds, but none of the corpus's own.
func (tr *training) givenColumns() int {
	if len(tr.Stage.Inputs) == 0 && tr.Stage.Kind.Traits().Plain {
		return 1
	}
	return 1 + len(tr.Sentences[0].Extra)
}
