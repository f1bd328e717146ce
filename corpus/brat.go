package corpus

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/textio"
)

var (
	// bratRow is a text-bound annotation: its type, its fragments and its quote.
	bratRow = lazily(`^T\S*\t(\S+) (\d{1,9} \d{1,9}(?:; ?\d{1,9} \d{1,9})*)(?:\t(.*))?$`)
	// bratOther is a relation, event, attribute, normalisation or note, which marks no text.
	bratOther = lazily(`^([REAMN#]\S*|\*)\t`)
)

// readBrat returns a whole document, and then io.EOF.
func (r *Reader) readBrat(s *Sentence) error {
	if r.started {
		return io.EOF
	}
	stem, ok := strings.CutSuffix(r.name, bratAnnotations)
	if !ok {
		return r.named(errors.New("brat keeps a text in NAME.txt and its ranges in NAME.ann; name a folder that holds both"))
	}
	file, err := os.Open(stem + bratText)
	if err != nil {
		return r.named(fmt.Errorf("the text of these annotations must be beside them, in %s: %w", filepath.Base(stem+bratText), err))
	}
	defer file.Close()
	s.File, s.Line = file.Name(), 1
	s.Text, err = textio.ReadExact(file, s.File, r.options.Encoding)
	if err != nil || r.options.Input {
		return err
	}
	return r.takeBratRows(s)
}

func (r *Reader) takeBratRows(s *Sentence) error {
	var annotations []annotation
	for r.lines.Scan() {
		row := r.lines.Text()
		match := bratRow().FindStringSubmatch(row)
		switch {
		case match != nil:
		case isBlank(row) || bratOther().MatchString(row):
			continue
		default:
			return r.lines.Errorf("%.60q is not a brat annotation; write an ID, a tab, \"TYPE start end\", a tab and the text", row)
		}
		whole := annotation{location: location{file: r.name, line: r.lines.Number()}, text: s.Text, label: match[1], quote: match[3]}
		for _, part := range whole.fragments(match[2]) {
			if part.start == part.end {
				r.warn(part.errorf("%v covers no text, so it is left out", part))
			} else {
				annotations = append(annotations, part)
			}
		}
	}
	if err := r.lines.Err(); err != nil {
		return err
	}
	likeliest, _ := countingsNamed(r.options.InputOffsets)
	p := firstFit(annotations, slices.Concat(likeliest, allCountings, afterMark))
	if p.misfit != nil {
		return p.misfit
	}
	annotations, offsets, err := r.joinFragments(s.Text, annotations, p.offsets)
	if err != nil {
		return err
	}
	return r.takeRanges(s, annotations, offsets)
}

// fragments shares out a quote, which is the fragments' texts with a space between, and
// perhaps a tab and a note after them.
func (a annotation) fragments(numbers string) []annotation {
	var parts []annotation
	total := -1
	for pair := range strings.SplitSeq(numbers, ";") {
		from, to, _ := strings.Cut(trimBlanks(pair), " ")
		a.start, _ = strconv.Atoi(from)
		a.end, _ = strconv.Atoi(to)
		parts = append(parts, a)
		total += max(a.end-a.start, 0) + 1
	}
	quote := []rune(a.quote)
	if total < len(quote) && quote[total] == '\t' {
		quote = quote[:total]
	}
	if len(parts) == 1 {
		parts[0].quote = string(quote)
		return parts
	}
	rest := append(quote, ' ')
	shared := len(rest) == total+1
	for i, part := range parts {
		parts[i].quote = ""
		if length := max(part.end-part.start, 0); shared {
			parts[i].quote = string(rest[:length])
			rest = rest[length+1:]
		}
	}
	return parts
}

// joinFragments makes one range of fragments with only white space between, which is
// how brat writes a range that crosses a line.
func (r *Reader) joinFragments(text string, parts []annotation, places []Offsets) ([]annotation, []Offsets, error) {
	var annotations []annotation
	var offsets []Offsets
	reported := 0
	for i, part := range parts {
		last := len(offsets) - 1
		continues := i > 0 && part.line == parts[i-1].line
		if continues && offsets[last].End <= places[i].Start && strings.TrimSpace(text[offsets[last].End:places[i].Start]) == "" {
			annotations[last].end, offsets[last].End = part.end, places[i].End
			continue
		}
		if continues && reported != part.line {
			reported = part.line
			fault := part.errorf("the %.60s is discontinuous, which a span cannot be", part.label)
			if err := r.settle(fault, "each part is a range of its own", "make it one range"); err != nil {
				return nil, nil, err
			}
		}
		annotations = append(annotations, part)
		offsets = append(offsets, places[i])
	}
	return annotations, offsets, nil
}
