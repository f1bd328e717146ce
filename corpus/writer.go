package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Encoder formats sentences. It has no state, so many goroutines may share one.
type Encoder struct {
	Format Format
	// Label is the CoNLL-U column to fill, named as in Options. Empty means the
	// column that the sentence's labels were read from, or else UPOS. In slash,
	// "lemma" has a slash within a label written as U+2215, where it would be refused.
	Label string
	// Offsets is the unit of the offsets in jsonl and spans.
	Offsets Unit
}

// Append appends s with the labels of t, or with its own labels when t is nil.
// It refuses a token that would not read back the same, and then returns dst as
// it was. An empty sentence is a line in words, slash, jsonl and spans, and nothing
// in the other formats.
func (e Encoder) Append(dst []byte, s *Sentence, t *Tagging) ([]byte, error) {
	out, err := e.encode(dst, s, t)
	if err == nil {
		out, err = e.cleanFrom(out, len(dst), s)
	}
	if err != nil {
		return dst, err
	}
	return out, nil
}

// appendInParts is Append, but lets spill take away each of the n best readings in
// columns, which repeat the whole sentence.
func (e Encoder) appendInParts(dst []byte, s *Sentence, t *Tagging, spill func([]byte) []byte) (_ []byte, err error) {
	if e.Format != Columns || t == nil || !t.Ranked || len(t.Readings) < 2 {
		return e.Append(dst, s, t)
	}
	part := *t
	for rank := range t.Readings {
		part.firstRank = rank
		part.Readings = t.Readings[rank : rank+1]
		dst, err = e.Append(spill(dst), s, &part)
		if err != nil {
			return dst, err
		}
	}
	return dst, nil
}

// cleanFrom makes sure that out, from start on, is text that reads back.
func (e Encoder) cleanFrom(out []byte, start int, s *Sentence) ([]byte, error) {
	added := out[start:]
	if !utf8.Valid(added) || bytes.IndexByte(added, 0) >= 0 {
		return nil, s.unwritable(e.Format)
	}
	// A token's U+FEFF must not start a line, where it would read as a byte order mark.
	if bytes.Contains(added, []byte("\ufeff")) {
		out = append(out[:start], strings.ReplaceAll("\n"+string(added), "\n\ufeff", "\n \ufeff")[1:]...)
	}
	return out, nil
}

func (s *Sentence) unwritable(format Format) error {
	return s.faultf(0, "the sentence holds NUL or bytes that are not UTF-8, which cannot be written as %s", format)
}

func (e Encoder) encode(dst []byte, s *Sentence, t *Tagging) ([]byte, error) {
	labels, err := e.labelsToWrite(s, t)
	if err != nil {
		return nil, err
	}
	switch e.Format {
	case Words:
		return endLine(appendWords(dst, s, false))
	case Slash:
		return endLine(new(slashLine).append(dst, s, labels))
	case Columns:
		return appendColumns(dst, s, t)
	case CoNLLU:
		return e.appendCoNLLU(dst, s, labels, t)
	case CRFsuite:
		return appendCRFsuite(dst, s, labels)
	case JSONL:
		return e.appendJSONL(dst, s, labels, t)
	case Spans:
		return e.appendSpans(dst, s, labels, t)
	}
	return nil, fmt.Errorf("cannot write the format %q; choose words, slash, columns, conllu, crfsuite, jsonl or spans", e.Format)
}

func endLine(dst []byte, err error) ([]byte, error) { return append(dst, '\n'), err }

func (e Encoder) labelsToWrite(s *Sentence, t *Tagging) ([]string, error) {
	if err := e.check(s, t); err != nil {
		return nil, err
	}
	labels := s.Labels
	if t != nil {
		labels = nil
		if len(t.Readings) > 0 {
			labels = t.Readings[0].Labels
		}
	}
	if e.Format == Slash && e.Label == "lemma" {
		labels = withoutSlashes(labels)
	}
	if len(labels) < s.Len() && (e.Format == Slash || e.Format == CRFsuite) {
		return nil, s.faultf(0, "the sentence has no labels, which %s needs; write words, columns, conllu or jsonl", e.Format)
	}
	return labels, nil
}

