package plan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// chooseRawText makes a new stage read raw text as its corpus was read.
func (l *labelling) chooseRawText() {
	d := &l.definition
	if d.Table.Attributes || d.Kind.Traits().MarksWords {
		return
	}
	if len(d.Inputs) > 0 && d.Scheme == scheme.None && slices.Contains(stage.ColumnNames, d.UsualName()) {
		d.RawText = d.Inputs[0].RawText // so that the columns of a treebank have the same tokens
		return
	}
	sample := l.sentences[:min(len(l.sentences), rawSample)]
	var c census
	for i := range sample {
		c.add(&sample[i], d.Scheme, !l.writing.Unspaced)
	}
	if l.base != nil {
		d.RawText = l.base.RawText
	} else {
		d.RawText = stage.RawText{AtSpaces: !l.writing.Unspaced && !l.writing.Characters && c.showsFields(), Records: c.showsRecords(d.Scheme, l.seen)}
		d.RawText.Chunks = d.Scheme != scheme.None && !d.RawText.Records && c.showsChunks()
	}
	d.RawText.SpacedSpans = d.RawText.SpacedSpans || c.showsSpacedSpans()
	if d.RawText.AtSpaces {
		l.decidef("raw text: split at white space, by the tokenizer fields, as the rules would cut %d of the corpus's %d tokens",
			c.cutTokens, c.tokens)
	}
	if d.RawText.Records {
		l.decidef("raw text: each line is one record with fields, and is not cut into sentences")
	}
}

// A census counts what a corpus shows of how its text was divided.
type census struct {
	tokens      int
	cutTokens   int // that hold a mark at which the rules would cut
	marks       int // that are a mark of punctuation alone
	gluedTokens int // that do not lie between white space

	sequences    int
	cutSequences int // that the rules would take for several sentences
	stopped      int // that end in a stop of their own

	spans, spanTokens int
	repeats           int // spans whose type has come before in their sequence
	// The spaces beside a Han character, and those of them that lie inside a span.
	hanSpaces, innerHanSpaces int
}

func (c *census) add(s *corpus.Sentence, labelScheme scheme.Scheme, spaced bool) {
	text, places := stage.InOrder(s).Placed(func() bool { return spaced })
	tokens := make([]tokenize.Span, s.Len())
	for t, word := range s.Words {
		tokens[t] = tokenize.Span(places[t])
		c.addToken(word, t > 0 && places[t-1].End == places[t].Start)
	}
	c.sequences++
	c.cutSequences += count(scan.SentenceLen(text, tokens) < len(tokens))
	c.stopped += count(strings.Trim(s.Words[s.Len()-1], ".!?。！？") == "")

	spans := labelScheme.Spans(s.Labels)
	if labelScheme == scheme.None {
		spans = scheme.Runs(s.Labels)
	}
	seen := map[string]bool{}
	isInner := make([]bool, s.Len())
	for _, span := range spans {
		c.spans++
		c.spanTokens += span.End - span.Start
		c.repeats += count(seen[span.Type])
		seen[span.Type] = true
		for t := span.Start + 1; t < span.End; t++ {
			isInner[t] = true
		}
	}
	for t := 1; t < s.Len(); t++ {
		if end, start := places[t-1].End, places[t].Start; end < start && stage.IsBesideHan(text, end, start) {
			c.hanSpaces++
			c.innerHanSpaces += count(isInner[t])
		}
	}
}

func (c *census) addToken(word string, isGlued bool) {
	isMark := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	c.tokens++
	c.gluedTokens += count(isGlued || strings.ContainsFunc(word, unicode.IsSpace))
	switch {
	case utf8.RuneCountInString(word) == 1:
		c.marks += count(strings.Contains(".,;:!?()", word))
	case strings.ContainsFunc(word, isMark):
		c.cutTokens += count(len(tokenize.English{}.AppendTokens(nil, word)) > 1)
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// showsFields reports whether white space gives the tokens and the rules do not.
// A corpus that mostly sets its punctuation apart was split by rules of its own,
// to which ours come closer than white space does.
func (c *census) showsFields() bool {
	return 100*c.gluedTokens <= c.tokens && 50*c.cutTokens > c.tokens && c.cutTokens > c.marks
}

// showsRecords reports whether the sequences are things such as references or addresses.
// Most of one lies in fields. It is no single sentence, and seldom has a field twice.
func (c *census) showsRecords(labelScheme scheme.Scheme, labels []string) bool {
	areFields := 2*c.spanTokens > c.tokens
	areSeveralSentences := 10*c.cutSequences > c.sequences
	areNoSentences := 2*c.stopped < c.sequences
	seldomRepeat := 4*c.repeats < c.spans
	if labelScheme == scheme.None {
		areRuns := 4*c.spanTokens >= 5*c.spans // as tags seldom are
		return areFields && (areRuns && seldomRepeat || c.showsShortFields(labels)) && (areSeveralSentences || areNoSentences)
	}
	return areFields && (areSeveralSentences || areNoSentences && seldomRepeat)
}

// showsShortFields reports whether plain labels name fields of about one token, as in
// a log. A sequence has a good part of them, each once. So does a toy corpus of parts
// of speech, but that has a label for nouns.
func (c *census) showsShortFields(labels []string) bool {
	const fewestRecords, fewestFields = 10, 3
	isNoun := func(label string) bool { return slices.Contains([]string{"n", "nn", "noun"}, strings.ToLower(label)) }
	return c.sequences >= fewestRecords && c.spans >= fewestFields*c.sequences && 4*c.spans >= len(labels)*c.sequences &&
		20*c.repeats < c.spans && !slices.ContainsFunc(labels, isNoun)
}

// showsChunks reports whether spans cover whole sentences, as phrases do and names do not.
func (c *census) showsChunks() bool { return 3*c.spanTokens > 2*c.tokens && 2*c.stopped > c.sequences }

func (c *census) showsSpacedSpans() bool { return 20*c.innerHanSpaces > c.hanSpaces }
