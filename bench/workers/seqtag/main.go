// The worker for our models. Its mode is a language and a method, as in zh.AppendTags.
package main

import (
	"flag"
	"os"
	"strings"

	"github.com/seqtag/seqtag/bench/workers/splitter"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

var (
	modelPath      = flag.String("model", "", "a model `file`, in place of the language's own")
	dictionaryPath = flag.String("dict", "", "a dictionary `file`")
)

func main() {
	language, method, _ := strings.Cut(splitter.Mode(), ".")
	model, err := load(language)
	splitter.Check(err)
	if *dictionaryPath != "" {
		model = model.WithDict(readDictionary(*dictionaryPath))
	}
	splitter.Run(map[string]func([]tagger.Token, string) ([]tagger.Token, error){
		"AppendWords": model.AppendWords,
		"AppendTags":  model.AppendTags,
		"Entities":    func(_ []tagger.Token, line string) ([]tagger.Token, error) { return model.Entities(line) },
	}[method], func(token tagger.Token) string {
		if token.Label == "" {
			return token.Text
		}
		return token.Text + "/" + token.Label
	})
}

func load(language string) (*tagger.Tagger, error) {
	if *modelPath != "" {
		return tagger.Open(*modelPath)
	}
	return map[string]func() (*tagger.Tagger, error){"zh": zh.Load, "en": en.Load}[language]()
}

func readDictionary(path string) *tokenize.Dictionary {
	file, err := os.Open(path)
	splitter.Check(err)
	defer file.Close()
	dictionary, err := tokenize.ReadDictionary(file, path, tokenize.DictionaryOptions{})
	splitter.Check(err)
	return dictionary
}
