package tagger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/crftagger"
	"github.com/seqtag/seqtag/internal/hmmtagger"
	"github.com/seqtag/seqtag/internal/wire"
)

// A manifest is the first section of a model file's contents. After it come the
// lexicon, the vocabulary, the segmenter and the tagger; one that is absent is empty.
type manifest struct {
	Split     Split `json:"split"`
	Segmenter *Part `json:"segmenter,omitempty"`
	Tagger    *Part `json:"tagger,omitempty"`
}

func (m *model) encode(w *wire.Writer) error {
	head := manifest{Split: m.split}
	if m.segmenter != nil {
		head.Segmenter = &m.segmenter.Part
	}
	if m.tags != nil {
		head.Tagger = &m.tags.Part
	}
	text, err := json.Marshal(head)
	if err != nil {
		return err
	}
	w.Text(string(text))
	if m.lexicon != nil {
		w.Text(m.lexicon.Encode())
	} else {
		w.Text("")
	}
	w.Texts(m.vocabulary)
	for _, l := range []*labeler{m.segmenter, m.tags} {
		var section wire.Writer
		if l != nil && l.crf != nil {
			l.crf.Encode(&section)
		} else if l != nil {
			l.hmm.Encode(&section)
		}
		w.Text(unsafe.String(unsafe.SliceData(section.Data), len(section.Data)))
	}
	return nil
}

func decodeModel(data string, supplied []Feature) (*model, error) {
	r := wire.NewReader(data)
	var head manifest
	err := json.Unmarshal([]byte(r.Text()), &head)
	words := r.Text()
	m := &model{split: head.Split, vocabulary: r.Texts()}
	segmenter, tags := r.Text(), r.Text()
	if err != nil || r.Finish() != nil || !head.valid() {
		return nil, wire.ErrDamaged
	}

	var errs [3]error
	var wg sync.WaitGroup
	if words != "" {
		wg.Go(func() { m.lexicon, errs[0] = lexicon.Decode(words) })
	}
	m.segmenter, errs[1] = decodeLabeler(head.Segmenter, segmenter, supplied)
	m.tags, errs[2] = decodeLabeler(head.Tagger, tags, supplied)
	wg.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for _, l := range []*labeler{m.segmenter, m.tags} {
		if l != nil && l.crf != nil {
			if l.crf.Lexicon = m.lexicon; m.lexicon == nil && l.crf.Templates.NeedsLexicon() {
				return nil, wire.ErrDamaged
			}
		}
	}
	return m, nil
}

func (m manifest) valid() bool {
	if m.Split == SplitSegmenter {
		return m.Segmenter != nil && m.Segmenter.marksWords() && (m.Tagger == nil || m.Tagger.Method == m.Segmenter.Method)
	}
	return m.Tagger != nil && m.Segmenter == nil && slices.Contains([]Split{SplitEnglish, SplitCharacters, SplitElsewhere}, m.Split)
}

func (p *Part) valid() bool {
	distinct := len(p.Labels) <= MaxLabels && len(indexOf(p.Labels)) == len(p.Labels)
	return distinct && len(p.Labels) > 0 && !slices.Contains(p.Labels, "") && (p.Method == CRF || p.Method == HMM && p.Columns == 1)
}

func decodeLabeler(p *Part, data string, supplied []Feature) (*labeler, error) {
	if p == nil {
		return nil, nil
	}
	if !p.valid() {
		return nil, wire.ErrDamaged
	}
	r := wire.NewReader(data)
	if p.Method == HMM {
		m, err := hmmtagger.Decode(r, len(p.Labels))
		if err = cmp.Or(err, r.Finish()); err != nil {
			return nil, err
		}
		return newLabeler(*p, nil, m), nil
	}
	needed, err := neededFeatures(p.Functions, supplied)
	if err != nil {
		return nil, err
	}
	templates, err := features.Parse(p.Templates, "the model's templates")
	if err != nil {
		return nil, err
	}
	if p.Columns != max(templates.Columns(), 1) {
		return nil, wire.ErrDamaged
	}
	if err := checkSharing(templates, "the model's templates"); err != nil {
		return nil, err
	}
	m, err := crftagger.Decode(r, crftagger.Sources{Templates: templates, Functions: functions(needed)}, len(p.Labels))
	if err != nil {
		return nil, err
	}
	return newLabeler(*p, m, nil), nil
}

// neededFeatures picks the named features from those supplied.
func neededFeatures(names []string, supplied []Feature) (needed []Feature, err error) {
	for _, name := range names {
		i := slices.IndexFunc(supplied, func(f Feature) bool { return f.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("the model needs the feature function %q, which only a Go program can supply, to Open", name)
		}
		needed = append(needed, supplied[i])
	}
	return needed, nil
}