// check lets the writers index every slice by token.
func (e Encoder) check(s *Sentence, t *Tagging) error {
	n := s.Len()
	ragged := func(column []string) bool { return column != nil && len(column) != n }
	if ragged(s.Labels) || slices.ContainsFunc(s.Extra, ragged) || s.Attributes != nil && len(s.Attributes) != n {
		return s.faultf(0, "the sentence has %d words, but another number of labels, attributes or cells", n)
	}
	if e.Offsets != "" && e.Offsets != Bytes && e.Offsets != Chars && e.Offsets != UTF16 {
		return fmt.Errorf("cannot count offsets in %q; choose bytes, chars or utf16", e.Offsets)
	}
	if t == nil {
		return nil
	}
	if t.hasProbabilities() && e.Format != Columns && e.Format != JSONL && (e.Format != Spans || t.Ranked) {
		return fmt.Errorf("%s has no room for n-best readings or marginals; write columns or jsonl", e.Format)
	}
	if err := t.check(n); err != nil {
		return s.faultf(0, "%w", err)
	}
	return nil
}

func (t *Tagging) check(tokens int) error {
	for _, reading := range t.written() {
		if len(reading.Labels) != tokens {
			return fmt.Errorf("a reading has %d labels for %d words", len(reading.Labels), tokens)
		}
		if t.hasProbabilities() && !isFinite(reading.Probability) {
			return errors.New("a reading's probability is not a number")
		}
	}
	if t.Marginals != nil && len(t.Marginals) != tokens {
		return fmt.Errorf("there are %d rows of marginals for %d words", len(t.Marginals), tokens)
	}
	for _, row := range t.Marginals {
		if len(row) != len(t.LabelSet) || !areFinite(row) {
			return errors.New("a row of marginals lacks a number for one of the labels")
		}
	}
	if t.Positions != nil && len(t.Positions) != tokens {
		return fmt.Errorf("there are %d positions for %d words", len(t.Positions), tokens)
	}
	for stage, labels := range t.Others {
		if len(labels) != tokens {
			return fmt.Errorf("%s has %d labels for %d words", stage, len(labels), tokens)
		}
	}
	return t.checkEntities(tokens)
}

func (t *Tagging) checkEntities(tokens int) error {
	if t.SpanProbabilities != nil && (len(t.SpanProbabilities) != len(t.Entities) || !areFinite(t.SpanProbabilities)) {
		return errors.New("an entity's probability is missing or not a number")
	}
	for _, entity := range t.Entities {
		if entity.Start < 0 || entity.End <= entity.Start || entity.End > tokens {
			return fmt.Errorf("an entity runs from token %d to %d of %d", entity.Start, entity.End, tokens)
		}
	}
	return nil
}

func areFinite(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(x float64) bool { return !isFinite(x) })
}

func (t *Tagging) hasProbabilities() bool { return t.Ranked || t.Marginals != nil }

// isWeighed reports whether t, which may be nil, has the probability of its best reading.
func (t *Tagging) isWeighed() bool { return t != nil && t.hasProbabilities() && len(t.Readings) > 0 }

// written returns the readings that the output shows.
func (t *Tagging) written() []Reading {
	if t.Ranked {
		return t.Readings
	}
	return t.Readings[:min(1, len(t.Readings))]
}

const holdsBreak = "it holds a tab or a line break"

func (s *Sentence) refusal(t int, format Format, text, why string) error {
	return s.faultf(t, "cannot write %.60q as %s: %s; jsonl holds any text", text, format, why)
}

// faultf returns an error that starts with the place of token t, if it has one.
func (s *Sentence) faultf(t int, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if where := s.Where(t); where != "" {
		return fmt.Errorf("%s: %w", where, err)
	}
	return err
}

// spillSize is how much a writer gathers before it writes part of a sentence or a text.
const spillSize = 64 << 10

// A spiller is a buffer that its user appends to, in front of a writer.
type spiller struct {
	out    io.Writer
	buffer []byte
	err    error // the first from out
}

// spill keeps buffer, or writes it if it is large. It returns what is left.
func (w *spiller) spill(buffer []byte) []byte {
	w.buffer = buffer
	if len(buffer) > spillSize {
		w.flush()
	}
	return w.buffer
}

func (w *spiller) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
}

// Writer writes each sentence as it comes. A CoNLL-U sentence that it composes
// gets its number in the output as "# sent_id", unless it has an ID.
type Writer struct {
	spiller
	encoder Encoder
	count   int
}

// NewWriter returns a writer to w.
func NewWriter(w io.Writer, e Encoder) *Writer {
	return &Writer{spiller: spiller{out: w}, encoder: e}
}

// Write writes a sentence as Encoder.Append does.
func (w *Writer) Write(s *Sentence, t *Tagging) (err error) {
	if w.encoder.Format == CoNLLU && s.Len() > 0 {
		w.count++
		if s.ID == "" {
			numbered := *s
			numbered.ID = strconv.Itoa(w.count)
			s = &numbered
		}
	}
	w.buffer, err = w.encoder.appendInParts(w.buffer[:0], s, t, w.spill)
	if err != nil {
		return err
	}
	w.flush()
	return w.err
}
