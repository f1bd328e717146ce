package modelfile

import (
	"strings"

	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/crfscorer"
	"github.com/seqtag/seqtag/tagger/internal/hmmscorer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// migrateCRF reads the tables of the tags macros, the transitions, and then the
// names and weights of the state and the edge attributes.
func migrateCRF(r *wire.Reader, p *part1, d *stage.Definition, functions []stage.Function) (stage.Scorer, error) {
	src, err := crfscorer.LoadSources(p.Templates, p.Functions, d.Resources, functions)
	if err != nil {
		return nil, err
	}
	src.WordTags = migrateWordTags(r, src.Templates.TagMacros())
	labels := len(p.Labels)
	w := new(crfscorer.Weights)
	w.Labels = labels
	line, copies := transitionLine(p.Templates)
	var transitions []float32
	for i := 0; i < labels*labels && copies > 0 && r.Err() == nil; i++ {
		transitions = append(transitions, r.Float32())
	}
	migrateWeights(r, labels, func(head, body string, cells []uint32, values []float32) {
		w.Add(false, head, body, cells, values)
	})
	migrateWeights(r, labels*labels, func(head, body string, cells []uint32, values []float32) {
		if head+body != line || copies == 1 {
			w.Add(true, head, body, cells, values)
			return
		}
		for i := 0; i < len(cells) && r.Err() == nil; i++ {
			transitions[cells[i]] += float32(copies-1) * values[i]
		}
	})
	if err := r.Finish(); err != nil {
		return nil, err
	}
	if copies <= 1 {
		w.Transitions = transitions
		return crfscorer.New(src, w, 0), nil
	}
	// Version 1 gave the repeats of a line weights apart from the first. Now all share the mean.
	cells := make([]uint32, len(transitions))
	for i := range transitions {
		cells[i] = uint32(i)
		transitions[i] /= float32(copies)
	}
	head, body := src.Templates.Split(line)
	w.Add(true, head, body, cells, transitions)
	return crfscorer.New(src, w, 0), nil
}

// transitionLine returns the first B line that has no macro, and how often it occurs.
func transitionLine(templates string) (first string, copies int) {
	for line := range strings.Lines(strings.TrimPrefix(templates, "\ufeff")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "B") && !strings.Contains(line, "%") && (copies == 0 || line == first) {
			first = line
			copies++
		}
	}
	return first, copies
}

func migrateWordTags(r *wire.Reader, macros int) template.WordTags {
	tables := make([][][2]string, macros)
	for k := range tables {
		sets := r.Texts()
		for range r.Count(2) {
			word := r.Text()
			if set := r.Index(len(sets)); r.Err() == nil {
				tables[k] = append(tables[k], [2]string{word, sets[set]})
			}
		}
	}
	return template.NewWordTags(tables)
}

// migrateWeights reads heads, then bodies with the heads of each, and then each
// attribute's cells, as steps from the last, with their weights.
func migrateWeights(r *wire.Reader, width int, add func(head, body string, cells []uint32, values []float32)) {
	type name struct{ head, body string }
	heads := r.Texts()
	text := r.Text()
	bodies := r.Count(3)
	names := make([]name, 0, r.Count(1))
	r.Require(len(heads) <= 1<<11)
	for range bodies {
		body := text[:r.Index(len(text)+1)]
		text = text[len(body):]
		for range r.Count(1) {
			if head := r.Index(len(heads)); r.Err() == nil {
				names = append(names, name{heads[head], body})
			}
		}
	}
	r.Int() // the number of weights
	var cells []uint32
	var values []float32
	for _, n := range names {
		cells, values = cells[:0], values[:0]
		next := 0
		for range r.Count(5) {
			next += r.Index(width - next)
			cells = append(cells, uint32(next))
			values = append(values, r.Float32())
			next++
		}
		if r.Err() != nil {
			return
		}
		add(n.head, n.body, cells, values)
	}
}

// migrateHMM reads the settings, each word with its counts, and the trigrams.
func migrateHMM(r *wire.Reader, p *part1, _ *stage.Definition, _ []stage.Function) (stage.Scorer, error) {
	const maxShared, lowestLabel = 32, -2
	labels := len(p.Labels)
	settings := hmmscorer.Settings{Labels: labels, Order: r.Int(), Smoothing: r.Float64(), Folds: p.Folded}
	readCount := func() float64 {
		if whole := r.Int(); whole > 0 {
			return float64(whole)
		}
		return r.Float64()
	}
	counts := hmmscorer.NewCounts()
	word := ""
	for range r.Count(5) {
		word = word[:r.Index(min(len(word), maxShared)+1)]
		word += r.Text()
		for range r.Count(2) {
			seen := hmmscorer.WordLabel{Word: word, Label: r.Index(labels)}
			counts.Words[seen] = readCount()
		}
	}
	for range r.Count(4) {
		var trigram [3]int32
		for place := range trigram {
			trigram[place] = int32(r.Index(labels-lowestLabel) + lowestLabel)
		}
		counts.Trigrams[trigram] = readCount()
	}
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return hmmscorer.New(settings, counts)
}
