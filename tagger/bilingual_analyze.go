package tagger

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// joinBySentence joins the analyses of clauses, whose tokens in text are rest.
func joinBySentence(text string, rest []tokenize.Span, parts []Analysis, nBest int) []Analysis {
	var sentences []Analysis
	for len(parts) > 0 {
		length := scan.SentenceLen(text, rest)
		n, tokens := 0, 0
		for ; tokens < length; n++ {
			tokens += len(parts[n].Tokens)
		}
		sentences = append(sentences, joinClauses(parts[:n], nBest))
		parts = parts[n:]
		rest = rest[tokens:]
	}
	return sentences
}

func joinClauses(parts []Analysis, nBest int) Analysis {
	if len(parts) == 1 {
		return parts[0]
	}
	var whole Analysis
	tagging := &whole.Tagging
	tagging.Ranked = parts[0].Tagging.Ranked
	joiner := NewJoiner(nBest)
	for _, part := range parts {
		joiner.Add(part.Tagging.Readings)
		addEntities(tagging, &part.Tagging, len(whole.Tokens))
		addOtherLabels(tagging, &part.Tagging, len(whole.Tokens))
		whole.Tokens = append(whole.Tokens, part.Tokens...)
	}
	for _, reading := range joiner.Readings() {
		labels := slices.Collect(reading.Labels)
		tagging.Readings = append(tagging.Readings, corpus.Reading{Labels: labels, Probability: reading.Probability})
	}
	for name, labels := range tagging.Others {
		tagging.Others[name] = padded(labels, len(whole.Tokens))
	}
	tagging.LabelSet, tagging.Marginals = joinMarginals(parts)
	return whole
}

// addEntities adds those of a part that begins at token first.
func addEntities(whole, part *corpus.Tagging, first int) {
	if whole.Entities == nil {
		whole.Entities = part.Entities[:0:0] // an empty list differs from none
	}
	for _, span := range part.Entities {
		span.Start += first
		span.End += first
		whole.Entities = append(whole.Entities, span)
	}
	whole.SpanProbabilities = append(whole.SpanProbabilities, part.SpanProbabilities...)
}

func addOtherLabels(whole, part *corpus.Tagging, first int) {
	for name, labels := range part.Others {
		if whole.Others == nil {
			whole.Others = map[string][]string{}
		}
		whole.Others[name] = append(padded(whole.Others[name], first), labels...)
	}
}

// padded gives the label "_" to the tokens of a model that lacks a stage.
func padded(labels []string, tokens int) []string {
	return append(labels, slices.Repeat([]string{"_"}, tokens-len(labels))...)
}

// joinMarginals gives probability 0 to a label that a token's model lacks.
func joinMarginals(parts []Analysis) (labels []string, marginals [][]float64) {
	for _, part := range parts {
		for _, label := range part.Tagging.LabelSet {
			if !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
	}
	for _, part := range parts {
		for _, own := range part.Tagging.Marginals {
			row := make([]float64, len(labels))
			for id, probability := range own {
				row[slices.Index(labels, part.Tagging.LabelSet[id])] = probability
			}
			marginals = append(marginals, row)
		}
	}
	return labels, marginals
}
