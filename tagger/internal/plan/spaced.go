package plan

import (
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// rawSample is how many sentences are looked at to decide how to split.
const rawSample = 2000

// showsRawText reports whether a corpus says where its tokens part from its spaces.
// One that never does was only joined by spaces, and could teach nothing.
func showsRawText(sentences []corpus.Sentence) bool {
	hasInnerSpace := func(tokens []corpus.SurfaceToken) bool {
		return slices.ContainsFunc(tokens, func(t corpus.SurfaceToken) bool { return strings.Contains(t.Text, " ") })
	}
	return oftenShow(sentences, hasGluedTokens) || oftenShow(sentences, hasInnerSpace)
}

// oftenShow reports whether one sentence in twenty shows something.
func oftenShow(sentences []corpus.Sentence, shows func([]corpus.SurfaceToken) bool) bool {
	sample := sentences[:min(len(sentences), rawSample)]
	shown := 0
	for i := range sample {
		if shows(sample[i].Surface()) {
			shown++
		}
	}
	return shown*20 > len(sample)
}

func hasGluedTokens(tokens []corpus.SurfaceToken) bool {
	for t := 1; t < len(tokens); t++ {
		if tokens[t-1].End == tokens[t].Start {
			return true
		}
	}
	return false
}

// asTyped returns a text without the spaces that a corpus has put around its
// punctuation, and the tokens' places in that.
func asTyped(text string, tokens []corpus.SurfaceToken) (string, []corpus.SurfaceToken) {
	var typed strings.Builder
	tokens = slices.Clone(tokens)
	end, inQuotes, afterOpener := 0, false, false
	for t, token := range tokens {
		isQuote := token.Text == `"`
		closes := strings.Trim(token.Text, ",.;:!?…)]”»") == "" || isQuote && inQuotes
		if !closes && !afterOpener {
			typed.WriteString(text[end:token.Start])
		}
		afterOpener = strings.Trim(token.Text, "([“«") == "" || isQuote && !inQuotes
		inQuotes = inQuotes != isQuote
		end = token.End
		tokens[t].Start = typed.Len()
		typed.WriteString(text[token.Start:token.End])
		tokens[t].End = typed.Len()
	}
	return typed.String(), tokens
}

// outdoesRules reports whether a corpus that shows its raw text splits it otherwise
// than the English rules do, and says so either way.
func (p *plan) outdoesRules() bool {
	if p.writing.English {
		p.Logf("raw text: split by the English rules, as the corpus is English")
		return false
	}
	const enough = 0.995
	share := shareFoundByRules(p.sentences[:min(len(p.sentences), rawSample)])
	if share >= enough {
		p.Logf("raw text: split by the English rules, which find %.1f%% of the corpus's tokens", 100*share)
		return false
	}
	p.Logf("raw text: split by a segmenter to be learnt, as the English rules find only %.1f%% of the corpus's tokens", 100*share)
	return true
}

func shareFoundByRules(sentences []corpus.Sentence) float64 {
	var ruled []tokenize.Token
	found, all := 0, 0
	for i := range sentences {
		ruled = tokenize.English{}.AppendTokens(ruled[:0], sentences[i].Text)
		for _, token := range sentences[i].Surface() {
			all++
			at, starts := slices.BinarySearchFunc(ruled, token.Start, func(t tokenize.Token, start int) int { return t.Start - start })
			if starts && ruled[at].End == token.End {
				found++
			}
		}
	}
	return float64(found) / float64(all)
}

// labelRuns labels the units of each raw text by their places in its tokens. Where a
// corpus has a space around every mark, half of it is learnt as people would type it.
func labelRuns(sentences []corpus.Sentence) (instances []corpus.Sentence) {
	retypes := !oftenShow(sentences, hasGluedTokens)
	for i := range sentences {
		text, tokens := sentences[i].Text, sentences[i].Surface()
		if tokens == nil {
			continue
		}
		if retypes && i%2 == 1 {
			text, tokens = asTyped(text, tokens)
		}
		instance, units := stage.SpacedSegmenter.Instance(text)
		instance.Weight = sentences[i].Weight
		for len(units) > 0 {
			for len(tokens) > 0 && tokens[0].Start <= units[0].Start {
				tokens = tokens[1:]
			}
			n := 1
			for n < len(units) && (len(tokens) == 0 || units[n].Start < tokens[0].Start) {
				n++
			}
			for k := range n {
				instance.Labels = append(instance.Labels, stage.PlaceInWord(k, n))
			}
			units = units[n:]
		}
		if instance.Len() > 0 {
			instances = append(instances, *instance)
		}
	}
	return instances
}

// withSomeSurfaceForms respells every other sentence that has multiword tokens, such
// as du for de and le. The segmenter keeps those whole, so the tagger must know them
// too. Each takes the label of its first word.
func withSomeSurfaceForms(sentences []corpus.Sentence) []corpus.Sentence {
	sentences = slices.Clone(sentences)
	respell := false
	for i := range sentences {
		s := &sentences[i]
		tokens := s.Surface()
		if tokens == nil || len(tokens) == s.Len() || s.Labels == nil {
			continue
		}
		respell = !respell
		if !respell {
			continue
		}
		surface := *s // which knows what its column's _ means
		surface.Words, surface.Labels, surface.Offsets, surface.Text = nil, nil, nil, ""
		first := 0
		for _, token := range tokens {
			surface.Words = append(surface.Words, token.Text)
			surface.Labels = append(surface.Labels, s.Labels[first])
			first += len(token.Words)
		}
		*s = surface
	}
	return sentences
}
