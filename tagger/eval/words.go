package eval

import (
	"fmt"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// Words gathers sentences that were split from raw text, and perhaps tagged. The
// zero value is ready to use.
type Words struct {
	sentences      int
	words, tagged  Score
	known, unknown Accuracy
	labels         tally
	mistakes       []Mistake
}

// WordReport scores words by their place in the text, white space aside.
type WordReport struct {
	Sentences int   `json:"sentences"`
	Words     Score `json:"words"`
	// Tagged counts a word only if its label is right too. It is nil without labels.
	Tagged *Score `json:"tagged,omitempty"`
	// Known and Unknown are the recall of gold words that the model has and has not
	// seen in training. They are nil if Add was never told which is which.
	Known   *Accuracy `json:"known_recall,omitempty"`
	Unknown *Accuracy `json:"unknown_recall,omitempty"`

	source *Words // as they were when this was reported
}

// Add counts one sentence. Labels are scored when both sides have them. known says
// which gold words the model has seen, and may be nil.
//
// When the two sides spell different text, as the words of a CoNLL-U multiword
// token may ("de el" for "del"), their longest common subsequence is correct.
func (w *Words) Add(goldWords, goldLabels, words, labels []string, known []bool) error {
	_, err := w.add(goldWords, goldLabels, words, labels, known)
	return err
}

// AddAt is Add for a sentence and the tokens of its Text, so that a report can list its mistakes.
func (w *Words) AddAt(gold *corpus.Sentence, tokens []tokenize.Token, known []bool) error {
	var words, labels []string
	for _, token := range tokens {
		words = append(words, token.Text)
		if gold.Labels != nil {
			labels = append(labels, token.Label)
		}
	}
	partners, err := w.add(gold.Words, gold.Labels, words, labels, known)
	if err != nil {
		return err
	}
	if m := wordMistake(gold, tokens, partners); len(m.Wanted)+len(m.Found) > 0 {
		w.mistakes = append(w.mistakes, m)
	}
	return nil
}

func (w *Words) add(goldWords, goldLabels, words, labels []string, known []bool) (partners []int, err error) {
	switch {
	case goldLabels != nil && len(goldLabels) != len(goldWords):
		return nil, fmt.Errorf("there are %d gold labels for %d words", len(goldLabels), len(goldWords))
	case labels != nil && len(labels) != len(words):
		return nil, fmt.Errorf("%d labels were predicted for %d words", len(labels), len(words))
	case known != nil && len(known) != len(goldWords):
		return nil, fmt.Errorf("%d words are marked known or not, of %d", len(known), len(goldWords))
	}
	partners, err = align(withoutSpaces(goldWords), withoutSpaces(words))
	if err != nil {
		return nil, err
	}

	labelled := goldLabels != nil && (labels != nil || len(words) == 0)
	var found, foundAndTagged int
	for g, p := range partners {
		if p != unmatched {
			found++
			if labelled && goldLabels[g] == labels[p] {
				foundAndTagged++
			}
		}
	}
	for g, seen := range known {
		if seen {
			w.known.add(partners[g] != unmatched)
		} else {
			w.unknown.add(partners[g] != unmatched)
		}
	}
	w.sentences++
	w.words = w.words.plus(len(goldWords), len(words), found)
	if labelled {
		w.tagged = w.tagged.plus(len(goldWords), len(words), foundAndTagged)
		for _, label := range goldLabels {
			w.labels.add(label, 1, 0, 0)
		}
		for _, label := range labels {
			w.labels.add(label, 0, 1, 0)
		}
	}
	return partners, nil
}

// Report scores all that has been added. It is an error if that is nothing. With
// ErrNoCommonLabels the report lacks Tagged, but is otherwise whole.
func (w *Words) Report() (WordReport, error) {
	if w.words.Gold == 0 {
		return WordReport{}, errNothingAdded
	}
	report := WordReport{Sentences: w.sentences, Words: w.words, source: new(*w)}
	if known, unknown := w.known, w.unknown; known.Total+unknown.Total > 0 {
		report.Known, report.Unknown = &known, &unknown
	}
	if tagged := w.tagged; tagged.Predicted > 0 {
		if err := w.labels.checkCommon(); err != nil {
			return report, err
		}
		report.Tagged = &tagged
	}
	return report, nil
}
