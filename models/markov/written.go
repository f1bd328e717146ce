package markov

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// A chain of words has millions of rows, and encoding/json would hold them all many
// times over. So they are written and read here a line at a time, in its very layout.

const (
	rowsOpening = `  "contexts": [`
	rowOpening  = "    {"
	bufferSize  = 1 << 18
)

// quotedStates returns each name as a JSON string.
func (c *Chain) quotedStates() []string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, name := range c.states {
		encoder.Encode(name) // a string in a buffer cannot fail
	}
	return strings.Split(text.String(), "\n")[:len(c.states)]
}

func (c *Chain) writeRows(w io.Writer) error {
	var head bytes.Buffer
	if err := stochastic.Encode(&head, file{Order: &c.order, States: c.states}); err != nil {
		return err
	}
	out, quoted := bufio.NewWriterSize(w, bufferSize), c.quotedStates()
	out.Write(bytes.TrimSuffix(head.Bytes(), []byte("\n}\n")))
	separator := ",\n" + rowsOpening + "\n"
	var last shares
	var lastText []byte
	for id := range c.size {
		h := c.at(id)
		if h.to == h.from && h.uniform == 0 {
			continue
		}
		if h.shares != last {
			last, lastText = h.shares, c.appendShares(lastText[:0], id, quoted)
		}
		line := append(append(out.AvailableBuffer(), separator...), rowOpening...)
		if _, err := out.Write(append(c.appendContext(line, id, quoted), lastText...)); err != nil {
			return err
		}
		separator = ",\n"
	}
	out.WriteString("\n  ]\n}\n")
	return out.Flush()
}

// appendContext writes a row up to the end of its last earlier state.
func (c *Chain) appendContext(line []byte, id int32, quoted []string) []byte {
	h := c.at(id)
	switch {
	case id == root:
		return append(line, `"after": [`...)
	case h.newest == opening:
		return append(line, `"start": true, "after": [`...)
	}
	line = c.appendContext(line, h.prefix, quoted)
	if h.prefix != root && h.prefix != c.first() {
		line = append(line, ", "...)
	}
	return append(line, quoted[h.newest]...)
}

// appendShares writes the rest of the row.
func (c *Chain) appendShares(line []byte, id int32, quoted []string) []byte {
	line = append(line, ']')
	followers, next := c.row(id)
	separator := `, "next": {`
	for i, state := range followers {
		line = appendShare(append(append(line, separator...), quoted[state]...), next[i])
		separator = ", "
	}
	if len(followers) > 0 {
		line = append(line, '}')
	}
	if shorter := c.at(id).shorter; shorter != 0 {
		line = appendShare(append(line, `, "shorter"`...), shorter)
	}
	if uniform := c.at(id).uniform; uniform != 0 {
		line = appendShare(append(line, `, "uniform"`...), uniform)
	}
	return append(line, '}')
}

func appendShare(line []byte, share float64) []byte {
	line = append(line, ": "...)
	if share != 0 && share < 1e-6 {
		return append(line, strings.Replace(strconv.FormatFloat(share, 'e', -1, 64), "e-0", "e-", 1)...)
	}
	return strconv.AppendFloat(line, share, 'f', -1, 64)
}

// takeWrittenRows adds rows for as long as they are sound and as writeRows has them. It
// returns the file with a blank line for each, so that all faults are worded in one place.
func (b *builder) takeWrittenRows(r io.Reader) ([]byte, error) {
	const mostHeld = 1 << 30
	limited := &io.LimitedReader{R: r, N: mostHeld}
	in := bufio.NewReaderSize(limited, bufferSize)
	var text bytes.Buffer
	var line string
	var err error
	for i := 0; i < 4 && err == nil; i++ {
		line, err = in.ReadString('\n')
		text.WriteString(line)
	}
	if err == nil && strings.TrimRight(line, "\r\n") == rowsOpening && b.begin(text.String()+"]}") {
		scanner := newRowScanner(b.quotedStates())
		for line, err = in.ReadString('\n'); err == nil; line, err = in.ReadString('\n') {
			// The last row stays, so that a comma too many is reported as such.
			next, _ := in.Peek(len(rowOpening))
			if string(next) != rowOpening || !scanner.scan(line) || b.add(&scanner.numberedRow) != nil {
				break
			}
			text.WriteByte('\n')
			limited.N += int64(len(line) - 1)
		}
		text.WriteString(line)
	}
	if err == nil {
		_, err = text.ReadFrom(in)
	}
	if limited.N == 0 {
		return nil, errors.New("a chain must be smaller than 1 GiB, unless it keeps the layout in which it was written")
	}
	if err != nil && err != io.EOF {
		return nil, err
	}
	return text.Bytes(), nil
}

