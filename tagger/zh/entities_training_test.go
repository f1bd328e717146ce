package zh

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger"
)

func TestTrainingTellsWhatTheInputsAdd(t *testing.T) {
	export := []corpus.Sentence{{Text: "张伟住在上海。", Ranges: []scheme.Span{{Type: "PER", Start: 0, End: 6}}}}
	checkToldSize(t, must(tagger.TokenizeRanges(export, nil)))
	checkToldSize(t, []corpus.Sentence{{Words: strings.Fields("张伟 住在 上海 浦东"), Labels: strings.Fields("B-PER O B-LOC I-LOC")}})
}

func checkToldSize(t *testing.T, sentences []corpus.Sentence) {
	megabytes := func(o tagger.Options) float64 {
		return float64(must(must(tagger.Train(t.Context(), sentences, o)).WriteTo(io.Discard))) / 1e6
	}
	for name, o := range map[string]tagger.Options{
		"with a lexicon": {NoClusters: true}, "with clusters too": {}, "with none": {NoLexicon: true, NoClusters: true},
	} {
		o.Language, o.Reads = Language, "none"
		without := megabytes(o)
		if sentences[0].Len() < utf8.RuneCountInString(strings.Join(sentences[0].Words, "")) && !o.NoLexicon {
			// Without the inputs, words teach a segmenter, whose own tables are not what the inputs add.
			words := tagger.Options{Language: Language, Task: tagger.TaskSegment}
			without -= megabytes(words)
			words.Templates = "U:%lexsplit[0,0]"
			without += megabytes(words)
		}
		var told float64
		o.Reads = ""
		o.Log = func(line string) {
			if _, size, found := strings.Cut(line, "storing them adds "); found {
				must(fmt.Sscan(size, &told))
			}
		}
		if added := megabytes(o) - without; math.Abs(added-told) > 0.2 {
			t.Errorf("%s: training told of %.1f MB, and added %.1f", name, told, added)
		}
	}
}

func TestTrainingOnAnAnnotationExport(t *testing.T) {
	columns := corpus.Options{WordColumn: "1", Label: "2"}
	var export []corpus.Sentence
	for _, s := range readCorpus(t, "entities/zh-train.iob2", columns) {
		export = append(export, asRanges(s))
	}
	sentences := must(tagger.TokenizeRanges(export, nil))
	m := must(tagger.Train(t.Context(), sentences, tagger.Options{Language: Language, NoClusters: true}))
	gold := readCorpus(t, "entities/zh-test.iob2", columns)
	wantScore(t, "entities", must(m.EvaluateEntities(t.Context(), gold)).Spans.F1, 72)
}

// asRanges keeps of a sentence what an annotation tool would: its text and spans, but no words.
func asRanges(s corpus.Sentence) corpus.Sentence {
	var starts, ends []int
	end := 0
	for _, word := range s.Words {
		start := end + strings.Index(s.Text[end:], word)
		end = start + len(word)
		starts = append(starts, start)
		ends = append(ends, end)
	}
	ranges := []scheme.Span{}
	for _, span := range scheme.BIO.Spans(s.Labels) {
		ranges = append(ranges, scheme.Span{Type: span.Type, Start: starts[span.Start], End: ends[span.End-1]})
	}
	return corpus.Sentence{Text: s.Text, Ranges: ranges}
}
