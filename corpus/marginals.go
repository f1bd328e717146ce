package corpus

import (
	"slices"
	"strconv"
	"strings"
)

// marginalWriter writes the marginals of a Tagging that has passed its check.
type marginalWriter struct {
	*Tagging
	order []int // indices into LabelSet in byte order, when every label is written
}

func newMarginalWriter(t *Tagging) *marginalWriter {
	m := &marginalWriter{Tagging: t}
	if t.AllMarginals {
		m.order = make([]int, len(t.LabelSet))
		for i := range m.order {
			m.order[i] = i
		}
		slices.SortFunc(m.order, func(a, b int) int { return strings.Compare(t.LabelSet[a], t.LabelSet[b]) })
	}
	return m
}

func (m *marginalWriter) of(t int, label string) float64 {
	if i := slices.Index(m.LabelSet, label); i >= 0 {
		return m.Marginals[t][i]
	}
	return 0
}

// appendCells continues a row of columns that ends with the chosen label.
func (m *marginalWriter) appendCells(dst []byte, t int, chosen string) []byte {
	dst = strconv.AppendFloat(append(dst, '/'), m.of(t, chosen), 'f', 6, 64)
	for _, i := range m.order {
		dst = append(append(dst, '\t'), m.LabelSet[i]...)
		dst = strconv.AppendFloat(append(dst, '/'), m.Marginals[t][i], 'f', 6, 64)
	}
	return dst
}

// appendMembers continues a token's JSON object.
func (m *marginalWriter) appendMembers(dst []byte, t int, chosen string) []byte {
	dst = appendJSONNumber(append(dst, `,"marginal":`...), m.of(t, chosen))
	if !m.AllMarginals {
		return dst
	}
	dst = append(dst, `,"marginals":{`...)
	for n, i := range m.order {
		dst = appendJSONString(appendComma(dst, n), m.LabelSet[i])
		dst = appendJSONNumber(append(dst, ':'), m.Marginals[t][i])
	}
	return append(dst, '}')
}
