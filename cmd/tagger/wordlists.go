package main

import (
	"errors"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

func readDictionary(con *command.Console, paths []string, encoding string, base *tagger.Tagger) (*tokenize.Dictionary, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	labels := sync.OnceValue(func() (labels []string) {
		if base != nil {
			return dictionaryLabels(base)
		}
		for _, load := range []func() (*tagger.Tagger, error){zh.Load, en.Load} {
			if t, err := load(); err == nil { // pick reports a failure
				labels = append(labels, dictionaryLabels(t)...)
			}
		}
		return labels
	})
	isLabel := func(label string) bool { return slices.Contains(labels(), label) }
	var all []tokenize.Entry
	for _, path := range paths {
		entries, err := readEntries(con, path, tokenize.DictionaryOptions{Encoding: encoding, IsLabel: isLabel})
		if err != nil {
			return nil, textio.WithEncodingFlag(err, "--dict-encoding")
		}
		all = append(all, entries...)
	}
	return tokenize.NewDictionary(all...)
}

// dictionaryLabels returns the tags and entity types that mean something to a model.
func dictionaryLabels(t *tagger.Tagger) (labels []string) {
	for _, stage := range t.Info().Stages {
		labels = slices.Concat(labels, stage.Labels, stage.SpanTypes)
	}
	return labels
}

// readEntries reads a dictionary, a lexicon or a gazetteer.
func readEntries(con *command.Console, path string, o tokenize.DictionaryOptions) ([]tokenize.Entry, error) {
	f, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	o.Warn = func(message string) { con.Warn(errors.New(message)) }
	return tokenize.ReadEntries(f, path, o)
}
