package tagger

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/crfpp"
	"github.com/seqtag/seqtag/internal/crftagger"
)

func importCRFPP(r io.Reader, name, encoding string) (*Tagger, error) {
	from, err := crfpp.Read(r, name, encoding)
	if err != nil {
		return nil, err
	}
	if len(from.Labels) > MaxLabels {
		return nil, fmt.Errorf("%s: the model has more than %d labels, which is the limit", name, MaxLabels)
	}
	m, err := crftagger.Import(from, name)
	if err != nil {
		return nil, err
	}
	if err := checkSharing(m.Templates, name); err != nil {
		return nil, err
	}
	p := Part{Task: TaskTag, Method: CRF, Labels: from.Labels, Weights: m.Weights.NonZero(), Templates: m.Templates.Source,
		Columns: max(m.Templates.Columns(), 1), Scheme: scheme.Detect([][]string{from.Labels}, "").Scheme}
	return newTagger(&model{split: importedWriting(from).split(), tags: newLabeler(p, m, nil)}), nil
}

// importedWriting surveys the words that a template of one token recorded.
func importedWriting(from *crfpp.Model) writing {
	return surveyWriting(func(yield func(string) bool) {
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
	})
}

// Export writes a CRF whose templates use only %x as a CRF++ text model. A label
// mask becomes large negative weights.
func (t *Tagger) Export(w io.Writer) error {
	l := t.main()
	if l.crf == nil {
		return errors.New("only a CRF can be exported, and this model is an HMM")
	}
	if l.Attributes {
		return errors.New("CRF++ has no place for attributes that do not come from templates")
	}
	return l.crf.Export(w, l.Labels, l.Columns, l.mask())
}
