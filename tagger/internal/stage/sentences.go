package stage

import (
	"iter"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// maxRecordLen bounds the lattice that one line can ask for.
const maxRecordLen = 4096

// sequences yields the tokens of each sequence that st labels by itself.
func (d *Doc) sequences(st *Stage) iter.Seq[[]Span] {
	return d.Sentences(st.RawText.Records, st.MarksSpans() && !st.RawText.Records)
}

// Sentences yields the tokens of each sentence, or of each line if they are records.
// A tab may end one too. None ends inside an entity of the dictionary.
func (d *Doc) Sentences(areRecords, endsAtTab bool) iter.Seq[[]Span] {
	return func(yield func([]Span) bool) { d.eachSentence(areRecords, endsAtTab, yield) }
}

func (d *Doc) eachSentence(areRecords, endsAtTab bool, yield func([]Span) bool) {
	first, sentenceEnd := 0, 0
	for end := 0; end < len(d.Tokens); {
		switch {
		case end < sentenceEnd:
		case areRecords:
			sentenceEnd += d.lenBefore("\n\r\v\f\u0085\u2028\u2029", d.Tokens[end:min(len(d.Tokens), end+maxRecordLen)])
		default:
			sentenceEnd += scan.SentenceLen(d.Text, d.Tokens[end:])
		}
		if endsAtTab && strings.Contains(d.textOf(d.Tokens[end:sentenceEnd]), "\t") {
			end += d.lenBefore("\t", d.Tokens[end:sentenceEnd])
		} else {
			end = sentenceEnd
		}
		if end < len(d.Tokens) && d.isInsideMatch(d.Tokens[end-1].End) {
			continue
		}
		if !yield(d.Tokens[first:end:end]) {
			return
		}
		first = end
	}
}

// textOf returns the stretch of some tokens, of which there is at least one.
func (d *Doc) textOf(tokens []Span) string { return d.Text[tokens[0].Start:tokens[len(tokens)-1].End] }

// lenBefore returns how many of the tokens come before a gap that holds one of some characters.
func (d *Doc) lenBefore(breaks string, tokens []Span) int {
	for n := 1; n < len(tokens); n++ {
		if gap := d.Text[tokens[n-1].End:tokens[n].Start]; gap != "" && gap != " " && strings.ContainsAny(gap, breaks) {
			return n
		}
	}
	return len(tokens)
}

func (d *Doc) isInsideMatch(at int) bool {
	i, _ := slices.BinarySearchFunc(d.matches, at+1, func(m dictionary.Match, at int) int { return m.End - at })
	return i < len(d.matches) && d.matches[i].Start < at
}
