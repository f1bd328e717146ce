package tagger

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger/internal/modelfile"
)

var addGolden = flag.Bool("add-golden", false, "store a model of each kind that the current format version lacks")

// A golden file says what a stored model must still give. Neither is ever rewritten.
type golden struct {
	Info     map[string]any
	Text     string           `json:",omitempty"`
	Words    []string         `json:",omitempty"` // of Text
	Sentence *corpus.Sentence `json:",omitempty"`
	Readings []corpus.Reading `json:",omitempty"` // of Sentence
}

func (g golden) answeredBy(m *Tagger) golden {
	g.Info = nil
	must(0, json.Unmarshal(must(json.Marshal(m.Info())), &g.Info))
	if g.Text != "" {
		g.Words = texts(must(m.Segment(g.Text)))
	}
	if g.Sentence != nil {
		g.Readings = must(m.Label(g.Sentence, Query{NBest: 3})).Readings
	}
	return g
}

func TestStoredModelsKeepTheirAnswers(t *testing.T) {
	if *addGolden {
		addGoldenModels(t)
	}
	paths := must(filepath.Glob(filepath.Join("testdata", "v*", "*.model")))
	if len(paths) < len(kinds()) {
		t.Fatalf("only %d stored models", len(paths))
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			var want golden
			must(0, json.Unmarshal(must(os.ReadFile(strings.TrimSuffix(path, "model")+"json")), &want))
			stored := must(Open(path, wordLength))
			for _, m := range []*Tagger{stored, must(Parse(string(bytesOf(stored)), wordLength))} {
				got := want.answeredBy(m)
				for key := range want.Info {
					equal(t, key, got.Info[key], want.Info[key])
				}
				equal(t, "words", got.Words, want.Words)
				equal(t, "readings", len(got.Readings), len(want.Readings))
				for i, reading := range want.Readings {
					equal(t, "labels", got.Readings[i].Labels, reading.Labels)
					if p := got.Readings[i].Probability; math.Abs(p/reading.Probability-1) > 1e-4 {
						t.Errorf("reading %d has probability %v, want %v", i, p, reading.Probability)
					}
				}
			}
		})
	}
}

func addGoldenModels(t *testing.T) {
	everyMacro := "B\nB1:%class[-1,0]\nUa:%fold.prefix[0,0,1]%suffix[1,0,2]\nUb:%match[0,0,\"[的了]\"]\n"
	for name := range strings.FieldsSeq("x lower fold shape class len tags lextag lexstart lexstarttag lexend lexendtag lexinside lexinsidetag lexsplit lexsplittag lexsplitrarity lexpair") {
		everyMacro += fmt.Sprintf("U%s:%%%[1]s[0,0]\n", name)
	}
	words := must(lexicon.New([]lexicon.Entry{{Word: "北京", Frequency: 90, Label: "ns"}, {Word: "图书馆", Frequency: 5, Label: "n"}, {Word: "图书", Label: "n"}}, map[rune]rune{'書': '书'}))
	characters := splitCharacters(testdata("zh.txt"))
	macros := kind{name: "macros", sentences: characters, options: Options{Templates: everyMacro, Lexicon: words}}
	macros.model = train(macros.sentences, macros.options)

	lists := kind{name: "word lists", sentences: testdata("entities.txt"), options: Options{
		Templates: "U0:%gazetteer[0,0]\nU1:%cluster[0,0]\nU2:%x[0,1]\nB\n", MinWeight: 0.01,
		Gazetteer: gazetteer("London\tLOC", "12 Friends\tORG"), Clusters: clusters("to 1\nfrom 1\nwith 2\n"),
		Init: train(testdata("en.conllu"), Options{Templates: wordAndMoves, L1: 0.1}), Reads: "upos",
	}}
	spans := kind{name: "character spans", sentences: slash("他/O 在/O 北京/B-LOC", "去/O 图书馆/B-ORG"), options: Options{
		Init: train(testdata("zh.txt"), Options{Lexicon: words, L1: 0.3}),
	}}
	for _, k := range []*kind{&lists, &spans} {
		k.model = train(k.sentences, k.options)
	}

	pairs, encoded := agreeing(1, 200), drawn(60, 0)
	storeGolden(t, "lemmas", must(turkish().WithStage("lemma")), golden{Sentence: sentence("Irmaklar istasyonlarda bekledi .")})
	storeGolden(t, "pruned", train(pairs, Options{Templates: "U0:%suffix[0,0,1]\nU1:%prefix[0,0,3]\nB\n"}), golden{Sentence: sentence("xagm x?hn")})
	storeGolden(t, "imported", importedPlaces(t, "Oslo"), golden{Sentence: sentence("Oslo")})
	storeGolden(t, "encoder", train(encoded, Options{Templates: wordAndMoves, Encoder: must(OpenEncoder(knowing(t), 0))}),
		golden{Sentence: sentence("w600 w601 w602")})
	for _, k := range append(kinds(), macros, lists, spans) {
		m := k.model
		if info := m.Info(); info.Method == CRF && info.Weights > 3000 { // keeps the file small
			k.options.L1 = 0.1
			m = train(k.sentences, k.options)
		}
		var g golden
		switch info := m.Info(); {
		case info.Attributes:
			g.Sentence = &corpus.Sentence{Words: k.sentences[0].Words, Attributes: k.sentences[0].Attributes}
		case info.Split == SplitEnglish:
			g.Sentence = sentence("The blorfs walked to Ｌondon with 12 Friends .")
		case info.Split == SplitCharacters:
			g.Sentence = sentence("他 在 北 京 的 图 書 馆 借 了 ３ 本 书 。")
		case info.Task == TaskTag:
			g.Sentence = sentence("他 在 北京 的 图书馆 借 了 ３ 本 书 。")
		}
		if m.Info().Split != SplitEnglish && !m.Info().Attributes {
			g.Text = "他在北京的图书馆借了３本书，我们明天去学校。"
		}
		storeGolden(t, k.name, m, g)
	}
}

// storeGolden stores a model with its answers, unless the current version has one of that name.
func storeGolden(t *testing.T, name string, m *Tagger, g golden) {
	path := filepath.Join("testdata", fmt.Sprint("v", modelfile.Version), strings.ReplaceAll(name, " ", "-"))
	if _, err := os.Stat(path + ".model"); err == nil {
		return
	}
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, m.Save(path+".model"))
	must(0, os.WriteFile(path+".json", append(must(json.Marshal(g.answeredBy(m))), '\n'), 0o644))
	t.Log("added", path)
}
