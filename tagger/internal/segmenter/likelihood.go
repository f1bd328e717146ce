package segmenter

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// A chart has a value for each cut and word of a sentence. Those of the cut at a position
// and of the three shortest words that start there lie together, after a margin. Those of
// the longer words that the sentence matches follow. Any other word scores 0.
const (
	chartWidth  = 4
	chartMargin = 2 * chartWidth
)

func cellAt(position int) int { return chartMargin + position*chartWidth }

// cellsOf has, for a gram of each size, the cells of its terms from that of its start.
var cellsOf = func() (cells [maxGram + 1][mostTerms]int) {
	for size, terms := range termsOf {
		for t, term := range terms {
			cells[size][t] = term.at*chartWidth + term.size
		}
	}
	return cells
}()

// A worker finds the loss and the gradient of sentences.
type worker struct {
	gradient []row
	long     []match
	// Charts: e to the power of each score, and the probabilities among all splits and among the gold ones.
	factors, all, gold  []float64
	sums, mass, nearest []float64 // by position
}

// fill sets the factors of a sentence.
func (w *worker) fill(s *sentence, rows []row) {
	chart := vec.Resize(&w.factors, cellAt(len(s.symbols)+1))
	clear(chart)
	for i, symbol := range s.symbols {
		first, second := &rows[2*int(symbol)], &rows[2*int(symbol)+1]
		for t := range rowTerms {
			chart[cellAt(i)+cellsOf[1][t]] += first[t]
			chart[cellAt(i)+cellsOf[1][rowTerms+t]] += second[t]
		}
	}
	w.long = w.long[:0]
	for _, m := range s.matches {
		at, cells, scores := cellAt(int(m.start)), &cellsOf[m.size], &rows[m.row]
		switch {
		case m.size >= chartWidth:
			w.long = append(w.long, m)
			chart = append(chart, scores[asWord])
		case m.known:
			chart[at+cells[asWord]] = scores[asWord]
		default:
			chart[at+cells[asWord]] += scores[asWord]
		}
		for t := 1; t < len(termsOf[m.size]); t++ {
			chart[at+cells[t]] += scores[t]
		}
	}
	for i := 1; i < len(s.gold)-2; i++ {
		for size := 2; size < chartWidth && i+size < len(s.gold); size++ {
			if s.crosses(i, i+size) {
				chart[cellAt(i)+size] += crossingCost
			}
		}
	}
	for i, score := range chart {
		chart[i] = min(score, 200) // so that a wild trial of the optimiser gives a great loss
	}
	vec.Exp(chart, chart)
	w.factors = chart
}

// crossingCost is added in training to each short word that straddles a gold cut and
// has a wrong edge, so that the gold split must beat it by that much more (Gimpel and
// Smith, 2010). Such a word is wrong by any standard, unlike one that is only too long.
const crossingCost = 2.5

func (s *sentence) crosses(start, end int) bool {
	return (s.gold[start] == scan.Joined || s.gold[end] == scan.Joined) && slices.Contains(s.gold[start+1:end], scan.Cut)
}

// addGradient adds the gradient of a sentence, in multiples of unit, and returns its loss:
//
//	loss     = log Z − log Z(gold)
//	gradient = E[terms] − E[terms | gold]
//
// where gold is every split that agrees with the known bonds.
func (w *worker) addGradient(s *sentence, rows []row, unit float64) float64 {
	w.fill(s, rows)
	loss := w.marginals(&w.all, s.rules) - w.marginals(&w.gold, s.gold)
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return math.Inf(1)
	}
	residuals := w.all
	floats.Sub(residuals, w.gold)
	vec.Round(residuals, s.weight, unit)
	long := residuals[cellAt(len(s.symbols)+1):]
	for _, m := range s.matches {
		at, cells, gradient := cellAt(int(m.start)), &cellsOf[m.size], &w.gradient[m.row]
		if m.size >= chartWidth {
			gradient[asWord] += long[0]
			long = long[1:]
		} else {
			gradient[asWord] += residuals[at+cells[asWord]]
			if m.known {
				residuals[at+cells[asWord]] = 0
			}
		}
		for t := 1; t < len(termsOf[m.size]); t++ {
			gradient[t] += residuals[at+cells[t]]
		}
	}
	for i, symbol := range s.symbols {
		first, second := &w.gradient[2*int(symbol)], &w.gradient[2*int(symbol)+1]
		for t := range rowTerms {
			first[t] += residuals[cellAt(i)+cellsOf[1][t]]
			second[t] += residuals[cellAt(i)+cellsOf[1][rowTerms+t]]
		}
	}
	return s.weight * loss
}

