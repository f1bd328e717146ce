package tagger

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// An Answer is what a Writer says of a text.
type Answer int

// The answers.
const (
	Labels Answer = iota // in the format spans, the entities
	Words
	SearchTerms
	Masked // the text as Mask gives it; a JSON record stays one, and its other members are masked too
)

// WriterOptions steer a Writer.
type WriterOptions struct {
	corpus.Encoder
	Answer Answer
	// NBest and Marginals are as in Query. AllMarginals writes that of every label.
	NBest                   int
	Marginals, AllMarginals bool
	// Pinned keeps the labels of input that has some, except _. A|B allows either.
	Pinned bool
	// Paragraphs is as in Stream.
	Paragraphs bool
	// File is the number of the input, which begins each sent_id that CoNLL-U gets.
	File int
	// Append, unless nil, gives each line of JSON in the model's place. The AppendJSON of a keywords.Extractor is one.
	Append func(ctx context.Context, dst []byte, s *corpus.Sentence) ([]byte, error)
}

// A Writer takes texts through a model and writes the answers, as the command does.
// A text of any length takes little memory. It serves one goroutine.
type Writer struct {
	options WriterOptions
	model   *model
	stream  Stream
	ahead   lookahead
	merger  merger
	out     io.Writer
	raw     *corpus.TextWriter
	split   *corpus.Writer
	places  []corpus.Offsets
	line    []byte
}

// NewWriter returns a writer to out, which fails once ctx ends.
func NewWriter(ctx context.Context, out io.Writer, m Model, o WriterOptions) *Writer {
	o.Marginals = o.Marginals || o.AllMarginals
	if p := m.inner().staged(); p != nil && p.Main.Kind.Traits().Spells {
		o.Label = cmp.Or(o.Label, stage.LemmaName)
	}
	return &Writer{
		options: o, model: m.inner(), out: out, raw: corpus.NewTextWriter(out, o.Encoder), split: corpus.NewWriter(out, o.Encoder),
		// Only offsets need the line breaks, which the other formats cannot hold.
		stream: Stream{Model: m, Context: ctx, Paragraphs: o.Paragraphs && (o.Format.HasOffsets() || o.Answer == Masked)},
	}
}

// Expect says which sentences Write will get next, and keeps them until then. No answer
// depends on it, but the model can then take many at once, which is faster.
func (w *Writer) Expect(sentences []corpus.Sentence) {
	w.ahead.expect(nil, nil)
	switch p := w.model.pipeline; {
	case w.options.Append != nil:
	case p != nil && p.HasEncoder():
		w.rehearse(sentences)
	case w.step() != nil && len(sentences) > 1:
		w.ahead.expect(sentences, w.step())
	}
}

// rehearse has the encoder read all the sentences.
func (w *Writer) rehearse(sentences []corpus.Sentence) {
	options, out, raw, split := w.options, w.out, w.raw, w.split
	defer func() { w.options, w.out, w.raw, w.split = options, out, raw, split }()
	w.out = io.Discard
	w.options.NBest = min(options.NBest, 1)
	w.raw, w.split = corpus.NewTextWriter(io.Discard, options.Encoder), corpus.NewWriter(io.Discard, options.Encoder)
	w.stream.call.Vectors().Rehearse(func() {
		for _, s := range sentences {
			_ = w.Write(&s) // any fault will be met again
		}
	})
}

// Write answers one line of raw text, or one sentence that is already split. It may change s.
func (w *Writer) Write(s *corpus.Sentence) error {
	o := &w.options
	if o.Append != nil {
		return w.writeAppended(s)
	}
	if w.findsEntities() {
		return w.writeEntities(s)
	}
	if o.Answer == Labels && isSplit(s) {
		return w.writeSplit(s)
	}
	s.Text = textOf(s)
	if o.Paragraphs && !o.Format.HasOffsets() {
		s.Text = Unwrap(s.Text)
	}
	if err := w.raw.Begin(s, w.id(s)); err != nil {
		return err
	}
	var nBest []corpus.TextReading
	var err error
	switch {
	case o.Answer == SearchTerms:
		err = w.writeTerms(s.Text)
	case w.analyzes():
		nBest, err = w.writeAnalyses(s)
	case o.Format.HasLines():
		err = w.eachPiece(s.Text, w.writePiece)
	default:
		err = w.eachPiece(s.Text, w.writeSentences)
	}
	if err != nil {
		return atLine(s, err)
	}
	return w.raw.End(nBest)
}

