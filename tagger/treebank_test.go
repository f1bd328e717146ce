package tagger

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

var turkish = sync.OnceValue(func() *Tagger { return train(testdata("tr.conllu"), Options{Label: AllColumns}) })

// conlluRows makes a sentence of each line of rows such as form|lemma|UPOS, and reads one column.
func conlluRows(label string, lines ...string) []corpus.Sentence {
	var text strings.Builder
	for _, line := range lines {
		for i, row := range strings.Split(line, ",") {
			fmt.Fprintf(&text, "%d\t%s\t_\t_\t_\t_\t_\t_\n", i+1, strings.ReplaceAll(row, "|", "\t"))
		}
		text.WriteString("\n")
	}
	return parseCorpus(text.String(), corpus.Options{Format: corpus.CoNLLU, Label: label})
}

func lemmasFrom(o Options, lines ...string) *Tagger {
	o.Label = "lemma"
	return train(conlluRows("lemma", lines...), o)
}

func stageNames(m *Tagger) (names []string) {
	for _, st := range m.Info().Stages {
		names = append(names, strings.Join(append([]string{st.Name}, st.Reads...), "<"))
	}
	return names
}

func TestAllColumnsReadTheEarlierOnes(t *testing.T) {
	m := reopened(turkish())
	equal(t, "stages", stageNames(m), []string{"upos", "xpos<upos", "feats<upos<xpos", "lemma<upos<xpos<feats"})
	equal(t, "the main stage", tagged(m, "Kedi uyudu"), "NOUN VERB")
	const text = "Irmaklar istasyonlarda bekledi."
	others := must(must(m.WithStage(AllColumns)).Analyze(text, Query{}))[0].Tagging.Others
	equal(t, "lemmas", others["lemma"], []string{"ırmak", "istasyon", "bekle", "."})
	equal(t, "features", others["feats"], []string{"Case=Nom|Number=Plur", "Case=Loc|Number=Plur", "Polarity=Pos|Tense=Past", "_"})
	equal(t, "one stage", written(must(must(m.WithStage("lemma")).Tag("İstasyonlar odada kaldı."))), "İstasyonlar/istasyon odada/oda kaldı/kal ./.")
	if plain := must(m.Analyze(text, Query{}))[0].Tagging.Others; plain != nil {
		t.Errorf("a caller who did not ask got %v", plain)
	}
	again := train(testdata("tr.conllu"), Options{Label: AllColumns, Threads: 3})
	if !bytes.Equal(bytesOf(again), bytesOf(turkish())) {
		t.Error("the thread count changed the model")
	}
}

func TestAllLeavesOutEmptyColumnsAndTokens(t *testing.T) {
	m := train(conlluRows("all", "cats|cat|NOUN,_|_|SYM,ran|run|VERB", "to|today|_,day|_|X"), Options{Label: AllColumns})
	equal(t, "stages", stageNames(m), []string{"upos", "lemma<upos"})
	lemmas := must(m.WithStage("lemma"))
	equal(t, "lemmas", tagged(lemmas, "cats _ day"), "cat _ day")
	report := must(lemmas.Evaluate(context.Background(), conlluRows("lemma", "cats|cat|NOUN,_|_|SYM,day|_|X"), ""))
	equal(t, "scored tokens", report.Tokens, 2)

	refusal := func(sentences []corpus.Sentence, o Options) error {
		return errorOf(Train(context.Background(), sentences, o))
	}
	wantError(t, refusal(conlluRows("all", "a|_|_"), Options{Label: AllColumns}), "nothing to learn")
	wantError(t, refusal(conlluRows("lemma", "a|_|X"), Options{Label: "lemma"}), "no token")
	wantError(t, refusal(conlluRows("feats", "a|a|X"), Options{Label: "feats"}), "no token")
	wantError(t, refusal(slash("a/X"), Options{Label: AllColumns}), "CoNLL-U")
	wantError(t, refusal(slash("a/X"), Options{Init: m, Stage: "more", Reads: "lemma"}), "no other can read")
	wantError(t, errorOf(train(slash("a/X"), Options{}).WithStage(AllColumns)), "no stage")
}

