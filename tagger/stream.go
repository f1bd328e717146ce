package tagger

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A Stream works through texts of any length in bounded memory, by giving its Model
// a few sentences at a time. Offsets are those of the whole text. A token of over a
// mebibyte is cut in parts.
//
// A Stream serves one loop at a time, and a slice of tokens is valid until the next is yielded.
type Stream struct {
	Model Model
	// Paragraphs reads a text as [Unwrap] gives it, so that only a blank line is sure
	// to end a sentence. Tokens still refer to the text as it was given: a word that
	// was wrapped holds its line break.
	Paragraphs bool
	// Context, unless nil, cancels the work: when it ends, its error is yielded
	// within a few sentences.
	Context context.Context

	call   call
	tokens []Token
}

// Unwrap joins the lines of text that was wrapped to a width, and keeps its blank
// lines. A line break and the spaces around it become one space. Beside Chinese or
// Japanese, and after a hyphen between letters, they become nothing.
func Unwrap(text string) string { return new(plaintext.Origin).Unwrap(text) }

// The sizes of a piece of text, in bytes.
const (
	usualPiece   = 32 << 10
	largestPiece = 1 << 20
	probeSize    = 2 << 10 // the end of a piece, which is searched first for the end of a sentence
	margin       = 256     // the context that it takes to trust such an end
)

// Words yields the words of text, some whole sentences at a time.
func (s *Stream) Words(text string) iter.Seq2[[]Token, error] {
	return s.runs(text, (*stage.Pipeline).Split)
}

// Tags is like Words, with labels.
func (s *Stream) Tags(text string) iter.Seq2[[]Token, error] {
	return s.runs(text, (*stage.Pipeline).Tag)
}

func (s *Stream) runs(text string, run step) iter.Seq2[[]Token, error] {
	return streamed(s, text, usualPiece, func(yield func([]Token) error) (err error) {
		if s.tokens, err = s.call.appendAll(s.tokens[:0], s.Model.inner(), run); err != nil {
			return err
		}
		return yield(s.tokens)
	})
}

// Sentences yields the words of each sentence of text.
func (s *Stream) Sentences(text string) iter.Seq2[[]Token, error] {
	return streamed(s, text, usualPiece, func(yield func([]Token) error) error {
		return s.call.eachSentence(s.Model.inner(), func(words []layer.Span) error {
			s.tokens = s.tokens[:0]
			for _, word := range words {
				s.tokens = append(s.tokens, s.call.token(word, ""))
			}
			return yield(s.tokens)
		})
	})
}

// Terms yields the search terms of text, some whole sentences at a time.
func (s *Stream) Terms(text string) iter.Seq2[[]Term, error] {
	return func(yield func([]Term, error) bool) {
		words := 0
		streamed(s, text, usualPiece, func(yield func([]Term) error) error {
			terms, err := s.call.terms(s.Model.inner(), words)
			if len(terms) == 0 {
				return err
			}
			words = terms[len(terms)-1].Position
			return yield(terms)
		})(yield)
	}
}

// Analyze answers a Query for each sentence of text. The caller may keep the answers.
func (s *Stream) Analyze(text string, q Query) iter.Seq2[Analysis, error] {
	if err := s.Model.inner().checkStages(q.Stages); err != nil {
		return func(yield func(Analysis, error) bool) { yield(Analysis{}, err) }
	}
	return s.analyze(text, q)
}

func (s *Stream) analyze(text string, q Query) iter.Seq2[Analysis, error] {
	const readingsInUsualPiece = 64
	return streamed(s, text, usualPiece/max(1, q.NBest/readingsInUsualPiece), func(yield func(Analysis) error) error {
		analyses, err := s.call.analyze(s.Model.inner(), q)
		for i := 0; i < len(analyses) && err == nil; i++ {
			err = yield(analyses[i])
		}
		return err
	})
}

var errStopped = errors.New("the loop wants no more")

// streamed yields what answer does for each piece of a text, and then any error.
func streamed[T any](s *Stream, text string, size int, answer func(yield func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := s.eachPiece(text, size, func() error {
			return answer(func(value T) error {
				if !yield(value, nil) {
					return errStopped
				}
				return nil
			})
		})
		if err != nil && err != errStopped {
			yield(*new(T), err)
		}
	}
}

// eachPiece has the stream's call read pieces of about size bytes, and visits each.
func (s *Stream) eachPiece(text string, size int, visit func() error) error {
	if p := s.Model.inner().pipeline; len(text) > probeSize && p != nil && p.HasEncoder() {
		size = min(size, probeSize) // a usual piece would take seconds to cancel
	}
	for start := 0; ; {
		if s.Context != nil && s.Context.Err() != nil {
			return s.Context.Err()
		}
		length, err := s.pieceLen(text[start:], size)
		if err != nil {
			return err
		}
		s.call.read(text, layer.Span{Start: start, End: start + length}, s.Paragraphs)
		start += length
		if err := visit(); err != nil || start == len(text) {
			return err
		}
	}
}

// pieceLen returns the length of the sentences that fit in about size bytes, or
// else that of the first one.
func (s *Stream) pieceLen(text string, size int) (int, error) {
	if len(text) <= size+margin {
		return len(text), nil
	}
	if size > probeSize {
		from := runeStart(text, size-probeSize)
		_, last, err := s.sentenceEnds(text[from:runeStart(text, size+margin)])
		if last > margin || err != nil {
			return from + last, err
		}
	}
	for window := size + margin; window <= largestPiece; window *= 2 {
		isAll := window >= len(text)
		first, last, err := s.sentenceEnds(text[:runeStart(text, window)])
		switch {
		case err != nil:
			return 0, err
		case last > 0 && window == size+margin:
			return last, nil
		case first > 0:
			return first, nil
		case isAll:
			return len(text), nil
		}
	}
	if len(text) <= largestPiece {
		return len(text), nil
	}
	if space := strings.LastIndexAny(text[:largestPiece], " \t\n"); space >= 0 {
		return space + 1, nil
	}
	return runeStart(text, largestPiece), nil
}

// sentenceEnds returns where the second sentence of window starts, and where the
// last one does that is clear of the window's end. They are 0 if there is none.
func (s *Stream) sentenceEnds(window string) (first, last int, err error) {
	s.call.read(window, layer.Span{End: len(window)}, s.Paragraphs)
	isFirst := true
	err = s.call.eachSentence(s.Model.inner(), func(words []layer.Span) error {
		if start := s.call.inSource(words[0]).Start; !isFirst && start <= len(window)-margin {
			first, last = cmp.Or(first, start), start
		}
		isFirst = false
		return nil
	})
	return first, last, err
}

// runeStart returns the start of the character that holds byte i, or the end of text.
func runeStart(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	for start := i; start > max(0, i-utf8.UTFMax); start-- {
		if utf8.RuneStart(text[start]) {
			return start
		}
	}
	return i
}
