package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/hub"
	"github.com/seqtag/seqtag/tagger/large"
)

// trainAdapter writes the adapter of a large model.
func (b *build) trainAdapter(language, path string) {
	b.labelEntities(language)
	base := map[string]hub.Pin{"zh": large.ChineseBase, "en": large.EnglishBase}[language]
	folder := must(hub.FetchPinned(context.Background(), base, hub.Options{}))
	run(b.python, "teachers/adapter.py", folder, path, b.labelledPath(language+"-adapter-1.tsv"), b.labelledPath(language+"-adapter-2.tsv"))
}

func (b *build) labelEntities(language string) {
	if language == "zh" {
		b.labelEntities("en") // for the Latin names in Chinese text
		b.stage("zh-treebanks", b.treebankTeacher)
	}
	b.label(language+"-entities", language+"-adapter-2.tsv")
}

// shardTexts is how many texts the cache keeps in a file, which is a minute's work or so.
const shardTexts = 2000

// taught returns the first texts, up to so many characters, with the entities that a large model finds.
func (b *build) taught(language string, texts []string, characters int, weight float64) (all []corpus.Sentence) {
	done := 0
	for shard := range slices.Chunk(texts, shardTexts) {
		if done >= characters {
			break
		}
		text := strings.Join(shard, "\n") + "\n"
		done += utf8.RuneCountInString(text)
		path := filepath.Join(b.cache, "answers", language+"-large", fmt.Sprintf("%.8x.jsonl", sha256.Sum256([]byte(text))))
		if !exists(path) {
			check(os.MkdirAll(filepath.Dir(path), 0o777))
			check(os.WriteFile(path+".txt", []byte(text), 0o666))
			run(b.program(), "entities", "--quiet", "--model", b.largeModel(language), "--output", path, path+".txt")
			check(os.Remove(path + ".txt"))
			log.Printf("%s-large: %d of %d characters", language, done, characters)
		}
		all = append(all, read(path, corpus.Options{Format: corpus.Spans}, weight)...)
	}
	return all
}

func (b *build) largeModel(language string) string {
	path := filepath.Join(b.cache, "stages", language+"-large.model")
	if !exists(path) {
		run(b.program(), "import", language+"-large", "--output", path)
	}
	return path
}

// A rawSentence has its length, and those of its words that may be a name or part of one.
type rawSentence struct {
	text  string
	words int
	nouns []string
}

// mostNovelFirst returns the sentences of some raw files, in the order in which to label them. The
// teacher is slow, and the thousandth sentence on one president teaches less than the first on a village.
func (b *build) mostNovelFirst(tags *tagger.Tagger, files ...string) (ordered []string) {
	left := b.rawSentences(tags, files)
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(left), func(i, j int) { left[i], left[j] = left[j], left[i] })
	shown := map[string]int{}
	for _, bar := range []float64{0.15, 0.1, 0.06, 0.03, 0} {
		left = slices.DeleteFunc(left, func(t rawSentence) bool {
			novelty := 0.0
			for _, noun := range t.nouns {
				novelty += 1 / float64(1+shown[noun])
			}
			if novelty < bar*float64(t.words) {
				return false
			}
			for _, noun := range t.nouns {
				shown[noun]++
			}
			ordered = append(ordered, t.text)
			return true
		})
	}
	return ordered
}

func (b *build) rawSentences(tags *tagger.Tagger, files []string) (texts []rawSentence) {
	const fewestWords, mostWords = 3, 80
	seen := map[string]bool{}
	for _, file := range files {
		for _, line := range read(filepath.Join(b.corpora, file), corpus.Options{Format: corpus.Text, Input: true}, 1) {
			for _, sentence := range must(tags.Analyze(line.Text, tagger.Query{})) {
				tokens := sentence.Tokens
				t := rawSentence{text: line.Text[tokens[0].Start:tokens[len(tokens)-1].End], words: len(tokens)}
				for _, token := range tokens {
					if token.Label == "PROPN" || token.Label == "NOUN" && !strings.ContainsAny(token.Text, "0123456789") {
						t.nouns = append(t.nouns, token.Text)
					}
				}
				first, _ := utf8.DecodeRuneInString(t.text)
				isWhole := !unicode.IsLower(first) && tokens[len(tokens)-1].Label == "PUNCT" // some sources wrap their lines
				if isWhole && !seen[t.text] && t.words >= fewestWords && t.words <= mostWords {
					texts = append(texts, t)
				}
				seen[t.text] = true
			}
		}
	}
	return texts
}
