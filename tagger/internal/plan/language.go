package plan

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// LanguageOf returns zh or en, or "" for a language that has no built-in model.
func LanguageOf(sentences []corpus.Sentence) string {
	switch w := stage.WritingOf(stage.WordsOf(sentences)); {
	case w.Han:
		return "zh"
	case w.English:
		return "en"
	}
	return ""
}

// checkLanguage refuses a corpus that is plainly in another language than the initial model.
func (p *plan) checkLanguage() error {
	var known []string
	for _, st := range p.Init.Stages {
		if st.Scorer == nil {
			continue
		}
		words, err := st.Vocabulary.Sorted()
		if err != nil {
			return err
		}
		if len(words) > len(known) && !st.ReadsCharacters() || known == nil {
			known = words
		}
	}
	if len(known) == 0 || p.sentences[0].Attributes != nil || !p.isForeignTo(known) {
		return nil
	}
	remedy := option.Errorf("train without %v", option.Named("Init"))
	if name := LanguageOf(p.sentences); name != "" {
		remedy = option.Errorf("use %v, or %w", option.Set("Init", name), remedy)
	}
	return stage.Located(&p.sentences[0], 0, fmt.Errorf("the corpus is in another language than the model: %w", remedy))
}

// isForeignTo goes by the script, and for English by the words too. Known is sorted.
func (p *plan) isForeignTo(known []string) bool {
	ours, theirs := shareOfUnspaced(stage.WordsOf(p.sentences)), shareOfUnspaced(slices.Values(known))
	const little = 0.05 // as names and units are
	if ours > 0.5 && theirs < little || theirs > 0.5 && ours < little {
		return true
	}
	knows := func(word string) bool {
		_, found := slices.BinarySearch(known, word)
		return found
	}
	const manyKnown, manySeen = 10_000, 100
	if p.writing.English || theirs > 0.5 || len(known) < manyKnown || !knows("they") || !knows("which") {
		return false
	}
	seen, strange := map[string]bool{}, 0
	for word := range stage.WordsOf(p.sentences) {
		if first, _ := utf8.DecodeRuneInString(word); !seen[word] && unicode.IsLetter(first) && !unicode.IsUpper(first) {
			seen[word] = true
			if !knows(word) {
				strange++
			}
		}
	}
	return len(seen) >= manySeen && 3*strange > 2*len(seen)
}

// shareOfUnspaced counts only the words that begin with a letter, and is NaN if none does.
func shareOfUnspaced(words iter.Seq[string]) float64 {
	var letters, unspaced float64
	for word := range words {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) {
			letters++
			if fold.IsUnspaced(first) {
				unspaced++
			}
		}
	}
	return unspaced / letters
}

// defaultResources returns the word lists for a new stage: those that the model stores
// anyway, or else the language's.
func (p *plan) defaultResources(inputs []*stage.Stage) (r template.Resources, err error) {
	main := p.model.Main
	if main.Kind.Traits().Spells && len(main.Inputs) > 0 { // lemmas have none of their own
		main = main.Inputs[0]
	}
	r.Lexicon = main.Resources.Lexicon
	for _, st := range append(slices.Clone(inputs), main) {
		r.Clusters = cmp.Or(st.Resources.Clusters, r.Clusters)
	}
	if p.Language == nil {
		return r, nil
	}
	from, err := p.Language()
	if err != nil {
		return r, err
	}
	if !p.NoLexicon {
		r.Lexicon = cmp.Or(r.Lexicon, from.Main.Resources.Lexicon, from.Splitter().Resources.Lexicon)
	}
	if p.takesClusters() {
		r.Clusters = cmp.Or(r.Clusters, from.Main.Resources.Clusters)
	}
	return r, nil
}

// takesClusters is false for a large Chinese corpus, which shows enough words itself.
func (p *plan) takesClusters() bool {
	tokens := 0
	for i := range p.sentences {
		tokens += p.sentences[i].Len()
	}
	return !p.NoClusters && (!p.writing.Han || tokens <= stage.LargeCorpus)
}