func TestLemmasAreEditsOfNewWords(t *testing.T) {
	var lines []string
	for _, stem := range strings.Fields("mach sag frag leb lieb hör kauf spiel lern wohn such brauch") {
		lines = append(lines, fmt.Sprintf("ge%[1]st|%[1]sen|V,%[1]ste|%[1]sen|V,%[1]s|%[1]s|N", stem))
	}
	m := lemmasFrom(Options{}, append(lines, "Hà Nội|Hà Nội|N,ging|gehen|V,NYC|New York|N")...)
	words := []string{"geglaubt", "glaubte", "ging", "NYC", "Hà Nội", strings.Repeat("é", 200), "\xff"}
	equal(t, "lemmas", must(m.TagWords(words)), slices.Concat([]string{"glauben", "glauben", "gehen", "New York"}, words[4:]))
}

func TestLemmasOutliveTheCall(t *testing.T) {
	m := must(turkish().WithStage("lemma"))
	first := must(m.TagWords([]string{"kediler", "okulda"}))
	must(m.TagWords([]string{"zzzzzzz", "yyyyyy"}))
	equal(t, "lemmas", first, []string{"kedi", "okul"})
}

func TestLemmasHaveReadingsAndPins(t *testing.T) {
	m := lemmasFrom(Options{}, "I|I|P,saw|see|V", "I|I|P,saw|see|V", "a|a|D,saw|saw|N")
	equal(t, "by its neighbour", tagged(m, "a saw")+", "+tagged(m, "I saw"), "a saw, I see")
	tagging := must(m.Label(sentence("saw saw"), Query{NBest: 9, Marginals: true}))
	equal(t, "readings", len(tagging.Readings), 4)
	equal(t, "lemmas", slices.Sorted(slices.Values(tagging.LabelSet)), []string{"saw", "see"})
	if sum := tagging.Marginals[1][0] + tagging.Marginals[1][1]; sum < 0.999999 || sum > 1.000001 {
		t.Errorf("the marginals sum to %g", sum)
	}
	pinned := must(m.Label(sentence("I saw saw"), Query{Allowed: [][]string{nil, {"saw"}, {"other"}}}))
	equal(t, "pins", pinned.Readings[0].Labels, []string{"I", "saw", "other"})
}

func TestAWordListTeachesLemmasUnlessTheCorpusDiffers(t *testing.T) {
	list := []Lemma{{Form: "geese", Lemma: "goose"}, {Form: "data", Lemma: "datum"}, {Form: "bases", Lemma: "basis"}, {Form: "bases", Lemma: "base"}}
	m := lemmasFrom(Options{Lemmas: list}, "data|data|N,base|base|N")
	equal(t, "lemmas", tagged(m, "geese data bases"), "goose data base")
	wantError(t, errorOf(Train(context.Background(), slash("a/X"), Options{Lemmas: list})), "Lemmas")
}

func TestAdaptedLemmasKeepTheOld(t *testing.T) {
	m := reopened(lemmasFrom(Options{Init: turkish()}, "Kediler|Kediler|NOUN,gitti|git|VERB"))
	equal(t, "corrected", tagged(m, "Kediler gitti"), "Kediler git")
	equal(t, "kept", tagged(m, "Irmaklar istasyonlarda bekledi"), "ırmak istasyon bekle")
}

func TestAnInterruptedTreebankKeepsItsFirstColumns(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	o := Options{Label: AllColumns, Log: func(line string) {
		if line == "column: feats" {
			cancel()
		}
	}}
	m, err := Train(ctx, testdata("tr.conllu"), o)
	wantError(t, err, "canceled")
	equal(t, "stages", stageNames(m), []string{"upos", "xpos<upos"})
	resumed := must(train(testdata("tr.conllu"), Options{Label: AllColumns, Init: reopened(m)}).WithStage("lemma"))
	equal(t, "after resuming", tagged(resumed, "Kediler uyudu"), "kedi uyu")
}

func TestAStageAfterLemmasGetsTheModelsClusters(t *testing.T) {
	tags := train(slash("cats/NOUN ran/VERB"), Options{Label: "upos", Clusters: clusters("cats 1\nran 2\n")})
	m := train(slash("cats/B-X ran/O"), Options{Init: lemmasFrom(Options{Init: tags}, "cats|cat|NOUN")})
	equal(t, "stages", stageNames(m), []string{"upos", "lemma<upos", "entities<upos"})
	m = train(slash("cats/B-X ran/O"), Options{Init: lemmasFrom(Options{Init: tags}, "cats|cat|NOUN"), Reads: "none"})
	equal(t, "clusters", m.Info().ClusterWords, 2)
}
