package corpus

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/seqtag/seqtag/internal/option"
)

// A counting is a way to number the places in a text.
type counting struct {
	unit      Unit
	lineBreak int // what LF and CRLF each count for, or 0 for their length
	first     int // the number of the first place: 1 after a byte order mark that was counted
}

const clusters Unit = "graphemes"

var (
	// namedCountings are those of annotation tools, likeliest first.
	namedCountings = []counting{{Chars, 0, 0}, {UTF16, 0, 0}, {Chars, 1, 0}, {UTF16, 1, 0}, {clusters, 0, 0}, {Bytes, 0, 0}, {Bytes, 1, 0}}
	// allCountings adds those of a text that has since lost its CRs.
	allCountings = slices.Concat(namedCountings, []counting{{Chars, 2, 0}, {UTF16, 2, 0}, {Bytes, 2, 0}})
	afterMark    = []counting{{Chars, 0, 1}, {Chars, 1, 1}, {Chars, 2, 1}}
)

func (c counting) String() string {
	if c.lineBreak == 1 {
		return string(c.unit) + "-lf"
	}
	return string(c.unit)
}

// countingsNamed returns the counting with a name, or all that have one if it is empty.
func countingsNamed(name string) ([]counting, error) {
	if name == "" {
		return namedCountings, nil
	}
	i := slices.IndexFunc(namedCountings, func(c counting) bool { return strings.EqualFold(c.String(), name) })
	if i < 0 {
		return nil, option.Errorf("%v names no unit; choose one of %v", option.Set("InputOffsets", name), namedCountings)
	}
	return namedCountings[i : i+1], nil
}

// nowhere is the offset of a place outside the text or inside a character.
const nowhere = -1

// appendPlaces appends the offset in bytes of each place in text.
func (c counting) appendPlaces(places []int, text string) []int {
	places = append(places, make([]int, c.first)...)
	for i := 0; i < len(text); {
		size, width := c.step(text[i:])
		places = append(places, i)
		for range width - 1 {
			places = append(places, nowhere)
		}
		i += size
	}
	return append(places, len(text))
}

// step returns the size in bytes of what starts text, and how much it counts for.
func (c counting) step(text string) (size, width int) {
	character, size := utf8.DecodeRuneInString(text)
	switch {
	case c.lineBreak > 0 && character == '\n':
		return 1, c.lineBreak
	case c.lineBreak > 0 && strings.HasPrefix(text, "\r\n"):
		return 2, c.lineBreak
	case c.unit == UTF16:
		return size, utf16.RuneLen(character)
	case c.unit == Bytes:
		return size, size
	case c.unit == clusters:
		return len(graphemes.FromString(text).First()), 1
	}
	return size, 1
}

// A placing is where a counting puts annotations. One that does not fit has no Offsets.
type placing struct {
	counting
	offsets []Offsets
	misfits int
	misfit  error // about the first
	doubts  int
}

func (c counting) place(annotations []annotation) placing {
	p := placing{counting: c, offsets: make([]Offsets, len(annotations))}
	var places []int
	for i, a := range annotations {
		if i == 0 || a.text != annotations[i-1].text {
			places = c.appendPlaces(slices.Grow(places[:0], len(a.text)+1), a.text)
		}
		covered := ""
		if 0 <= a.start && a.start < a.end && a.end < len(places) && places[a.start] != nowhere && places[a.end] != nowhere {
			covered = a.text[places[a.start]:places[a.end]]
		}
		if covered != "" && a.quotes(covered) {
			p.offsets[i] = trimmed(a.text, Offsets{places[a.start], places[a.end]})
			continue
		}
		p.misfits++
		if p.misfit == nil {
			p.misfit = a.misfit(covered)
		}
	}
	return p
}

func (a annotation) misfit(covered string) error {
	if covered == "" {
		return a.errorf("%v is empty or outside the text, which has %d characters; mend its offsets", a, utf8.RuneCountInString(a.text))
	}
	return a.errorf("%v should be %.60q, but the text there is %.60q; mend its offsets, or restore the text that was annotated",
		a, a.quote, covered)
}

// firstFit places annotations whose quotes tell a right counting from a wrong one. If
// none is right, the misfit is that of the one that has fewest.
func firstFit(annotations []annotation, countings []counting) placing {
	var failed []placing
	for _, c := range countings {
		p := c.place(annotations)
		if p.misfit == nil {
			return p
		}
		failed = append(failed, p)
	}
	return slices.MinFunc(failed, func(a, b placing) int { return a.misfits - b.misfits })
}

// bestFit places a file's annotations that have no quotes. They share one counting: that
// which leaves the fewest doubts. A tie that matters is an error. A misfit weighs only a
// little more than two rough ends, so that one mistyped range does not shift all others.
func bestFit(annotations []annotation, countings []counting) ([]Offsets, error) {
	isPlain := true
	for i := 0; isPlain && i < len(annotations); i++ {
		text := annotations[i].text
		isPlain = i > 0 && text == annotations[i-1].text || isASCII(text) && !strings.Contains(text, "\r")
	}
	if isPlain { // every counting is the same
		countings = countings[:1]
	}
	var tried []placing
	for _, c := range countings {
		p := c.place(annotations)
		p.doubts = 3 * p.misfits
		for i, o := range p.offsets {
			p.doubts += roughEnds(annotations[i].text, o)
		}
		tried = append(tried, p)
	}
	best := slices.MinFunc(tried, func(a, b placing) int { return a.doubts - b.doubts })
	if best.misfit != nil {
		return nil, best.misfit
	}
	for i, a := range annotations {
		rivals := []placing{best}
		for _, p := range tried {
			isNew := !slices.ContainsFunc(rivals, func(rival placing) bool { return rival.offsets[i] == p.offsets[i] })
			isLikely := p.unit != Bytes || a.usualUnit == Bytes // no annotation tool counts bytes, though we do
			if p.doubts == best.doubts && p.misfit == nil && isNew && isLikely {
				rivals = append(rivals, p)
			}
		}
		if len(rivals) > 1 && (a.usualUnit != Chars || best.unit != Chars) {
			return nil, a.ambiguity(i, rivals)
		}
	}
	return best.offsets, nil
}

func (a annotation) ambiguity(i int, rivals []placing) error {
	err := a.errorf("the file does not say what its offsets count; choose by what %v should be", a)
	for _, p := range rivals {
		err = option.Errorf("%w\n  %.60q: pass %v", err, a.text[p.offsets[i].Start:p.offsets[i].End], option.Set("InputOffsets", p.counting))
	}
	return err
}

// roughEnds counts the ends of a range that cut a word or take in a Chinese stop or comma.
func roughEnds(text string, o Offsets) (rough int) {
	if o.Start == o.End {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(text[o.Start:])
	last, _ := utf8.DecodeLastRuneInString(text[:o.End])
	const stops = "，。、；：！？"
	if cutsWord(text, o.Start) || strings.ContainsRune(stops, first) {
		rough++
	}
	if cutsWord(text, o.End) || strings.ContainsRune(stops, last) {
		rough++
	}
	return rough
}

var spelling = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Digit, unicode.Mn}

// cutsWord reports whether an offset is inside a word, in a script that has spaces.
func cutsWord(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return before != ' ' && after != ' ' && unicode.In(before, spelling...) && unicode.In(after, spelling...)
}
