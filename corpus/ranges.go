package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/option"
)

// A location is a line of a file. An array may be all on one, so its items are counted too.
type location struct {
	file       string
	line, item int
}

func (l location) errorf(format string, args ...any) error {
	if l.item > 0 {
		return fmt.Errorf("%s:%d: item %d: %w", l.file, l.line, l.item, option.Errorf(format, args...))
	}
	return fmt.Errorf("%s:%d: %w", l.file, l.line, option.Errorf(format, args...))
}

// An annotation is a labelled range as a file gives it, in some counting.
type annotation struct {
	location
	text       string // all that it is a range of
	label      string
	start, end int
	quote      string // the text of the range, if the file repeats it
	usualUnit  Unit   // of the program that wrote it, if that is known
}

func (a annotation) String() string {
	return fmt.Sprintf("the %.60s at %d to %d", a.label, a.start, a.end)
}

func lacksQuote(a annotation) bool { return a.quote == "" }

var escapedBreaks = strings.NewReplacer(`\n`, " ", `\r`, " ")

// quotes allows for tools that trim a quote, and write a line break in it as a space or as \n.
func (a annotation) quotes(covered string) bool {
	return a.quote == "" || a.quote == covered ||
		slices.Equal(strings.Fields(escapedBreaks.Replace(a.quote)), strings.Fields(escapedBreaks.Replace(covered)))
}

// trimmed returns a range less the white space at its ends.
func trimmed(text string, o Offsets) Offsets {
	covered := strings.TrimRightFunc(text[o.Start:o.End], unicode.IsSpace)
	end := o.Start + len(covered)
	return Offsets{end - len(strings.TrimLeftFunc(covered, unicode.IsSpace)), end}
}

// takeRanges gives the sentence its Ranges. A token has one label, so of ranges that
// overlap only the longest is kept, and the others are reported.
func (r *Reader) takeRanges(s *Sentence, annotations []annotation, offsets []Offsets) error {
	order := make([]int, len(offsets))
	for i := range order {
		order[i] = i
	}
	length := func(i int) int { return annotations[i].end - annotations[i].start }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Or(length(j)-length(i), offsets[i].Start-offsets[j].Start) })

	s.Ranges = []scheme.Span{}
	owners := make([]int32, len(s.Text)) // by byte, one more than the index of the range that has it
	for _, i := range order {
		a, o := annotations[i], offsets[i]
		var err error
		switch taken := slices.IndexFunc(owners[o.Start:o.End], func(owner int32) bool { return owner > 0 }); {
		case o.Start == o.End:
			err = r.leaveOut(a.errorf("%v is only white space", a))
		case taken >= 0:
			j := owners[o.Start+taken] - 1
			err = r.leaveOutOverlap(a, annotations[j], o, offsets[j])
		default:
			for b := o.Start; b < o.End; b++ {
				owners[b] = int32(i + 1)
			}
			s.Ranges = append(s.Ranges, scheme.Span{Type: a.label, Start: o.Start, End: o.End})
		}
		if err != nil {
			return err
		}
	}
	slices.SortFunc(s.Ranges, func(a, b scheme.Span) int { return a.Start - b.Start })
	return nil
}

func (r *Reader) leaveOutOverlap(a, kept annotation, o, keptAt Offsets) error {
	relation := "overlaps"
	switch {
	case o == keptAt && a.label == kept.label:
		return nil
	case keptAt.Start <= o.Start && o.End <= keptAt.End:
		relation = "is nested in"
	}
	return r.leaveOut(a.errorf("%v, %.60q, %s %v, %.60q", a, a.text[o.Start:o.End], relation, kept, a.text[keptAt.Start:keptAt.End]))
}
