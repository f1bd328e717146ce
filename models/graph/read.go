package graph

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/textio"
)

// Open reads a BIF or UAI file, and decompresses it if its name ends in .gz.
func Open(path string) (*Model, error) {
	file, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read reads a model from r, which is called name in errors. It is UAI if its first
// word is BAYES or MARKOV, and otherwise BIF.
func Read(r io.Reader, name string) (*Model, error) {
	text, err := textio.ReadAll(r, name, "")
	if err != nil {
		return nil, textio.WithEncodingFlag(err, "")
	}
	start := parser{name: name, line: 1, rest: text}
	uai := uaiParser{start}
	if kind := strings.ToUpper(uai.word()); kind == "BAYES" || kind == "MARKOV" {
		return uai.read(text, kind == "BAYES")
	}
	return readBIF(start)
}

// A parser keeps the first error of a file, so that its steps need not pass it on.
type parser struct {
	name string
	line int
	rest string
	err  error
}

func (p *parser) take(n int) string {
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	if p.rest != "" { // the end of the file is on its last line
		p.line += strings.Count(taken, "\n")
	}
	return taken
}

func (p *parser) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %w", p.name, p.line, fmt.Errorf(format, args...))
	}
}

// check notes err, if any, and reports whether all is still well.
func (p *parser) check(err error) bool {
	if err != nil {
		p.failf("%w", err)
	}
	return p.err == nil
}

// unexpected reports a word, which is empty at the end of the file.
func (p *parser) unexpected(word, wanted string) {
	if word == "" {
		p.failf("the file ends where %s should be", wanted)
	}
	p.failf("found %.40q where %s should be", word, wanted)
}

func (p *parser) parseValue(word string) float64 {
	value, err := strconv.ParseFloat(word, 64)
	if err != nil || !(value >= 0) || math.IsInf(value, 1) {
		p.unexpected(word, "a number of 0 or more")
	}
	return value
}

// finish ends the reading. What the whole model shows has no one line.
func (p *parser) finish(m *Model, isNetwork bool) (*Model, error) {
	if p.err != nil {
		return nil, p.err
	}
	m, err := m.finish(isNetwork)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.name, err)
	}
	return m, nil
}
