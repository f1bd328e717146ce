package corpus

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus/scheme"
)

// A TextWriter writes the tokens of raw texts as they are found, so that a text of
// any length takes little memory. For each text call Begin, then Add for each
// sentence, then End. A text gives one line in words, slash, jsonl and spans, where
// Add may take several sentences at once, and a block for each sentence in the others.
//
// Nothing of a short text is written before End.
type TextWriter struct {
	spiller
	encoder Encoder

	line
	entities entityQueue
	plain    plainWriter
	part     Sentence
	words    []string
}

// A line is what a TextWriter knows of the text in hand.
type line struct {
	text        *Sentence
	id          string
	isValid     bool // as UTF-8
	parts       int  // the calls of Add
	elements    int  // the entities written in spans
	slash       slashLine
	offsets     offsetWriter
	hasEntities bool
	isWeighed   bool
	probability float64
}

// NewTextWriter returns a writer to w.
func NewTextWriter(w io.Writer, e Encoder) *TextWriter {
	return &TextWriter{spiller: spiller{out: w}, encoder: e}
}

// HasLines reports whether the format has a line for each text, rather than a block
// for each sentence.
func (f Format) HasLines() bool { return f == Words || f == Slash || f.HasOffsets() }

// HasOffsets reports whether the format says where in the text each thing is.
func (f Format) HasOffsets() bool { return f == JSONL || f == Spans }

// Begin starts on text.Text. In CoNLL-U, its sentences are numbered from 1 after id and a hyphen.
func (w *TextWriter) Begin(text *Sentence, id string) error {
	if w.hasEntities {
		w.entities.reset()
	}
	w.buffer = w.buffer[:0]
	w.line = line{text: text, id: id, probability: 1, offsets: offsetWriter{text: text.Text, unit: w.encoder.Offsets}}
	w.isValid = text.Text == text.validText || utf8.ValidString(text.Text)
	if !w.encoder.Format.HasOffsets() {
		return w.err
	}
	if !w.isValid {
		return text.unwritable(w.encoder.Format)
	}
	w.buffer = append(w.buffer, `{"text":"`...)
	for rest := text.Text; rest != ""; {
		n := min(len(rest), spillSize)
		for n < len(rest) && !utf8.RuneStart(rest[n]) {
			n++
		}
		w.spill(appendJSONEscaped(w.buffer, rest[:n]))
		rest = rest[n:]
	}
	if w.encoder.Format == Spans {
		w.buffer = append(w.buffer, `","entities":[`...)
	} else {
		w.buffer = append(w.buffer, `","tokens":[`...)
	}
	return w.err
}

// Add writes the next tokens, which are at places in the text. t is nil if they have no labels.
func (w *TextWriter) Add(places []Offsets, t *Tagging) error {
	if len(places) == 0 {
		return w.err
	}
	if err := w.fillPart(places); err != nil {
		return err
	}
	w.parts++
	var buffer []byte
	var err error
	if w.encoder.Format.HasLines() {
		buffer, err = w.continueLine(t)
	} else {
		buffer, err = w.appendBlock(t)
	}
	if err != nil {
		return err
	}
	w.spill(buffer)
	return w.err
}

// AddNumbered is Add for tokens with only their best labels, as places in a list of
// names, which must not change afterwards. There are no labels if the tokens have none.
func (w *TextWriter) AddNumbered(places []Offsets, labels []int, names []string) error {
	isStray := func(label int) bool { return uint(label) >= uint(len(names)) }
	if len(labels) > 0 && (len(labels) != len(places) || slices.ContainsFunc(labels, isStray)) {
		return errors.New("each token needs a label that has a name")
	}
	if len(places) > 0 && w.text != nil {
		if buffer, isPlain := w.appendPlain(places, labels, names); isPlain {
			w.parts++
			w.spill(buffer)
			return w.err
		}
	}
	if len(labels) == 0 {
		return w.Add(places, nil)
	}
	reading := Reading{Labels: make([]string, len(labels))}
	for t, label := range labels {
		reading.Labels[t] = names[label]
	}
	return w.Add(places, &Tagging{Readings: []Reading{reading}})
}

// AddEntity is Add for one entity in the format spans. A probability of NaN is not written.
func (w *TextWriter) AddEntity(place Offsets, entityType string, probability float64) error {
	e := entity{scheme.Span{Type: entityType, Start: place.Start, End: place.End}, probability}
	w.spill(appendEntity(w.buffer, w.elements, e, &w.offsets))
	w.elements++
	return w.err
}

