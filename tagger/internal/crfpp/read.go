package crfpp

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/textio"
)

// Read reads a text model in UTF-8. The name stands for r in errors. Attributes
// come in byte order, and templates are not parsed.
func Read(r io.Reader, name string) (*Model, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(len(binaryStart))
	if err != nil && err != io.EOF {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if string(head) == binaryStart {
		return nil, fmt.Errorf("%s is a binary CRF++ model; "+
			"use the text model that `crf_learn -t` writes beside it, whose name ends in .txt", name)
	}
	lines, err := textio.NewLines(buffered, name, "")
	if err != nil {
		return nil, err
	}
	p := parser{lines: lines, name: name, costFactor: 1}
	for _, read := range []func() error{p.readHeader, p.readLabels, p.readTemplates, p.readIndex, p.checkIndex, p.readWeights} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return &p.model, nil
}

type parser struct {
	lines      *textio.Lines
	name       string
	model      Model
	costFactor float64
	maxID      int64
	index      []entry
}

// An entry is a line of the index.
type entry struct {
	name       string
	start, end int64
	line       int
}

// section passes each line to take, up to a blank line. Extra blank lines
// before the section are skipped.
func (p *parser) section(title string, take func(line string) error) error {
	started := false
	for p.lines.Scan() {
		if line := strings.Trim(p.lines.Text(), " \t\r"); line != "" {
			started = true
			if err := take(line); err != nil {
				return err
			}
		} else if started {
			return nil
		}
	}
	return cmp.Or(p.lines.Err(), p.lines.Errorf("the CRF++ model is cut short in its %s", title))
}

func (p *parser) readHeader() error {
	err := p.section("header", func(line string) error {
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		n, err := strconv.ParseInt(value, 10, 32)
		valid := err == nil && n > 0
		switch key {
		case "version":
			valid = valid && n/100 == version/100
		case "cost-factor":
			p.costFactor, err = strconv.ParseFloat(value, 64)
			valid = err == nil && finite(float32(p.costFactor))
		case "maxid":
			p.maxID = n
		case "xsize":
			p.model.Columns = int(n)
		default:
			return p.lines.Errorf("%.40q is not a line of a CRF++ model's header", line)
		}
		if !valid {
			return p.lines.Errorf("a CRF++ 0.59 model cannot have the %s %.40q", key, value)
		}
		return nil
	})
	if err == nil && (p.maxID == 0 || p.model.Columns == 0) {
		return p.lines.Errorf("the header needs both maxid and xsize")
	}
	return err
}

func (p *parser) readLabels() error {
	seen := map[string]bool{}
	return p.section("labels", func(label string) error {
		if seen[label] {
			return p.lines.Errorf("the label %.40q is listed twice", label)
		}
		seen[label], p.model.Labels = true, append(p.model.Labels, label)
		return nil
	})
}

func (p *parser) readTemplates() error {
	return p.section("templates", func(template string) error {
		if width(template, 1) == 0 {
			return p.lines.Errorf("the template %.40q starts with neither U nor B", template)
		}
		p.model.Templates = append(p.model.Templates, template)
		return nil
	})
}

func (p *parser) readIndex() error {
	return p.section("attributes", func(line string) error {
		gap := max(0, strings.IndexAny(line, " \t"))
		start, err := strconv.ParseInt(line[:gap], 10, 32)
		name := strings.TrimLeft(line[gap:], " \t")
		n := width(name, len(p.model.Labels))
		if err != nil || n == 0 {
			return p.lines.Errorf("%.40q is not an index followed by an attribute that starts with U or B", line)
		}
		p.index = append(p.index, entry{name, start, start + n, p.lines.Number()})
		return nil
	})
}

// checkIndex holds that each weight belongs to exactly one attribute, which
// catches lost and repeated lines. It leaves the index sorted by name.
func (p *parser) checkIndex() error {
	slices.SortFunc(p.index, func(x, y entry) int { return cmp.Or(cmp.Compare(x.start, y.start), x.line-y.line) })
	next := int64(0)
	for _, e := range p.index {
		if e.start != next {
			return p.errorAt(e, "has index %d where %d is due; the model is damaged", e.start, next)
		}
		next = e.end
	}
	if next != p.maxID {
		return p.lines.Errorf("the attributes take %d weights and maxid says %d; the model is damaged", next, p.maxID)
	}
	slices.SortFunc(p.index, func(x, y entry) int { return cmp.Or(cmp.Compare(x.name, y.name), x.line-y.line) })
	for i, e := range p.index[1:] {
		if e.name == p.index[i].name {
			return p.errorAt(e, "is also on line %d", p.index[i].line)
		}
	}
	return nil
}

func (p *parser) errorAt(e entry, format string, args ...any) error {
	return fmt.Errorf("%s:%d: the attribute %.40q %s", p.name, e.line, e.name, fmt.Sprintf(format, args...))
}

func (p *parser) readWeights() error {
	var weights []float32 // grown as they arrive, since maxid may lie
	for p.lines.Scan() {
		line := strings.TrimSpace(p.lines.Text())
		if line == "" {
			continue
		}
		x, err := strconv.ParseFloat(line, 64)
		weight := float32(x * p.costFactor)
		if err != nil || !finite(weight) {
			return p.lines.Errorf("%.40q is not a finite weight", line)
		}
		weights = append(weights, weight)
		if int64(len(weights)) > p.maxID {
			return p.lines.Errorf("there are more weights than the %d that maxid says", p.maxID)
		}
	}
	if err := p.lines.Err(); err != nil {
		return err
	}
	if int64(len(weights)) < p.maxID {
		return p.lines.Errorf("the CRF++ model is cut short after %d of its %d weights", len(weights), p.maxID)
	}
	p.model.Attributes = make([]Attribute, len(p.index))
	for i, e := range p.index {
		p.model.Attributes[i] = Attribute{e.name, weights[e.start:e.end:e.end]}
	}
	return nil
}
