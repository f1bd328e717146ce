package segmenter

import (
	"math"

	"github.com/seqtag/seqtag/internal/keys"
)

// mostGrams of one size leaves the slot of each few enough bits for the key of a longer one.
const mostGrams = 1 << (64 - 8*longTerms - filterBits - symbolBits) * 9 / 10

// compile makes a model of the weights. Wanted, unless nil, says which nodes it needs besides the symbols.
func (t *trainer) compile(wanted []bool) *model {
	m := &model{alphabet: t.alphabet}
	records, slots := make([]record, len(t.nodes)), make([]uint64, len(t.nodes))
	for id := range t.names {
		records[id], slots[id] = t.sum(uint32(id), records), uint64(id)
		m.symbols = append(m.symbols, uint64(records[id]))
	}
	for id := len(t.names); id < len(records); id++ {
		if wanted == nil || wanted[id] {
			records[id] = t.sum(uint32(id), records)
		}
	}
	for i, ids := range t.bySize(records) {
		if len(ids) > mostGrams {
			t.minWeight += largeCorpusMinWeight
			return t.compile(wanted)
		}
		gramKeys, keyed := make([]uint64, len(ids)), make([]uint64, len(ids))
		for k, id := range ids {
			gramKeys[k] = keyOf(slots[t.nodes[id].prefix], t.nodes[id].last)
			keyed[k] = uint64(records[id]) | gramKeys[k]<<(8*len(termsOf[i+2])+filterBits)
		}
		m.grams = append(m.grams, newTable(gramKeys, keyed))
		for k, id := range ids {
			slots[id] = uint64(m.grams[i].slot(gramKeys[k]))
		}
	}
	for id, r := range records {
		for k := range termsOf[t.nodes[id].size] {
			if r.score(k) != 0 {
				m.weights++
			}
		}
	}
	return m
}

// sum returns the scores of a gram, given the records of the symbols.
func (t *trainer) sum(id uint32, records []record) (r record) {
	n := &t.nodes[id]
	terms, greatest := len(termsOf[n.size]), 0.0
	for half := 0; half*rowTerms < terms; half++ {
		var sums row
		t.describe(id, asInUse, func(key uint64, value float32) {
			if a := t.ids.Get(key + uint64(half)); a != keys.Missing {
				sums.add(stepsPerNat*float64(value), rowAt(t.weights, a))
			}
		})
		if n.known(asInUse) { // the search adds the spelling to every word
			sums[asWord] -= float64(n.spelling(records[n.first], records[n.last]))
		}
		inherited := t.inheritedRow(n, asInUse, half)
		for k := range min(rowTerms, terms) {
			score := min(max(math.Round(sums[k])+float64(inherited[k]), -math.MaxInt8), math.MaxInt8)
			if k == asWord && n.size > shortWord { // the search lets any long word have 0
				score = max(score, 0)
			}
			greatest = max(greatest, math.Abs(score))
			r |= record(uint8(int8(score))) << (8 * (half*rowTerms + k))
		}
	}
	if n.size > 1 && greatest < t.minWeight*stepsPerNat {
		return 0
	}
	return r
}

// bySize lists the grams that have scores and their prefixes, from size 2, and fills in the filters of the latter.
func (t *trainer) bySize(records []record) [][]uint32 {
	lists := make([][]uint32, 1)
	for id := len(records) - 1; id >= len(t.names); id-- {
		if records[id] == 0 {
			continue
		}
		n := &t.nodes[id]
		for len(lists) < int(n.size)-1 {
			lists = append(lists, nil)
		}
		lists[n.size-2] = append(lists[n.size-2], uint32(id))
		if n.size > 2 {
			records[n.prefix] |= 1 << filterBit(len(termsOf[n.size-1]), n.last)
		}
	}
	return lists
}
