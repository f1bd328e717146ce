// Package layer holds what is known of a text's tokens as numbers, so that stages can
// pass it on without making strings.
package layer

import "unsafe"

// A Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// In returns the span's text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Moved returns the span so many bytes further on.
func (s Span) Moved(by int) Span { return Span{s.Start + by, s.End + by} }

// A Column gives each token of a sentence a value: its text, say, or its tag.
type Column struct {
	// The values are these spans of the text.
	Text   string
	Values []Span
	// Numbers, unless nil, has the place in Values of each token's value.
	// Otherwise each token has a value of its own.
	Numbers []int
	// IsConstant says that the text and the values, of which there are some, never change.
	IsConstant bool
}

// Len returns the number of tokens.
func (c *Column) Len() int {
	if c.Numbers != nil {
		return len(c.Numbers)
	}
	return len(c.Values)
}

// At returns the value of token t.
func (c *Column) At(t int) string {
	if c.Numbers != nil {
		t = c.Numbers[t]
	}
	return c.Values[t].In(c.Text)
}

// Strings returns the value of each token.
func (c *Column) Strings() []string {
	values := make([]string, c.Len())
	for t := range values {
		values[t] = c.At(t)
	}
	return values
}

// Constant returns a column of values that serve every sentence, such as a stage's labels.
func Constant(values ...string) Column {
	column := new(Builder).Column(values)
	column.IsConstant = true
	return column
}

// A Builder makes columns of strings, and reuses its memory.
type Builder struct {
	text    []byte
	spans   []Span
	numbers []int
}

// Reset frees the columns made so far, and the strings taken from them, to be overwritten.
func (b *Builder) Reset() {
	b.text = b.text[:0]
	b.spans = b.spans[:0]
	b.numbers = b.numbers[:0]
}

// Column returns a column with a token for each value.
func (b *Builder) Column(values []string) Column {
	first := len(b.spans)
	for _, value := range values {
		b.spans = append(b.spans, Span{len(b.text), len(b.text) + len(value)})
		b.text = append(b.text, value...)
	}
	return Column{Text: b.textSoFar(), Values: b.spans[first:]}
}

// Join returns a column with the tokens of some others, which are of one kind and have
// their values in the order of their texts.
func (b *Builder) Join(columns []*Column) Column {
	firstSpan, firstNumber := len(b.spans), len(b.numbers)
	joined := *columns[0]
	for _, c := range columns {
		before := len(b.spans) - firstSpan
		b.numbers = append(b.numbers, c.Numbers...)
		if c.IsConstant || len(c.Values) == 0 {
			continue
		}
		for t := len(b.numbers) - len(c.Numbers); t < len(b.numbers); t++ {
			b.numbers[t] += before
		}
		start := c.Values[0].Start
		by := len(b.text) - start
		b.text = append(b.text, c.Text[start:c.Values[len(c.Values)-1].End]...)
		b.spans = append(b.spans, c.Values...)
		for i, added := 0, b.spans[firstSpan+before:]; i < len(added); i++ {
			added[i] = added[i].Moved(by)
		}
	}
	if !joined.IsConstant {
		joined.Text, joined.Values = b.textSoFar(), b.spans[firstSpan:]
	}
	if joined.Numbers != nil {
		joined.Numbers = b.numbers[firstNumber:]
	}
	return joined
}

func (b *Builder) textSoFar() string { return unsafe.String(unsafe.SliceData(b.text), len(b.text)) }
