package modelfile

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger/internal/crfpp"
	"github.com/seqtag/seqtag/tagger/internal/crfscorer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

func importCRFPP(r io.Reader, name string) (stage.Model, error) {
	from, err := crfpp.Read(r, name)
	if err != nil {
		return stage.Model{}, textio.WithEncodingFlag(err, "")
	}
	if len(from.Labels) > stage.MaxPairedLabels {
		return stage.Model{}, fmt.Errorf("%s: the model has more than %d labels, which is the limit", name, stage.MaxPairedLabels)
	}
	scorer, err := crfscorer.Import(from, name)
	if err != nil {
		return stage.Model{}, err
	}
	writing := stage.WritingOf(recordedWords(from))
	d := stage.Definition{Kind: stage.KindFor(writing.Characters, from.Labels), Labels: from.Labels, Scheme: scheme.OfSet(from.Labels)}
	d.Name = d.UsualName()
	return stage.NewModel(stage.Rules(writing.Rules())).WithLabeller(stage.New(d, scorer)), nil
}

// recordedWords yields what the first template of a single token recorded.
func recordedWords(from *crfpp.Model) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, template := range from.Templates {
			head, macro, _ := strings.Cut(template, "%")
			if head == "" || head[0] != 'U' || strings.Contains(macro, "%") || !strings.HasSuffix(macro, ",0]") {
				continue
			}
			for _, a := range from.Attributes {
				if word, ok := strings.CutPrefix(a.Name, head); ok && !yield(word) {
					return
				}
			}
			return
		}
	}
}
