package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/keywords"
)

// writeIDF writes the table that package keywords embeds, with the words of the models in a folder.
// Each language is counted by itself and put on one scale, so that mixed text favours neither.
func (b *build) writeIDF(folder string) error {
	const scale = 10
	table := keywords.IDF{}
	for language, names := range map[string][]string{
		"zh": {"wiki", "news", "laws", "kdconv", "tatoeba"},
		"en": {"wiki", "news", "oanc"},
	} {
		counted := b.countWords(must(tagger.Open(filepath.Join(folder, language, language+".model"))), language, names)
		rarest := 0.0
		for _, idf := range counted {
			rarest = max(rarest, idf)
		}
		for word, idf := range counted {
			if strings.ContainsFunc(word, fold.IsUnspaced) == (language == "zh") {
				table[word] = math.Round(10*scale*idf/rarest) / 10
			}
		}
	}
	var zipped bytes.Buffer
	w := must(gzip.NewWriterLevel(&zipped, gzip.BestCompression))
	check(table.Write(w))
	check(w.Close())
	return os.WriteFile(filepath.Join(folder, "keywords", "idf.txt.gz"), zipped.Bytes(), 0o666)
}

// countWords joins lines into documents of an abstract's size, since the corpora keep no others.
func (b *build) countWords(model *tagger.Tagger, language string, names []string) keywords.IDF {
	const documentBytes, leastDocuments = 500, 10
	counter := must(keywords.New(model, keywords.Options{})).NewCounter()
	for _, name := range names {
		path := filepath.Join(b.corpora, language+"-raw", name+".txt.gz")
		document := ""
		for _, line := range must(corpus.ReadFile(path, corpus.Options{Format: corpus.Text, Input: true})) {
			if document += line.Text + "\n"; len(document) >= documentBytes {
				check(counter.Add(context.Background(), document))
				document = ""
			}
		}
	}
	return counter.IDF(leastDocuments)
}
