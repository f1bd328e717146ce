package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
)

// paragraphs gives each run of lines as one text, with its line breaks. A blank
// line stays a text of its own.
type paragraphs struct {
	lines source
	blank *corpus.Sentence // the line that ended the last paragraph, until it is read
}

func (p *paragraphs) Ready() bool { return p.blank != nil }

func (p *paragraphs) Read() (corpus.Sentence, error) {
	if blank := p.blank; blank != nil {
		p.blank = nil
		return *blank, nil
	}
	first, err := p.lines.Read()
	if err != nil || isBlank(first.Text) {
		return first, err
	}
	var text strings.Builder
	text.WriteString(first.Text)
	for {
		line, err := p.lines.Read()
		if err != nil { // the next Read gives it again
			break
		}
		if isBlank(line.Text) {
			p.blank = new(line)
			break
		}
		if text.Len()+len(line.Text) >= textio.MaxLine {
			err := fmt.Errorf("the paragraph is longer than %d MiB; part it with blank lines", textio.MaxLine>>20)
			return first, atLine(&first, err)
		}
		text.Grow(1 + len(line.Text))
		text.WriteByte('\n')
		text.WriteString(line.Text)
	}
	first.Text = text.String()
	return first, nil
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// A wrapWatcher passes lines through, and says so if the first ones are plainly wrapped.
type wrapWatcher struct {
	source
	warn   func(error)
	file   string
	sample []string
	done   bool
}

func (w *wrapWatcher) Read() (corpus.Sentence, error) {
	const enough, longestWrapped = 60, 500
	line, err := w.source.Read()
	switch {
	case w.done:
		return line, err
	case len(line.Text) > longestWrapped:
		w.done = true
		return line, err
	case err == nil:
		w.file = line.File
		w.sample = append(w.sample, line.Text)
	}
	w.done = err != nil || len(w.sample) == enough
	if w.done && isWrapped(w.sample) {
		w.warn(fmt.Errorf("%s looks wrapped to a width, and each line is read by itself; pass --paragraphs to join them", w.file))
	}
	return line, err
}

// isWrapped reports whether the lines are prose, and most breaks between them come
// in mid-sentence, where the next word would have passed one right margin.
func isWrapped(lines []string) bool {
	const narrowest, widest, linesPerStop = 20, 160, 8
	margin, stops := 0, 0
	for _, line := range lines {
		margin = max(margin, displayWidth(line))
		stops += strings.Count(line+" ", ". ") + strings.Count(line, "。")
	}
	breaks, forced := 0, 0
	for i := 1; i < len(lines); i++ {
		line, next := lines[i-1], strings.TrimSpace(lines[i])
		if isBlank(line) || next == "" {
			continue
		}
		breaks++
		if !endsInStop(line) && goesOn(next, margin-displayWidth(line)-margin/20) {
			forced++
		}
	}
	isProse := linesPerStop*stops >= len(lines) && slices.ContainsFunc(lines, endsInStop)
	return isProse && narrowest <= margin && margin <= widest && forced >= 2 && 2*forced > breaks
}

// goesOn reports whether a line is running text that begins with a word too wide for the room above.
func goesOn(line string, room int) bool {
	first, _ := utf8.DecodeRuneInString(line)
	if first >= firstWide {
		return room <= 2
	}
	word, _, _ := strings.Cut(line, " ")
	return room <= displayWidth(word) && !isTitle(line)
}

// isTitle reports whether most words of a line do not begin with a small letter.
func isTitle(line string) bool {
	words := strings.Fields(line)
	all := len(words)
	return 2*len(slices.DeleteFunc(words, func(word string) bool { return unicode.IsLower([]rune(word)[0]) })) > all
}

const firstWide = 0x2E80

func endsInStop(line string) bool {
	line = strings.TrimRightFunc(line, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Pe, unicode.Quotation_Mark)
	})
	last, _ := utf8.DecodeLastRuneInString(line)
	return unicode.Is(unicode.Sentence_Terminal, last) || last == '…'
}

// displayWidth is roughly the number of columns that a line fills.
func displayWidth(line string) (width int) {
	for _, r := range strings.TrimRightFunc(line, unicode.IsSpace) {
		width++
		if r >= firstWide {
			width++
		}
	}
	return width
}