func (w *Writer) findsEntities() bool {
	o := &w.options
	return o.Answer == Masked || o.Answer == Labels && o.Format == corpus.Spans && o.NBest == 0
}

// analyzes reports whether the labels of raw text need a Query.
func (w *Writer) analyzes() bool {
	o := &w.options
	return o.Answer == Labels && (o.NBest > 0 || o.Marginals || !o.Format.HasLines() || w.listsEntities() || w.listsColumns())
}

// step returns what gives all the answer to a piece of raw text, or nil if none does.
func (w *Writer) step() step {
	switch o := &w.options; {
	case w.findsEntities():
		return findEntities(o.Marginals)
	case o.Answer == Words && o.Format.HasLines():
		return (*stage.Pipeline).Split
	case o.Answer == Labels && !w.analyzes():
		return (*stage.Pipeline).Tag
	}
	return nil
}

// eachPiece visits a call for each piece of a text.
func (w *Writer) eachPiece(text string, visit func(*call) error) error {
	if c := w.ahead.answered(&w.stream, text); c != nil {
		return visit(c)
	}
	return w.stream.eachPiece(text, usualPiece, func() error { return visit(&w.stream.call) })
}

func isSplit(s *corpus.Sentence) bool { return s.Len() > 0 || s.Format != corpus.Text && s.Text == "" }

// id is the stem of a sent_id.
func (w *Writer) id(s *corpus.Sentence) string {
	if w.options.Format != corpus.CoNLLU {
		return ""
	}
	return strconv.Itoa(w.options.File) + "-" + strconv.Itoa(s.Line)
}

// atLine says where a text is from, unless the error does.
func atLine(s *corpus.Sentence, err error) error {
	if where := s.Where(0); where != "" && !strings.HasPrefix(err.Error(), where) {
		return fmt.Errorf("%s: %w", where, err)
	}
	return err
}

// staged returns the pipeline, or one of a Bilingual whose stage was named, or nil.
func (m *model) staged() *stage.Pipeline {
	if m.pipeline == nil && m.languages.staged {
		p, _ := m.languages.pipeline(false) // which is loaded
		return p
	}
	return m.pipeline
}

// listsEntities reports whether jsonl gives the entities after the tokens.
func (w *Writer) listsEntities() bool {
	p := w.model.staged()
	return w.options.Format == corpus.JSONL && p != nil && p.Main.FindsEntities()
}

// listsColumns reports whether jsonl gives each token the labels of several stages.
func (w *Writer) listsColumns() bool {
	p := w.model.staged()
	return w.options.Format == corpus.JSONL && p != nil && p.AllColumns
}

func (w *Writer) query(from corpus.Format) Query {
	o := &w.options
	q := Query{NBest: o.NBest, Marginals: o.Marginals, Entities: o.Format == corpus.Spans || o.Answer == Masked || w.listsEntities()}
	if o.Format == corpus.CoNLLU && from != corpus.CoNLLU { // a treebank keeps its other column
		q.Stages = treebankStages
	}
	return q
}

var treebankStages = []string{stage.UPOSName, stage.XPOSName}

// writePiece writes straight from the document.
func (w *Writer) writePiece(c *call) error {
	return c.eachClause(w.model, func(p *stage.Pipeline) error {
		if err := c.take(w.step(), p); err != nil {
			return err
		}
		return w.raw.AddNumbered(w.place(c, c.Tokens), c.Labels, c.Names)
	})
}

