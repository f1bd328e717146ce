package tagger

import (
	"io"
	"math"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// writeEntities writes the entities of a text or a split sentence, or masks them.
func (w *Writer) writeEntities(s *corpus.Sentence) error {
	o := &w.options
	g := &w.merger
	*g = merger{model: w.model, text: s.Text, paragraphs: o.Paragraphs, weighs: o.Marginals, probability: 1, isStrict: true}
	addSpans := func() error { return w.eachPiece(g.text, g.addPiece) }
	if isSplit(s) {
		// Rules need Chinese as it is written, without spaces.
		isSpaced := func() bool {
			return o.Answer != Masked && w.model.entities.isDefault() || !tokenize.IsChinese(textOf(s))
		}
		text, places := s.Placed(isSpaced)
		g.text = text
		addSpans = func() error { return w.addSplit(s, places) }
	}
	if o.Answer == Masked {
		return w.writeMasked(s, addSpans)
	}
	line := s
	if isSplit(s) {
		line = new(*s)
		line.Text = g.text
	}
	g.give = func(e stage.Entity) error {
		if !o.Marginals {
			e.Probability = math.NaN()
		}
		return w.raw.AddEntity(corpus.Offsets(e.Span), e.Type, e.Probability)
	}
	if err := w.raw.Begin(line, ""); err != nil {
		return err
	}
	if err := g.run(addSpans); err != nil {
		return atLine(s, err)
	}
	if o.Marginals {
		w.raw.Weigh(g.probability)
	}
	return w.raw.End(nil)
}

// addSplit adds the model's spans in a sentence whose words are at some places.
func (w *Writer) addSplit(s *corpus.Sentence, places []corpus.Offsets) error {
	g := &w.merger
	p, err := w.model.pipelineFor(s)
	if err != nil || g.skips(p) {
		return err
	}
	st, err := g.entityStage(p)
	if err != nil {
		return err
	}
	tagging, err := w.label(p, st, s)
	g.probability = w.stream.call.Probability
	if !g.hasRead {
		g.readRules()
	}
	for i := 0; i < len(tagging.Entities) && err == nil; i++ {
		span := tagging.Entities[i]
		first, last := places[span.Start], places[span.End-1]
		e := stage.Entity{Span: layer.Span{Start: first.Start, End: max(first.End, last.End)}, Type: span.Type}
		e.IsListed = w.stream.call.IsListed(span)
		if g.weighs {
			e.Probability = tagging.SpanProbabilities[i]
		}
		err = g.add(e, p)
	}
	return err
}

// writeMasked writes a line of text, or a JSON record whose other members are masked too.
func (w *Writer) writeMasked(s *corpus.Sentence, addSpans func() error) error {
	var hidden map[string]string
	if s.Format.HasOffsets() {
		hidden = map[string]string{}
	}
	line, err := w.merger.mask(addSpans, hidden)
	if err == nil && s.Format.HasOffsets() {
		line, err = s.Rewritten(line, func(member string) (string, error) {
			if mask, found := hidden[member]; found { // alone, a name is easier to miss
				return mask, nil
			}
			return w.model.Mask(member)
		})
	}
	if err != nil {
		return atLine(s, err)
	}
	_, err = io.WriteString(w.out, line+"\n")
	return err
}
