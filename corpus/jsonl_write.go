package corpus

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func (e Encoder) appendJSONL(dst []byte, s *Sentence, labels []string, t *Tagging) ([]byte, error) {
	text, places := s.Placed(nil)
	offsets := offsetWriter{text: text, unit: e.Offsets}
	dst = appendJSONString(append(dst, `{"text":`...), text)
	dst, err := appendJSONTokens(append(dst, `,"tokens":[`...), s, places, labels, t, &offsets)
	if err != nil {
		return nil, err
	}
	dst = appendReadings(append(dst, ']'), t)
	if t != nil && t.Entities != nil {
		dst = appendEntities(dst, entitiesOf(t, places), &offsets)
	}
	return s.appendOtherMembers(dst), nil
}

// otherColumns are the stages whose labels a token shows beside its own.
var otherColumns = [...]string{"xpos", "feats", "lemma"}

func appendJSONTokens(dst []byte, s *Sentence, places []Offsets, labels []string, t *Tagging, offsets *offsetWriter) ([]byte, error) {
	var marginals *marginalWriter
	if labels != nil && t != nil && t.Marginals != nil {
		marginals = newMarginalWriter(t)
	}
	var columns [len(otherColumns)][]string
	for k := 0; t != nil && t.Others != nil && k < len(columns); k++ {
		columns[k] = t.Others[otherColumns[k]]
	}
	for i, word := range s.Words {
		if word == "" || labels != nil && labels[i] == "" {
			return nil, s.faultf(i, "token %d or its label is empty, which cannot be written", i+1)
		}
		dst = appendJSONString(append(appendComma(dst, i), `{"text":`...), word)
		if labels != nil {
			dst = appendJSONString(append(dst, `,"label":`...), labels[i])
		}
		for k, column := range columns {
			if column != nil {
				dst = appendJSONString(append(append(append(dst, `,"`...), otherColumns[k]...), `":`...), column[i])
			}
		}
		dst = offsets.append(dst, places[i])
		if t != nil && t.Positions != nil {
			dst = strconv.AppendInt(append(dst, `,"position":`...), int64(t.Positions[i]), 10)
		}
		if marginals != nil {
			dst = marginals.appendMembers(dst, i, labels[i])
		}
		dst = append(dst, '}')
	}
	return dst, nil
}

// AppendRecord appends a line of JSON with a text, one member that answers it, and what the
// input's record held besides. A member of that name in the input gets "input_" before its own.
func (s *Sentence) AppendRecord(dst []byte, text, name string, value []byte) ([]byte, error) {
	if !utf8.ValidString(text) {
		return dst, s.unwritable(JSONL)
	}
	dst = appendJSONString(append(dst, `{"text":`...), text)
	dst = append(append(appendJSONString(append(dst, ','), name), ':'), value...)
	others := *s
	others.rows = displace(s.rows, name)
	return others.appendOtherMembers(dst), nil
}

// displace renames a member or, where that has been done once, drops it as a stale answer.
func displace(members []string, name string) []string {
	find := func(name string) int {
		return slices.IndexFunc(members, func(m string) bool { return strings.HasPrefix(m, `"`+name+`":`) })
	}
	i := find(name)
	switch {
	case i < 0:
		return members
	case find("input_"+name) >= 0:
		return slices.Concat(members[:i], members[i+1:])
	}
	return slices.Concat(members[:i], []string{`"input_` + members[i][1:]}, members[i+1:])
}

// appendOtherMembers ends a line's object with what its input held besides, such as an id.
func (s *Sentence) appendOtherMembers(dst []byte) []byte {
	if s.Format.HasOffsets() {
		for _, member := range s.rows {
			dst = append(append(dst, ','), member...)
		}
	}
	return append(dst, "}\n"...)
}

func appendReadings(dst []byte, t *Tagging) []byte {
	if t.isWeighed() {
		dst = appendJSONNumber(append(dst, `,"probability":`...), t.Readings[0].Probability)
	}
	if t == nil || !t.Ranked {
		return dst
	}
	nbest := make([]TextReading, len(t.Readings))
	for rank, reading := range t.Readings {
		nbest[rank] = TextReading{slices.Values(reading.Labels), reading.Probability}
	}
	return appendNBest(dst, nbest, func(dst []byte) []byte { return dst })
}

// appendNBest lets spill take away what it has appended so far.
func appendNBest(dst []byte, nbest []TextReading, spill func([]byte) []byte) []byte {
	dst = append(dst, `,"nbest":[`...)
	for rank, reading := range nbest {
		dst = append(appendComma(dst, rank), `{"labels":[`...)
		i := 0
		for label := range reading.Labels {
			dst = spill(appendJSONString(appendComma(dst, i), label))
			i++
		}
		dst = append(appendJSONNumber(append(dst, `],"probability":`...), reading.Probability), '}')
	}
	return append(dst, ']')
}

// appendComma separates element i of a list from the one before.
func appendComma(dst []byte, i int) []byte {
	if i > 0 {
		return append(dst, ',')
	}
	return dst
}

func appendJSONNumber(dst []byte, x float64) []byte { return strconv.AppendFloat(dst, x, 'g', -1, 64) }

// appendJSONString quotes s several times faster than encoding/json, and passes
// invalid UTF-8 through to be refused instead of replacing it.
func appendJSONString(dst []byte, s string) []byte {
	return append(appendJSONEscaped(append(dst, '"'), s), '"')
}

func appendJSONEscaped(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	plain := 0 // the start of the bytes that need no escape
	for i := 0; i < len(s); i++ {
		c := s[i]
		if !mayNeedEscape[c] {
			continue
		}
		dst = append(dst, s[plain:i]...)
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		case strings.HasPrefix(s[i:], "\u2028") || strings.HasPrefix(s[i:], "\u2029"):
			// Some programs break lines at these two.
			dst = append(dst, '\\', 'u', '2', '0', '2', hex[s[i+2]&15])
			i += 2
		default:
			dst = append(dst, c)
		}
		plain = i + 1
	}
	return append(dst, s[plain:]...)
}

var mayNeedEscape = func() (table [256]bool) {
	for c := range table {
		table[c] = c < ' ' || c == '"' || c == '\\' || byte(c) == "\u2028"[0]
	}
	return table
}()
