package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/models/encoder"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// Imported is the Method of a stage that Import made. Training it further makes it a CRF.
const Imported Method = stage.ImportedMethod

// ImportOptions steer Import.
type ImportOptions struct {
	// Stage names the labels. By default they are entities if they mark spans, upos if
	// they are the universal tags, and otherwise labels.
	Stage string
	// Init, unless nil, is a model that gains the stage, in place of any of its name. Its main stage stays so.
	Init *Tagger
	// Adapter, unless empty, holds a safetensors file with low-rank changes and a head, as
	// package large has them. The checkpoint is then the pretrained one that they change.
	Adapter string
	// Threads is 0 for every core.
	Threads int
}

// Import makes a model of a BERT, RoBERTa, XLM-R or DistilBERT checkpoint that was
// fine-tuned for token classification, in a folder as transformers saves it. Package
// hub fetches one by name.
//
// Each token gets the label of its first piece. Raw text is split into characters
// for a Chinese checkpoint, and for any other into words, with Chinese characters apart.
func Import(folder string, o ImportOptions) (*Tagger, error) {
	c, err := vectors.Open(folder, vectors.NameOf(folder))
	if err != nil {
		return nil, err
	}
	defer c.Close()
	classifier, err := headOf(c, o.Adapter)
	if errors.Is(err, encoder.ErrNoHead) {
		return nil, fmt.Errorf("%s: %w; import one that was fine-tuned to label tokens, or train with this one as the encoder", c.Name, err)
	}
	if err != nil {
		return nil, err
	}
	if err := checkImportedLabels(classifier.Labels); err != nil {
		return nil, fmt.Errorf("%s: id2label in %s %w", c.Name, encoder.ConfigFile, err)
	}
	e, err := c.Encoder(nil, o.Threads)
	if err != nil {
		return nil, err
	}
	d := stage.Definition{Kind: stage.KindFor(e.Tokenizer.Chinese, classifier.Labels), Labels: classifier.Labels, Scheme: scheme.OfSet(classifier.Labels)}
	if o.Adapter != "" {
		readAsAdapted(&d, e.Tokenizer.Chinese)
	}
	d.Head = &vectors.Head{
		Source: vectors.Source{Encoder: e, Reading: vectors.FineTuned},
		Layers: []vectors.Dense{{Weights: classifier.Weights, Bias: classifier.Bias}},
	}
	if areUniversalTags(d.Labels) {
		d.Table.Label = stage.UPOSName
	}
	d.Name = cmp.Or(o.Stage, d.UsualName())
	imported := stage.New(d, stage.HeadAlone)
	if o.Init != nil {
		p := o.Init.pipeline
		m := p.WithLabeller(imported)
		m.Main = cmp.Or(m.Named(p.Main.Name), imported)
		return o.Init.with(m, p.Choices), nil
	}
	rules := stage.MixedRules
	if d.ReadsCharacters() {
		rules = stage.CharacterRules
	}
	return newTagger(stage.NewModel(stage.Rules(rules)).WithLabeller(imported), nil)
}

// readAsAdapted has a stage read as our adapters were trained to. Any other checkpoint
// must answer as it does in transformers, which has no mask.
func readAsAdapted(d *stage.Definition, isChinese bool) {
	d.Masked = true
	if isChinese && stage.SuitsCharacters(d.Scheme) {
		d.Kind = stage.MixedSpans
	}
}

func headOf(c *vectors.Checkpoint, adapter string) (*encoder.Head, error) {
	if adapter == "" {
		return c.Head()
	}
	c.Tokenizer = c.Tokenizer.CoveringCapitals()
	return c.Adapt(strings.NewReader(adapter), int64(len(adapter)))
}

func checkImportedLabels(labels []string) error {
	if len(labels) > stage.MaxPairedLabels {
		return fmt.Errorf("has more than %d labels, which is the limit", stage.MaxPairedLabels)
	}
	for i, label := range labels {
		if strings.ContainsFunc(label, unicode.IsControl) {
			return fmt.Errorf("has a control character in the label %.40q", label)
		}
		if slices.Contains(labels[:i], label) {
			return fmt.Errorf("has the label %.40q twice", label)
		}
	}
	return nil
}

func areUniversalTags(labels []string) bool {
	universal := strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X _")
	return slices.Contains(labels, "NOUN") && !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(universal, label) })
}
