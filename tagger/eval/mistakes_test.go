package eval

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

func TestMistakesAreWhatTheScoresMiss(t *testing.T) {
	for _, labels := range [][]string{{"O", "O", "B-X", "I-X", "B-Y"}, {"NOUN", "VERB"}} {
		random := rand.New(rand.NewPCG(1, 2))
		var l Labels
		for line := range 200 {
			s := &corpus.Sentence{Words: strings.Fields("a bb ç dd"), File: "f", Line: line}
			var gold, predicted []string
			for range s.Words {
				gold = append(gold, labels[random.IntN(len(labels))])
				predicted = append(predicted, labels[random.IntN(len(labels))])
			}
			if err := l.AddAt(s, 0, gold, predicted, nil); err != nil {
				t.Fatal(err)
			}
		}
		r, err := l.Report()
		if err != nil {
			t.Fatal(err)
		}
		wanted, found := r.Tokens-r.Correct, r.Tokens-r.Correct
		if r.Spans != nil {
			wanted, found = r.Spans.Gold-r.Spans.Correct, r.Spans.Predicted-r.Spans.Correct
		}
		for _, m := range r.Mistakes() {
			wanted -= len(m.Wanted)
			found -= len(m.Found)
			for _, item := range append(m.Wanted, m.Found...) {
				if m.Text[item.Start:item.End] != item.Text {
					t.Errorf("%+v is not in %q", item, m.Text)
				}
			}
		}
		if wanted != 0 || found != 0 {
			t.Errorf("%v: the list lacks %d that were wanted and %d that were found", labels, wanted, found)
		}
	}
}

func TestMistakesOfWordsThatTheTextDoesNotSpell(t *testing.T) {
	const treebank = "# text = au port\n1-2\tau\t_\t_\t_\t_\t_\t_\t_\t_\n" +
		"1\tà\t_\tADP\t_\t_\t_\t_\t_\t_\n2\tle\t_\tDET\t_\t_\t_\t_\t_\t_\n3\tport\t_\tNOUN\t_\t_\t_\t_\t_\t_\n\n"
	reader, err := corpus.NewReader(strings.NewReader(treebank), "fr.conllu", corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	gold, _ := reader.Read()
	var w Words
	if err := w.AddAt(&gold, []tokenize.Token{{Text: "au", Label: "ADP", End: 2}, {Text: "port", Label: "NOUN", Start: 3, End: 7}}, nil); err != nil {
		t.Fatal(err)
	}
	want := []Mistake{{"fr.conllu", 1, "au port", []Item{{"à", "ADP", 0, 2}, {"le", "DET", 0, 2}}, []Item{{"au", "ADP", 0, 2}}}}
	if r, err := w.Report(); err != nil || !reflect.DeepEqual(r.Mistakes(), want) {
		t.Errorf("got %+v, %v", r.Mistakes(), err)
	}
}
