package corpus

import (
	"math"
	"strconv"
	"strings"
)

const weightPrefix = "@weight:"

func isItemRow(row string) bool { return !strings.HasPrefix(row, weightPrefix) }

func (r *Reader) readCRFsuite(s *Sentence) error {
	for {
		weight := 1.0
		err := r.eachRow(s, func(row string) error {
			s.rows = append(s.rows, row)
			if isItemRow(row) {
				return r.addItem(s, row)
			}
			var ok bool
			weight, ok = parseFinite(trimBlanks(row[len(weightPrefix):]))
			if !ok || weight < 0 {
				return r.lines.Errorf("%.60q is not a weight; write @weight:X on a line of its own, with a number of 0 or more", row)
			}
			s.Weight = weight
			return nil
		})
		switch {
		case err != nil:
			return err
		case s.Len() == 0:
			return r.lines.Errorf("the weight above has no sequence; put its items directly below it")
		case weight > 0 || r.options.Input:
			return nil
		}
		*s = Sentence{Format: s.Format, File: s.File}
	}
}

func (r *Reader) addItem(s *Sentence, row string) error {
	label, rest, tabbed := strings.Cut(strings.TrimRight(row, " "), "\t")
	label = trimBlanks(label)
	switch {
	case !tabbed && strings.Contains(label, " "):
		return r.lines.Errorf("%.60q has no tab; separate the label and the attributes with tabs", row)
	case label == "" && r.options.Input:
		label = unannotated
	case label == "":
		return r.lines.Errorf("the item has no label; put it before the first tab")
	}

	word := unannotated
	attributes := make([]Attribute, 0, strings.Count(row, "\t"))
	for field := range strings.SplitSeq(rest, "\t") {
		if field == "" {
			continue
		}
		attribute, ok := parseAttribute(field)
		if !ok {
			return r.lines.Errorf(`the attribute %.60q is not name or name:number; write a colon in a name as \:`, field)
		}
		attributes = append(attributes, attribute)
		for _, prefix := range [...]string{"w=", "w[0]="} {
			if value, ok := strings.CutPrefix(attribute.Name, prefix); ok && value != "" && word == unannotated {
				word = value
			}
		}
	}
	s.Words = append(s.Words, word)
	s.Labels = append(s.Labels, unescape(label))
	s.Attributes = append(s.Attributes, attributes)
	return nil
}

func parseAttribute(field string) (Attribute, bool) {
	for i := 0; i < len(field); i++ {
		if isEscape(field[i:]) {
			i++
		} else if field[i] == ':' {
			value, ok := parseFinite(field[i+1:])
			return Attribute{unescape(field[:i]), value}, ok && i > 0
		}
	}
	return Attribute{unescape(field), 1}, true
}

func parseFinite(s string) (float64, bool) {
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil && isFinite(x)
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func isEscape(s string) bool { return len(s) > 1 && s[0] == '\\' && (s[1] == ':' || s[1] == '\\') }

var escapes = strings.NewReplacer(`\:`, ":", `\\`, `\`)

func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	return escapes.Replace(s)
}