func (w *Writer) writeSentences(c *call) error {
	return c.eachSentence(w.model, func(words []layer.Span) error { return w.raw.Add(w.place(c, words), nil) })
}

// place returns where some of a call's tokens are in the caller's text.
func (w *Writer) place(c *call, tokens []layer.Span) []corpus.Offsets {
	places, by := vec.Resize(&w.places, len(tokens)), c.start+c.offset
	for i, token := range tokens {
		places[i] = corpus.Offsets(token.Moved(by))
	}
	for i := 0; c.isEdited() && i < len(tokens); i++ {
		places[i] = corpus.Offsets(c.inSource(tokens[i]))
	}
	return places
}

func (w *Writer) placesOf(tokens []Token) []corpus.Offsets {
	for i := range vec.Resize(&w.places, len(tokens)) {
		w.places[i] = corpus.Offsets{Start: tokens[i].Start, End: tokens[i].End}
	}
	return w.places
}

func (w *Writer) writeTerms(text string) error {
	for terms, err := range w.stream.Terms(text) {
		if err != nil {
			return err
		}
		positions := make([]int, len(terms))
		for i := range vec.Resize(&w.places, len(terms)) {
			w.places[i] = corpus.Offsets{Start: terms[i].Start, End: terms[i].End}
			positions[i] = terms[i].Position
		}
		if err := w.raw.Add(w.places, &corpus.Tagging{Positions: positions}); err != nil {
			return err
		}
	}
	return nil
}

// writeAnalyses writes a sentence at a time, and returns the line's n best readings if they are wanted.
func (w *Writer) writeAnalyses(line *corpus.Sentence) ([]corpus.TextReading, error) {
	joins := w.options.NBest > 0 && w.options.Format.HasLines()
	joiner := NewJoiner(w.options.NBest)
	if w.options.Marginals {
		w.raw.Weigh(1) // a blank line has no sentence to do so
	}
	for a, err := range w.stream.analyze(line.Text, w.query(line.Format)) {
		if err != nil {
			return nil, err
		}
		if joins {
			joiner.Add(a.Tagging.Readings)
		}
		a.Tagging.AllMarginals = w.options.AllMarginals
		if err := w.raw.Add(w.placesOf(a.Tokens), &a.Tagging); err != nil {
			return nil, err
		}
	}
	if !joins {
		return nil, nil
	}
	return joiner.Readings(), nil
}

func (w *Writer) writeSplit(s *corpus.Sentence) error {
	p, err := w.model.pipelineFor(s)
	if err != nil {
		return err
	}
	tagging, err := w.label(p, p.Labeller(), s)
	if err != nil {
		return err
	}
	tagging.AllMarginals = w.options.AllMarginals
	if w.options.Format == corpus.CoNLLU && s.ID == "" {
		s.ID = w.id(s) + "-1"
	}
	return w.split.Write(s, &tagging)
}

// label has a stage label a sentence that is already split.
func (w *Writer) label(p *stage.Pipeline, st *stage.Stage, s *corpus.Sentence) (_ corpus.Tagging, err error) {
	q := w.query(s.Format)
	if st != nil && w.options.Pinned && s.Len() > 0 {
		if q.Allowed, err = pins(s, st.Labels); err != nil {
			return corpus.Tagging{}, atLine(s, err)
		}
	}
	return p.Label(st, &w.stream.call.Doc, s, stage.Query(q))
}

// pins returns what a sentence's own labels allow, of those that a stage has.
func pins(s *corpus.Sentence, labels []string) ([][]string, error) {
	if s.Labels == nil && s.Format != corpus.Slash { // where a word without a slash is free
		return nil, option.Errorf("%v needs labels, and this input, read as %s, has none; write _ for a token that is free",
			option.Named("Pinned"), s.Format)
	}
	allowed := make([][]string, s.Len())
	for t, label := range s.Labels {
		switch {
		case label == "_":
		case slices.Contains(labels, label):
			allowed[t] = s.Labels[t : t+1]
		default:
			allowed[t] = strings.Split(label, "|")
		}
	}
	return allowed, nil
}