// marginals sets a chart to the probability of each cut and word, among the splits that
// respect the bonds, and returns log Z.
func (w *worker) marginals(chart *[]float64, bonds []scan.Bond) (logZ float64) {
	clear(vec.Resize(chart, len(w.factors)))
	logZ = w.sumBackwards(*chart, bonds)
	w.followForwards(*chart, len(bonds))
	return logZ
}

// sumBackwards sums the factors of all splits from each cut on:
//
//	sum[i] = cut at i × Σ over j of (word from i to j × sum[j])
//
// It leaves in shares the probability of each word given the cut at its start. That
// of the cut itself stands for all the far ends, whose words have the factor 1
// unless they are matched.
func (w *worker) sumBackwards(shares []float64, bonds []scan.Bond) (logZ float64) {
	end := len(bonds) - 1
	sums, nearest := vec.Resize(&w.sums, end+1), vec.Resize(&w.nearest, end+1)
	longFactors, longShares := w.factors[cellAt(end+2):], shares[cellAt(end+2):]
	sums[end] = 1
	far, limit, k := 0.0, end, len(w.long) // no word passes limit
	for i := end - 1; i > 0; i-- {
		nearest[i] = 0
		if j := i + chartWidth; j <= limit && sums[j] > 0 {
			far += sums[j]
			nearest[i] = sums[j] / far
		}
		last := k
		for k > 0 && int(w.long[k-1].start) == i {
			k--
		}
		if sums[i] = 0; bonds[i] == scan.Joined {
			continue
		}
		factors, own := (*row)(w.factors[cellAt(i):]), (*row)(shares[cellAt(i):])
		total := far
		for size := 1; size <= min(chartWidth-1, limit-i); size++ {
			own[size] = factors[size] * sums[i+size]
			total += own[size]
		}
		for l := k; l < last && i+int(w.long[l].size) <= limit; l++ {
			rest := sums[i+int(w.long[l].size)]
			longShares[l] = longFactors[l] * rest
			total += longShares[l] - rest
		}
		inverse := 1 / total
		*own = row{far * inverse, own[1] * inverse, own[2] * inverse, own[3] * inverse}
		for l := k; l < last; l++ {
			longShares[l] *= inverse
		}
		sums[i] = total * factors[0]
		if bonds[i] == scan.Cut {
			far, limit = 0, i
		}
		if sum := sums[i]; sum > 1e100 || sum < 1e-100 {
			floats.Scale(1/sum, sums[i:min(i+maxGram, limit)+1])
			far /= sum
			logZ += math.Log(sum)
		}
	}
	return logZ + math.Log(sums[1])
}

// followForwards turns the shares that sumBackwards left into probabilities.
func (w *worker) followForwards(chart []float64, n int) {
	mass := vec.Resize(&w.mass, n+maxGram)
	clear(mass)
	mass[1] = 1
	longFactors, long := w.factors[cellAt(n+1):], chart[cellAt(n+1):]
	far, k := 0.0, 0 // the mass of the words that have yet to reach a far end
	for i := 1; i < n; i++ {
		own, p := (*row)(chart[cellAt(i):]), mass[i]
		far += p * own[0]
		*own = row{p, p * own[1], p * own[2], p * own[3]}
		mass[i+1] += own[1]
		mass[i+2] += own[2]
		mass[i+3] += own[3]
		mass[i+chartWidth] += far * w.nearest[i]
		far -= far * w.nearest[i]
		for ; k < len(w.long) && int(w.long[k].start) == i; k++ {
			long[k] *= p
			mass[i+int(w.long[k].size)] += long[k] - long[k]/longFactors[k]
		}
	}
	chart[cellAt(n-1)] = 0 // the last edge's cut has no score
}
