package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

// readWordLists puts what --lexicon, --gazetteer and --clusters name in the options.
func (r *trainRun) readWordLists() error {
	for _, read := range []func() error{r.readLexicon, r.readGazetteer, r.readClusters} {
		if err := read(); err != nil {
			return textio.WithEncodingFlag(err, "--lexicon-encoding")
		}
	}
	return nil
}

func (r *trainRun) readLexicon() (err error) {
	switch {
	case len(r.lexicons) == 0:
	case slices.Equal(r.lexicons, []string{"none"}):
		r.options.NoLexicon = true
	case slices.Contains(r.lexicons, "none"):
		return command.Usagef("--lexicon none cannot go with another --lexicon")
	case slices.Equal(r.lexicons, []string{"zh"}):
		r.options.Lexicon, err = zh.Lexicon()
	default:
		r.options.Lexicon, err = r.joinLexicons()
	}
	return err
}

func (r *trainRun) joinLexicons() (joined *lexicon.Lexicon, err error) {
	var entries []lexicon.Entry
	for _, name := range r.lexicons {
		if name == "zh" {
			continue
		}
		listed, err := readEntries(r.Console, name, tokenize.DictionaryOptions{Encoding: r.lexiconEncoding})
		if err != nil {
			return nil, err
		}
		entries = append(entries, listed...)
	}
	if !slices.Contains(r.lexicons, "zh") {
		joined, err = lexicon.New(entries, nil)
	} else if joined, err = zh.Lexicon(); err == nil {
		joined, err = joined.With(entries)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(r.lexicons, ", "), err)
	}
	return joined, nil
}

func (r *trainRun) readGazetteer() error {
	for _, name := range r.gazetteers {
		listed, err := readEntries(r.Console, name, tokenize.DictionaryOptions{Encoding: r.lexiconEncoding, Gazetteer: true})
		if err != nil {
			return err
		}
		if len(listed) == 0 {
			return fmt.Errorf("%s: there is no phrase in it", name)
		}
		r.options.Gazetteer = append(r.options.Gazetteer, listed...)
	}
	return nil
}

func (r *trainRun) readClusters() (err error) {
	switch r.clusters {
	case "":
	case "none":
		r.options.NoClusters = true
	case "en":
		r.options.Clusters, err = en.Clusters()
	case "zh":
		r.options.Clusters, err = zh.Clusters()
	default:
		f, err := textio.Open(r.clusters)
		if err != nil {
			return err
		}
		defer f.Close()
		r.options.Clusters, err = features.ReadClusters(f, r.clusters, r.lexiconEncoding)
		return err
	}
	return err
}
