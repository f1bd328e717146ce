package stage

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// SpacedSegmenter is the kind of stage that splits a language written with spaces
// as its corpus does. Its units are runs of letters, runs of digits and single
// marks, so it can cut inside l'homme, and join the syllables of a Vietnamese word.
//
// Column 1 says whether a unit follows a space, and column 2 whether the English
// rules, which know numbers and abbreviations, would cut before it.
var SpacedSegmenter = &UnitSegmenter{
	traits:      traits{Name: "spaced segmenter", MarksWords: true, Split: "segmenter"},
	appendUnits: appendRuns,
	addColumns:  addSpacing,
}

type runClass int

const (
	noRun runClass = iota
	letterRun
	digitRun
)

func runClassOf(text string) runClass {
	switch r, _ := utf8.DecodeRuneInString(text); {
	case unicode.IsDigit(r):
		return digitRun
	case unicode.IsLetter(r) && !fold.IsUnspaced(r):
		return letterRun
	}
	return noRun
}

// appendRuns binds only what no corpus shows enough of: the inside of an address,
// and the edges of a line.
func appendRuns(dst []scan.Unit, text string) []scan.Unit {
	addresses := addressesIn(text)
	previous, end := noRun, -1
	for _, grapheme := range (tokenize.Characters{}).AppendTokens(nil, text) {
		class := runClassOf(grapheme.Text)
		for len(addresses) > 0 && addresses[0].End < grapheme.Start {
			addresses = addresses[1:]
		}
		bond := scan.Free
		switch {
		case end < 0 || strings.ContainsAny(text[end:grapheme.Start], "\n\r\t\v\f\u0085\u2028\u2029"):
			bond = scan.Cut
		case len(addresses) == 0 || grapheme.Start < addresses[0].Start:
		case grapheme.Start == addresses[0].Start || grapheme.Start == addresses[0].End:
			bond = scan.Cut
		default:
			bond = scan.Joined
		}
		if class != noRun && class == previous && end == grapheme.Start && bond != scan.Cut {
			dst[len(dst)-1].End = grapheme.End
		} else {
			dst = append(dst, scan.Unit{Start: grapheme.Start, End: grapheme.End, Bond: bond})
		}
		previous, end = class, grapheme.End
	}
	return dst
}

func addressesIn(text string) (addresses []Token) {
	isAddress := func(s string) bool {
		return strings.Contains(s, "@") || strings.Contains(s, "://") || strings.Contains(s, "www.")
	}
	if !isAddress(text) {
		return nil
	}
	for _, token := range (tokenize.English{}).AppendTokens(nil, text) {
		if len(token.Text) > 1 && isAddress(token.Text) {
			addresses = append(addresses, token)
		}
	}
	return addresses
}

var (
	spacings = new(layer.Builder).Column([]string{"space", "glued"})
	rulings  = new(layer.Builder).Column([]string{"joined", "cut"})
)

func addSpacing(in *Instance) {
	text, units := in.Columns[0].Text, in.spans
	in.Columns = append(in.Columns, spacings, rulings)
	numbers := in.number(len(units))
	glued, cut := numbers[0], numbers[1]
	clear(glued)
	clear(cut)
	from := units[0].Start
	in.ruled = tokenize.English{}.AppendSpans(in.ruled[:0], text[from:units[len(units)-1].End])
	ruled := in.ruled
	for i, u := range units {
		if i > 0 && units[i-1].End == u.Start {
			glued[i] = 1
		}
		for len(ruled) > 0 && from+ruled[0].Start < u.Start {
			ruled = ruled[1:]
		}
		if len(ruled) > 0 && from+ruled[0].Start == u.Start {
			cut[i] = 1
		}
	}
}
