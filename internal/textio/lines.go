// Package textio turns bytes into lines of valid UTF-8, for every reader in the
// project.
package textio

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

// MaxLine is the length of the longest line that is read, in bytes of UTF-8.
const MaxLine = 64 << 20

const chunkSize = 64 << 10

// Lines reads text a line at a time. A line ends at LF, after any number of CRs,
// or at the end of the input.
//
// Lines are cut from strings of some 64 KiB, so reading one allocates nothing.
// Clone a word that is to be kept long after its neighbours.
type Lines struct {
	name    string
	raw     *bufio.Reader
	decoder *decoder
	decoded io.Reader

	held     []string // the start of a long line, before partial
	heldSize int
	partial  []byte // the start of a line whose end has not arrived
	ready    string // whole, valid lines that Scan has yet to return
	stop     func() // sets err for whatever follows ready, unless that is more text

	text   string
	number int
	err    error
}

// NewLines reads r in the named encoding, UTF-8 if that is empty. A byte order
// mark overrides the encoding. The name stands for r in errors.
func NewLines(r io.Reader, name, encoding string) (*Lines, error) {
	d, err := newDecoder(encoding)
	if err != nil {
		return nil, err
	}
	raw := bufio.NewReaderSize(r, chunkSize)
	return &Lines{name: name, raw: raw, decoder: d, decoded: d.reader(raw)}, nil
}

// Scan moves to the next line, and returns false at the end of the input or on
// an error. It never waits for input beyond the end of that line.
func (l *Lines) Scan() bool {
	if l.ready == "" && l.Peek(1) == "" {
		l.text = ""
		l.stop()
		return false
	}
	line := l.ready
	if end := strings.IndexByte(line, '\n'); end >= 0 {
		line, l.ready = line[:end], line[end+1:]
	} else {
		l.ready = ""
	}
	for line != "" && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	l.text = line
	l.number++
	return true
}

// Text returns the current line without its ending.
func (l *Lines) Text() string { return l.text }

// Number returns the current line's number, counted from 1.
func (l *Lines) Number() int { return l.number }

// Err returns the error that stopped Scan, or nil at the end of the input.
func (l *Lines) Err() error { return l.err }

// Errorf returns an error that starts with the name and the current line's number.
func (l *Lines) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", l.name, l.number, fmt.Errorf(format, args...))
}

// Peek returns the whole lines that have arrived and have not been scanned, with
// their endings. It waits until they fill size bytes or the input stops, so
// Peek(0) never waits.
func (l *Lines) Peek(size int) string {
	for len(l.ready) < size && l.stop == nil {
		l.fill()
	}
	return l.ready
}

// fill adds the whole lines that the next read brings to ready.
func (l *Lines) fill() {
	old := len(l.partial)
	err := l.readArrived()

	firstLine, end := len(l.partial), 0
	if i := bytes.IndexByte(l.partial[old:], '\n'); i >= 0 {
		firstLine = old + i
		end = bytes.LastIndexByte(l.partial, '\n') + 1
	}
	switch {
	case l.heldSize+firstLine > MaxLine:
		l.stop = func() {
			l.err = fmt.Errorf("%s:%d: the line is longer than %d MiB; break it into shorter lines", l.name, l.number+1, MaxLine>>20)
		}
	case err == io.EOF:
		l.stop = func() {}
		l.accept(l.take(len(l.partial)))
	case err != nil:
		l.stop = func() { l.err = fmt.Errorf("reading %s: %w", l.name, err) }
		if end > 0 {
			l.accept(l.take(end))
		}
	case end > 0:
		l.accept(l.take(end))
	case len(l.partial) >= chunkSize:
		// Growing one buffer would leave several times a long line as garbage.
		l.held = append(l.held, string(l.partial))
		l.heldSize += len(l.partial)
		l.partial = l.partial[:0]
	}
}

// readArrived reads into partial once, and then for as long as that cannot block.
func (l *Lines) readArrived() error {
	const wholeCharacter = 8 // bytes enough for a decoder to give something
	old := len(l.partial)
	for {
		l.partial = slices.Grow(l.partial, chunkSize)
		n, err := l.decoded.Read(l.partial[len(l.partial):cap(l.partial)])
		l.partial = l.partial[:len(l.partial)+n]
		if err != nil || l.raw.Buffered() < wholeCharacter || len(l.partial)-old >= chunkSize {
			return err
		}
	}
}

// take removes and returns what is held, and partial up to end.
func (l *Lines) take(end int) string {
	chunk := strings.Join(append(l.held, string(l.partial[:end])), "")
	l.held, l.heldSize = nil, 0
	l.partial = l.partial[:copy(l.partial, l.partial[end:])]
	return chunk
}

// accept makes the lines of chunk ready, up to the first invalid one.
func (l *Lines) accept(chunk string) {
	if !l.decoder.valid(chunk) {
		valid := l.decoder.validLines(chunk)
		bad := chunk[len(valid):]
		chunk = valid
		l.stop = func() { l.err = l.decoder.fault(l.name, l.number+1, bad) }
	}
	// Files that are joined bring their byte order marks along.
	if strings.Contains(chunk, "\ufeff") { // far quicker than stopping at each line
		chunk = strings.ReplaceAll(strings.TrimPrefix(chunk, "\ufeff"), "\n\ufeff", "\n")
	}
	l.ready += chunk
}

// ReadAll returns all of r as valid UTF-8 in which every line ends with LF. The
// arguments are those of NewLines.
func ReadAll(r io.Reader, name, encoding string) (string, error) {
	lines, err := NewLines(r, name, encoding)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for lines.Scan() {
		all.WriteString(lines.Text())
		all.WriteByte('\n')
	}
	if err := lines.Err(); err != nil {
		return "", err
	}
	return all.String(), nil
}

// ReadExact is ReadAll for a text that offsets point into: line endings stay as they are.
func ReadExact(r io.Reader, name, encoding string) (string, error) {
	d, err := newDecoder(encoding)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	if _, err := io.Copy(&all, d.reader(r)); err != nil {
		return "", fmt.Errorf("reading %s: %w", name, err)
	}
	text := all.String()
	if valid := d.validLines(text); len(valid) < len(text) {
		return "", d.fault(name, 1+strings.Count(valid, "\n"), text[len(valid):])
	}
	return text, nil
}