// begin reports whether head has a sound order and states.
func (b *builder) begin(head string) bool {
	var f file
	if stochastic.Decode([]byte(head), &f) == nil && f.Order != nil {
		b.Chain, _ = newChain(*f.Order, f.States)
	}
	return b.Chain != nil
}

// A rowScanner reads what writeRows writes.
type rowScanner struct {
	numberedRow
	index map[string]int32 // by quoted name
	rest  string
	last  string // the last row, from its first earlier state on
	ok    bool
}

func newRowScanner(quoted []string) *rowScanner {
	s := &rowScanner{index: make(map[string]int32, len(quoted))}
	for state, name := range quoted {
		s.index[name] = int32(state)
	}
	return s
}

// scan reports whether line is a row that has another after it.
func (s *rowScanner) scan(line string) bool {
	s.rest, s.ok = strings.TrimRight(line, "\r\n"), true
	s.need(rowOpening)
	s.start = s.skip(`"start": true, `)
	s.need(`"after": [`)
	last := s.last
	s.last = s.rest
	// Most rows are the last one again, after one more state.
	if older, ok := strings.CutSuffix(s.rest, last); ok && len(s.after) > 0 {
		if state, ok := s.index[strings.TrimSuffix(older, ", ")]; ok && strings.HasSuffix(older, ", ") {
			s.after = slices.Insert(s.after, 0, state)
			return s.ok
		}
	}
	s.numberedRow = numberedRow{start: s.start, after: s.after[:0], followers: s.followers[:0], next: s.next[:0]}
	for more := !strings.HasPrefix(s.rest, "]"); more; more = s.skip(", ") {
		s.after = append(s.after, s.state())
	}
	s.need("]")
	if s.skip(`, "next": {`) {
		for more := true; more; more = s.skip(", ") {
			state := s.state()
			s.ok = s.ok && (len(s.followers) == 0 || state > s.followers[len(s.followers)-1])
			s.followers = append(s.followers, state)
			s.next = append(s.next, s.share())
		}
		s.need("}")
	}
	if s.skip(`, "shorter"`) {
		s.shorter = s.share()
	}
	if s.skip(`, "uniform"`) {
		s.uniform = s.share()
	}
	return s.ok && s.rest == "},"
}

func (s *rowScanner) skip(text string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, text)
	return found
}

func (s *rowScanner) need(text string) { s.ok = s.skip(text) && s.ok }

func (s *rowScanner) state() int32 {
	end := 1
	for ; end < len(s.rest) && s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end++
		}
	}
	state, known := s.index[s.take(end+1)]
	s.ok = s.ok && known
	return state
}

func (s *rowScanner) share() float64 {
	s.need(": ")
	text := s.take(max(strings.IndexAny(s.rest, ",}"), 0))
	share, err := strconv.ParseFloat(text, 64)
	isPlain := len(text) > 2 && text[:2] == "0." && text[2] <= '9' && !strings.Contains(text, "_") // and so valid, which is slow to check
	s.ok = s.ok && err == nil && (isPlain || json.Valid([]byte(text)))
	return share
}

func (s *rowScanner) take(n int) string {
	taken := s.rest[:min(n, len(s.rest))]
	s.rest = s.rest[len(taken):]
	return taken
}
