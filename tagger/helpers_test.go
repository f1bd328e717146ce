package tagger

import (
	"bytes"
	"context"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// must is for calls whose failure is not what a test is about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func testdata(name string) []corpus.Sentence {
	return must(corpus.ReadFile(filepath.Join("..", "testdata", name), corpus.Options{}))
}

func parseCorpus(text string, o corpus.Options) []corpus.Sentence {
	return must(must(corpus.NewReader(strings.NewReader(text), "corpus", o)).ReadAll())
}

func slash(lines ...string) []corpus.Sentence {
	return parseCorpus(strings.Join(lines, "\n"), corpus.Options{Format: corpus.Slash})
}

func sentence(words string) *corpus.Sentence { return &corpus.Sentence{Words: strings.Fields(words)} }

func train(sentences []corpus.Sentence, o Options) *Tagger {
	return must(Train(context.Background(), sentences, o))
}

func tagged(m *Tagger, words string) string {
	return strings.Join(must(m.TagWords(strings.Fields(words))), " ")
}

func accuracy(m *Tagger, gold []corpus.Sentence) float64 {
	return must(m.Evaluate(context.Background(), gold, "")).Accuracy
}

func bytesOf(m *Tagger) []byte {
	var file bytes.Buffer
	must(m.WriteTo(&file))
	return file.Bytes()
}

func texts(tokens []Token) (words []string) {
	for _, token := range tokens {
		words = append(words, token.Text)
	}
	return words
}

// splitCharacters labels the characters of each word with their places in it.
func splitCharacters(sentences []corpus.Sentence) (split []corpus.Sentence) {
	for _, s := range sentences {
		var characters corpus.Sentence
		for _, word := range s.Words {
			units := scan.AppendUnits(nil, word)
			for i, u := range units {
				characters.Words = append(characters.Words, word[u.Start:u.End])
				characters.Labels = append(characters.Labels, stage.PlaceInWord(i, len(units)))
			}
		}
		split = append(split, characters)
	}
	return split
}

func reopened(m *Tagger) *Tagger { return must(Parse(string(bytesOf(m)), wordLength)) }

func written(tokens []Token) string {
	var parts []string
	for _, token := range tokens {
		parts = append(parts, token.Text+"/"+token.Label)
	}
	return strings.Join(parts, " ")
}

func dictionaryOf(words ...string) *tokenize.Dictionary {
	return must(tokenize.NewDictionary(gazetteer(words...)...))
}

func gazetteer(phrases ...string) (entries []lexicon.Entry) {
	for _, entry := range phrases {
		phrase, label, _ := strings.Cut(entry, "\t")
		entries = append(entries, lexicon.Entry{Word: phrase, Label: label})
	}
	return entries
}

func clusters(text string) *features.Clusters {
	return must(features.ReadClusters(strings.NewReader(text), "clusters", ""))
}

func smallLexicon() *lexicon.Lexicon {
	var entries []lexicon.Entry
	for _, word := range strings.Fields("北京 大学 北京大学 图书 图书馆 茶叶 牛奶 我们 长沙") {
		entries = append(entries, lexicon.Entry{Word: word, Frequency: 10, Label: "n"})
	}
	return must(lexicon.New(entries, nil))
}

var wordLength = Feature{
	Name:  "length",
	State: func(s *corpus.Sentence, t int, emit func(string, float64)) { emit("bytes", float64(len(s.Words[t]))/4) },
	Transition: func(s *corpus.Sentence, t int, emit func(string, float64)) {
		if len(s.Words[t]) > len(s.Words[t-1]) {
			emit("longer", 1)
		}
	},
}

const (
	wordAndMoves    = "U0:%x[0,0]\nB\n"
	attributeCorpus = "A\tw=x\tsize:2\nB\tw=y\tsize:-1\n\n@weight:2\nB\tw=y\tsize:-2\nA\tw=z\tsize:1.5\n"
)

// A kind is one sort of model that a file can hold.
type kind struct {
	name      string
	sentences []corpus.Sentence
	options   Options
	model     *Tagger
}

var kinds = sync.OnceValue(func() []kind {
	english, chinese := testdata("en.conllu"), testdata("zh.txt")
	all := []kind{
		{name: "crf", sentences: english},
		{name: "online", sentences: english, options: Options{Trainer: Online}},
		{name: "spans", sentences: testdata("entities.txt"), options: Options{L1: 0.05, Iterations: 30}},
		{name: "hmm1", sentences: english, options: Options{Method: HMM, Order: 1}},
		{name: "hmm2", sentences: english, options: Options{Method: HMM}},
		{name: "crf segmenter", sentences: chinese, options: Options{Task: TaskSegment}},
		{name: "hmm segmenter", sentences: chinese, options: Options{Task: TaskSegment, Method: HMM}},
		{name: "chinese", sentences: chinese, options: Options{Lexicon: smallLexicon()}},
		{name: "chinese hmm", sentences: chinese, options: Options{Method: HMM}},
		{name: "characters", sentences: splitCharacters(chinese)},
		{name: "attributes", sentences: parseCorpus(attributeCorpus, corpus.Options{Format: corpus.CRFsuite})},
		{name: "functions", sentences: english, options: Options{Templates: wordAndMoves, Features: []Feature{wordLength}, Iterations: 20}},
	}
	for i := range all {
		all[i].model = train(all[i].sentences, all[i].options)
	}
	return all
})

func trained(name string) *Tagger {
	for _, k := range kinds() {
		if k.name == name {
			return k.model
		}
	}
	panic("no kind of model is called " + name)
}

func eachKind(t *testing.T, test func(*testing.T, kind)) {
	for _, k := range kinds() {
		t.Run(k.name, func(t *testing.T) { test(t, k) })
	}
}

func eachMethod(t *testing.T, test func(*testing.T, Options)) {
	t.Run("crf", func(t *testing.T) { test(t, Options{}) })
	t.Run("crf in 16 bits", func(t *testing.T) { test(t, Options{MinWeight: 0.001}) })
	t.Run("hmm1", func(t *testing.T) { test(t, Options{Method: HMM, Order: 1}) })
	t.Run("hmm2", func(t *testing.T) { test(t, Options{Method: HMM, Order: 2}) })
}
