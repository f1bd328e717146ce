package tagger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

// treebank writes CoNLL-U from word/TAG tokens. A + after one means that no space
// follows, _ is a space inside it, and du is a multiword token.
func treebank(lines ...string) []corpus.Sentence {
	var text strings.Builder
	for _, line := range slices.Repeat(lines, 4) {
		id := 0
		for token := range strings.FieldsSeq(line) {
			token, glued := strings.CutSuffix(token, "+")
			word, label, _ := strings.Cut(strings.ReplaceAll(token, "_", " "), "/")
			id++
			if word == "du" {
				fmt.Fprintf(&text, "%d-%d\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n%[1]d\tde\t_\tADP\t_\t_\t_\t_\t_\t_\n", id, id+1)
				id, word, label = id+1, "le", "DET"
			}
			fmt.Fprintf(&text, "%d\t%s\t_\t%s\t_\t_\t_\t_\t_\t%s\n", id, word, label, map[bool]string{true: "SpaceAfter=No", false: "_"}[glued])
		}
		text.WriteString("\n")
	}
	return parseCorpus(text.String(), corpus.Options{Format: corpus.CoNLLU})
}

var french = treebank(
	"L'/DET+ enfant/NOUN qu'/PRON+ elle/PRON a/AUX vu/VERB dort/VERB+ ./PUNCT",
	"Il/PRON aime/VERB l'/DET+ eau/NOUN du/ADP lac/NOUN+ ./PUNCT",
	"Aujourd'hui/ADV+ ,/PUNCT il/PRON paie/VERB 10_000/NUM euros/NOUN+ ./PUNCT",
	"Elle/PRON dit/VERB qu'/PRON+ il/PRON vient/VERB+ ./PUNCT",
)

func TestOtherLanguagesAreSplitAsTheirCorpusIs(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		var log string
		o.Log = func(line string) { log += line + "\n" }
		m := reopened(train(french, o))
		equal(t, "words", texts(must(m.Segment("L'homme qu'il a vu paie 20 000 euros, https://a.fr/l'eau\n10\n000"))),
			[]string{"L'", "homme", "qu'", "il", "a", "vu", "paie", "20 000", "euros", ",", "https://a.fr/l'eau", "10", "000"})
		equal(t, "a multiword token", written(must(m.Tag("l'eau du lac"))), "l'/DET eau/NOUN du/ADP lac/NOUN")
		equal(t, "with a dictionary", texts(must(m.WithDict(dictionaryOf("l'eau du")).Tag("l'eau du lac"))), []string{"l'eau du", "lac"})
		if !strings.Contains(log, "raw text: split by a segmenter to be learnt") {
			t.Errorf("the log is\n%s", log)
		}
	})
}

func TestACorpusWithSpacesAroundItsMarksSplitsTypedText(t *testing.T) {
	m := train(treebank(
		"Học_sinh/NOUN đọc/VERB sách/NOUN ./PUNCT",
		`Cô/NOUN nói/VERB :/PUNCT "/PUNCT gia_đình/NOUN vui/ADJ "/PUNCT ./PUNCT`,
		"Gia_đình/NOUN ,/PUNCT học_sinh/NOUN (/PUNCT vui/ADJ )/PUNCT !/PUNCT",
	), Options{})
	equal(t, "words", texts(must(m.Segment("Học sinh nói, gia đình đọc sách!"))), []string{"Học sinh", "nói", ",", "gia đình", "đọc", "sách", "!"})
}

func TestRulesStayWhereTheyServe(t *testing.T) {
	for want, sentences := range map[string][]corpus.Sentence{
		"the corpus is English": treebank("They/PRON saw/VERB the/DET well-fed/ADJ ox_and_yak/NOUN+ ./PUNCT"),
		"which find 100.0%":     treebank("Der/DET Hund/NOUN bellt/VERB+ ./PUNCT"),
		"label scheme":          treebank("L'/DET enfant/NOUN dort/VERB ./PUNCT"), // it shows no raw text
	} {
		var log string
		equal(t, want, train(sentences, Options{Log: func(line string) { log += line }}).Info().Split, SplitEnglish)
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %q: %s", want, log)
		}
	}
}