// Weigh multiplies the probability of the text's reading, and has jsonl and spans write it.
// Add does so itself for a Tagging that has one.
func (w *TextWriter) Weigh(probability float64) {
	w.isWeighed = true
	w.probability *= probability
}

func (w *TextWriter) fillPart(places []Offsets) error {
	if w.text == nil {
		return errors.New("a TextWriter needs Begin before Add")
	}
	text := w.text
	w.words = w.words[:0]
	for _, p := range places {
		if p.Start < 0 || p.End < p.Start || p.End > len(text.Text) {
			return text.faultf(0, "a token runs from byte %d to %d of %d", p.Start, p.End, len(text.Text))
		}
		w.words = append(w.words, text.Text[p.Start:p.End])
	}
	w.part = Sentence{Words: w.words, Text: text.Text, Offsets: places, Format: Text, File: text.File, Line: text.Line}
	return nil
}

func (w *TextWriter) appendBlock(t *Tagging) ([]byte, error) {
	switch {
	case w.encoder.Format != CoNLLU:
	case w.text.ID == "":
		w.part.ID = w.id + "-" + strconv.Itoa(w.parts)
	case w.parts == 1:
		w.part.ID = w.text.ID
	default:
		w.part.ID = w.text.ID + "-" + strconv.Itoa(w.parts)
	}
	return w.encoder.appendInParts(w.buffer, &w.part, t, w.spill)
}

func (w *TextWriter) continueLine(t *Tagging) ([]byte, error) {
	s, dst := &w.part, w.buffer
	labels, err := w.encoder.labelsToWrite(s, t)
	if err != nil {
		return nil, err
	}
	if t.isWeighed() {
		w.Weigh(t.Readings[0].Probability)
	}
	switch w.encoder.Format {
	case Words:
		dst, err = appendWords(dst, s, w.parts > 1)
	case Slash:
		dst, err = w.slash.append(dst, s, labels)
	case JSONL:
		dst, err = appendJSONTokens(appendComma(dst, w.parts-1), s, s.Offsets, labels, t, &w.offsets)
		w.keepForTheEnd(t)
	case Spans:
		dst, err = w.appendEntities(dst, labels, t)
	}
	if err != nil {
		return nil, err
	}
	return w.encoder.cleanFrom(dst, len(w.buffer), s)
}

func (w *TextWriter) appendEntities(dst []byte, labels []string, t *Tagging) ([]byte, error) {
	_, entities, err := w.part.entities(labels, t)
	if err != nil {
		return nil, err
	}
	for e := range entities {
		dst = appendEntity(dst, w.elements, e, &w.offsets)
		w.elements++
	}
	return dst, nil
}

// keepForTheEnd notes what jsonl writes after the tokens.
func (w *TextWriter) keepForTheEnd(t *Tagging) {
	if t == nil {
		return
	}
	w.hasEntities = w.hasEntities || t.Entities != nil
	for e := range entitiesOf(t, w.part.Offsets) {
		w.entities.add(e)
	}
}

// End finishes the text. In jsonl it writes nbest, the best readings of the whole
// text, unless that is nil.
func (w *TextWriter) End(nbest []TextReading) error {
	switch {
	case w.text == nil:
		return errors.New("a TextWriter needs Begin before End")
	case w.encoder.Format.HasOffsets():
		w.buffer = append(w.buffer, ']')
		w.writeReadings(nbest)
		w.writeEntities()
		w.buffer = w.text.appendOtherMembers(w.buffer)
	case w.encoder.Format.HasLines():
		w.buffer = append(w.buffer, '\n')
	}
	w.flush()
	w.text = nil
	return w.err
}

func (w *TextWriter) writeReadings(nbest []TextReading) {
	if w.isWeighed || nbest != nil {
		w.buffer = appendJSONNumber(append(w.buffer, `,"probability":`...), w.probability)
	}
	if nbest != nil && w.encoder.Format == JSONL {
		w.buffer = appendNBest(w.buffer, nbest, w.spill)
	}
}

func (w *TextWriter) writeEntities() {
	if !w.hasEntities {
		return
	}
	w.buffer = append(w.buffer, `,"entities":[`...)
	for i, e := range w.entities.all {
		w.spill(appendEntity(w.buffer, i, e, &w.offsets))
	}
	w.buffer = append(w.buffer, ']')
}
