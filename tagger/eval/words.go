package eval

import "fmt"

// Words gathers sentences that were split from raw text, and perhaps tagged. The
// zero value is ready to use.
type Words struct {
	sentences      int
	words, tagged  Score
	known, unknown Accuracy
	labels         tally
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
}

// Add counts one sentence. Labels are scored when both sides have them. known says
// which gold words the model has seen, and may be nil.
//
// When the two sides spell different text, as the words of a CoNLL-U multiword
// token may ("de el" for "del"), their longest common subsequence is correct.
func (w *Words) Add(goldWords, goldLabels, words, labels []string, known []bool) error {
	switch {
	case goldLabels != nil && len(goldLabels) != len(goldWords):
		return fmt.Errorf("there are %d gold labels for %d words", len(goldLabels), len(goldWords))
	case labels != nil && len(labels) != len(words):
		return fmt.Errorf("%d labels were predicted for %d words", len(labels), len(words))
	case known != nil && len(known) != len(goldWords):
		return fmt.Errorf("%d words are marked known or not, of %d", len(known), len(goldWords))
	}
	partners, err := align(withoutSpaces(goldWords), withoutSpaces(words))
	if err != nil {
		return err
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
	return nil
}

// Report scores all that has been added. It is an error if that is nothing. With
// ErrNoCommonLabels the report lacks Tagged, but is otherwise whole.
func (w *Words) Report() (WordReport, error) {
	if w.words.Gold == 0 {
		return WordReport{}, errNothingAdded
	}
	report := WordReport{Sentences: w.sentences, Words: w.words}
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
