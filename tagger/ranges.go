package tagger

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// TokenizeRanges turns texts with labelled ranges, as annotation tools export them,
// into sentences of tokens with BIO labels. Sentences that have no Ranges pass through.
//
// A nil tokenizer means characters if most of the texts are Chinese, or in another
// script without spaces, and otherwise the English rules. A token is cut again at
// the edge of a range, and no sentence ends inside one, so every range becomes
// exactly one span, less any white space at its ends. Where ranges cover most of the
// texts, these are records such as references, and only a line break ends a sentence.
func TokenizeRanges(sentences []corpus.Sentence, tokenizer tokenize.Tokenizer) ([]corpus.Sentence, error) {
	texts, unspaced, covered := 0, 0, 0
	for i := range sentences {
		if sentences[i].Ranges != nil {
			texts++
			unspaced += unspacedLead(sentences[i].Text)
			covered += coveredLead(&sentences[i])
		}
	}
	switch {
	case texts == 0:
		return sentences, nil
	case tokenizer == nil && unspaced > 0:
		tokenizer = tokenize.Characters{}
	case tokenizer == nil:
		tokenizer = tokenize.English{}
	}

	var result []corpus.Sentence
	for i := range sentences {
		s := &sentences[i]
		if s.Ranges == nil {
			result = append(result, *s)
			continue
		}
		tokens, labels, err := labelRanges(s, tokenizer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", cmp.Or(s.Where(0), fmt.Sprint("text ", i+1)), err)
		}
		result = appendRangeSentences(result, s, tokens, labels, covered > 0)
	}
	return result, nil
}

// unspacedLead returns the number of characters in scripts without spaces, less
// the number of words in other scripts.
func unspacedLead(text string) (lead int) {
	inWord := false
	for _, c := range text {
		unspaced := fold.IsUnspaced(c)
		letter := !unspaced && unicode.IsLetter(c)
		switch {
		case unspaced:
			lead++
		case letter && !inWord:
			lead--
		}
		inWord = letter
	}
	return lead
}

// coveredLead returns the number of bytes in a text's ranges, less twice the number outside them.
func coveredLead(s *corpus.Sentence) int {
	covered := 0
	for _, r := range s.Ranges {
		covered += r.End - r.Start
	}
	return covered - 2*(len(s.Text)-covered)
}

// labelRanges returns the tokens of a whole text, and their labels.
func labelRanges(s *corpus.Sentence, tokenizer tokenize.Tokenizer) ([]tokenize.Span, []string, error) {
	var edges []int
	free := 0
	for _, r := range s.Ranges {
		if r.Start < free || r.End <= r.Start || r.End > len(s.Text) {
			return nil, nil, fmt.Errorf("the range from %d to %d is empty, overlaps the one before or is outside the text", r.Start, r.End)
		}
		if !utf8.RuneStart(s.Text[r.Start]) || r.End < len(s.Text) && !utf8.RuneStart(s.Text[r.End]) {
			return nil, nil, fmt.Errorf("the range from %d to %d cuts a character; count its offsets in bytes", r.Start, r.End)
		}
		edges = append(edges, r.Start, r.End)
		free = r.End
	}
	var places []stage.Span
	var origin plaintext.Origin
	for _, token := range tokenizer.AppendTokens(nil, origin.Clean(s.Text)) { // as raw text is read
		places = append(places, origin.InSource(stage.Span{Start: token.Start, End: token.End}))
	}
	tokens := stage.CutAtEdges(nil, places, edges, s.Text)

	spans := make([]scheme.Span, len(s.Ranges))
	t := 0
	for i, r := range s.Ranges {
		for t < len(tokens) && tokens[t].Start < r.Start {
			t++
		}
		first := t
		for t < len(tokens) && tokens[t].End <= r.End {
			t++
		}
		if t == first {
			return nil, nil, fmt.Errorf("the range %.60q holds no token", s.Text[r.Start:r.End])
		}
		spans[i] = scheme.Span{Type: r.Type, Start: first, End: t}
	}
	labels, err := scheme.BIO.Labels(spans, len(tokens))
	return tokens, labels, err
}

// appendRangeSentences appends the sentences of a text whose tokens are labelled.
func appendRangeSentences(dst []corpus.Sentence, whole *corpus.Sentence, tokens []tokenize.Span, labels []string, areRecords bool) []corpus.Sentence {
	line := whole.Line
	counted := 0
	for len(tokens) > 0 {
		n := scan.SentenceLen(whole.Text, tokens)
		isInLine := func() bool { return !strings.Contains(whole.Text[tokens[n-1].End:tokens[n].Start], "\n") }
		for n < len(tokens) && (labels[n][0] == 'I' || areRecords && isInLine()) {
			n += scan.SentenceLen(whole.Text, tokens[n:])
		}
		start, end := tokens[0].Start, tokens[n-1].End
		if whole.Format == corpus.Brat { // the one format whose text is the lines of its file
			line += strings.Count(whole.Text[counted:start], "\n")
			counted = start
		}
		s := corpus.Sentence{
			Words: make([]string, n), Labels: labels[:n:n], Weight: whole.Weight,
			Text: whole.Text[start:end], Offsets: make([]corpus.Offsets, n),
			Format: whole.Format, File: whole.File, Line: line,
		}
		for t, token := range tokens[:n] {
			s.Words[t] = token.In(whole.Text)
			s.Offsets[t] = corpus.Offsets{Start: token.Start - start, End: token.End - start}
		}
		dst = append(dst, s)
		tokens, labels = tokens[n:], labels[n:]
	}
	return dst
}
