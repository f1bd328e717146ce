package scheme

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func sequences(text string) (all [][]string) {
	for sentence := range strings.SplitSeq(text, "|") {
		all = append(all, strings.Fields(sentence))
	}
	return all
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		labels, unknown string
		scheme          Scheme
		adopted         bool
		violations      []Position
	}{
		{"PRON VERB NOUN", "", None, false, nil},
		{"B-NP IN", "", None, false, nil},
		{"O O", "", None, false, nil},
		{"S M L", "", None, false, nil},
		{"B-PER I-PER O | B-LOC", "", BIO, true, nil},
		{"B I B", "", BIO, true, nil},
		{"B E S", "", BMES, true, nil},
		{"B-NAME M-NAME E-NAME O S-NAME", "", BMES, true, nil},
		{"B-X I-X E-X S-Y", "", BIOES, true, nil},
		{"B_X L_X U_Y", "", BILOU, true, nil},
		{"I-PER O | O I-LOC B-LOC", "", BIO, false, []Position{{0, 0}, {1, 1}}},
		{"S B", "", BMES, false, []Position{{0, 1}}},
		{"? I-X E-X | B-X ? E-X | B-X ?", "?", BIOES, true, nil},
		{strings.Repeat("B-X ", 999) + "I-Y", "", BIO, true, []Position{{0, 999}}},
		{strings.Repeat("B-X ", 998) + "I-Y", "", BIO, false, []Position{{0, 998}}},
	} {
		d := Detect(sequences(c.labels), c.unknown)
		if d.Scheme != c.scheme || d.Adopted != c.adopted || !slices.Equal(d.Violations, c.violations) {
			t.Errorf("%.40s: got %+v", c.labels, d)
		}
	}
}

func TestIllFormedSpans(t *testing.T) {
	labels := strings.Fields("I-A I-A B-A I-B O B-A E-A E-A S-A B-A")
	if got, want := Spans(labels), []Span{{"A", 0, 2}, {"A", 2, 3}, {"B", 3, 4}, {"A", 5, 7}, {"A", 7, 8}, {"A", 8, 9}, {"A", 9, 10}}; !slices.Equal(got, want) {
		t.Errorf("lenient: got %v, want %v", got, want)
	}
	if got, want := BIOES.StrictSpans(labels), []Span{{"A", 5, 7}, {"A", 8, 9}}; !slices.Equal(got, want) {
		t.Errorf("strict: got %v, want %v", got, want)
	}
	if _, err := BIO.Labels([]Span{{"A", 0, 2}, {"A", 1, 3}}, 3); err == nil {
		t.Error("overlapping spans were labelled")
	}
}

// The moves allow a sequence exactly when its spans give it back.
func TestMovesAgreeWithSpans(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for s, letters := range map[Scheme]string{BIO: "BI", BIOES: "BIES", BMES: "BMES", BILOU: "BILU"} {
		set := []string{"O"}
		for _, letter := range letters {
			set = append(set, string(letter)+"-X", string(letter)+"-Y")
		}
		for range 3000 {
			labels := make([]string, 1+random.IntN(4))
			legal := true
			for i := range labels {
				labels[i] = set[random.IntN(len(set))]
				legal = legal && (i == 0 || s.CanFollow(labels[i-1], labels[i]))
			}
			legal = legal && s.CanStart(labels[0]) && s.CanEnd(labels[len(labels)-1])
			back, err := s.Labels(s.StrictSpans(labels), len(labels))
			if err != nil || slices.Equal(back, labels) != legal {
				t.Fatalf("%s: %v is legal: %t, but gives %v, %v", s, labels, legal, back, err)
			}
		}
	}
}
