package lemma

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
)

// features are hashes, whose low bits choose weights. What goes into them is part of the model file's format.
type features []uint32

// add appends the feature of a kind that joins two values.
func (f *features) add(kind, a, b uint64) {
	const odd = 0x9e3779b97f4a7c15
	*f = append(*f, uint32(keys.Mix((a*odd+b)*odd+kind)))
}

func join(a, b uint64) uint64 { return keys.Mix(a) + b }

// wordKeys are what the features of all of a word's candidates share.
type wordKeys struct {
	*word
	formKey, tagKey, shape uint64
	detailKeys             []uint64
}

func (c *wordKeys) read(w *word) {
	c.word, c.formKey, c.tagKey, c.shape = w, keys.KeyOf(w.form), keys.KeyOf(w.tag), shapeOf(w.form)
	c.detailKeys = c.detailKeys[:0]
	for _, detail := range w.details {
		c.detailKeys = append(c.detailKeys, keys.KeyOf(detail))
	}
}

// shapeOf has a bit for each of a first capital, a later one, a small letter, a digit and anything else.
func shapeOf(form string) (shape uint64) {
	for i, r := range form {
		switch {
		case unicode.IsLower(r):
			shape |= 1
		case unicode.IsUpper(r):
			shape |= 2 << min(i, 1)
		case unicode.IsDigit(r):
			shape |= 8
		default:
			shape |= 16
		}
	}
	return shape
}

// describe appends the features of a word's candidate, which is at a place in their list.
func (p *proposer) describe(f *features, w *wordKeys, c *candidate, place int) {
	if c.recall == exactly {
		describeRemembered(f, w, c, place)
	} else {
		p.describeGuess(f, w, c)
	}
}

func describeRemembered(f *features, w *wordKeys, c *candidate, place int) {
	pair := join(w.formKey, c.key)
	edit := join(join(keys.KeyOf(c.tail.cut), keys.KeyOf(c.tail.add)), uint64(c.casing))
	f.add(1, uint64(min(place, 2)), 0)
	f.add(2, pair, w.tagKey)
	if w.isFirst {
		f.add(3, uint64(c.casing), w.tagKey)
	}
	for _, detail := range w.detailKeys {
		f.add(4, pair, detail)
		f.add(5, edit, detail)
	}
	for i, neighbour := range w.neighbours {
		f.add(6, pair+uint64(i), keys.KeyOf(neighbour))
	}
}

func (p *proposer) describeGuess(f *features, w *wordKeys, c *candidate) {
	tag, add := w.tagKey, keys.KeyOf(c.tail.add)
	tail := join(keys.KeyOf(c.tail.cut), add)
	cutLength := uint64(utf8.RuneCountInString(c.tail.cut))
	length := uint64(min(utf8.RuneCountInString(c.stem)+utf8.RuneCountInString(c.tail.add), 9))
	withTag, withAny := p.lemmaGrades(c.key, w.tag)
	known := uint64(min(withTag, 2)*3 + min(withAny, 2))
	const unchanged = 9 // above every grade
	rule := uint64(unchanged)
	if c.tail != (swap{}) {
		rule = uint64(p.tailGrade(c.tail.cut, c.tail.add))
	}

	f.add(10, uint64(withTag), uint64(withAny))
	f.add(11, join(known, rule), 0)
	f.add(12, join(known, min(rule, 1)+rule/unchanged), tag)
	f.add(13, known, length)
	f.add(14, join(known, min(cutLength, 9)), min(rule, 2))
	f.add(15, length, tag)
	f.add(16, join(uint64(c.recall), rule/unchanged), tag)
	f.add(17, uint64(c.recall), known)
	f.add(18, c.key, 0)

	casing := join(uint64(c.casing), w.shape)
	f.add(20, casing, tag)
	f.add(21, casing, known)
	f.add(22, join(w.shape, rule/unchanged), tag)
	f.add(23, tail, 0)
	f.add(24, tail, tag)
	for _, detail := range w.detailKeys {
		f.add(25, tail, detail)
		f.add(26, cutLength, detail)
		f.add(27, join(keys.KeyOf(start(c.tail.cut, 1)), add), detail)
	}
	if c.head != (swap{}) {
		head := join(keys.KeyOf(c.head.cut), keys.KeyOf(c.head.add))
		f.add(30, head, tag)
		f.add(31, head, tail)
		f.add(32, known, 0)
		for _, detail := range w.detailKeys {
			f.add(33, head, detail)
		}
	}

	// What lies on either side of the cut shows whether it is a joint.
	var after [3]uint64
	for n := range after {
		after[n] = join(keys.KeyOf(start(c.tail.cut, n+1)), add)
		f.add(40+uint64(n), after[n], tag)
	}
	before, end := uint64(0), len(c.stem)
	for n := range uint64(4) {
		r, size := utf8.DecodeLastRuneInString(c.stem[:end])
		before, end = keys.Extend(before, uint64(r)), end-size
		f.add(50+n, join(before, add), tag)
		if n < 3 {
			f.add(60+n, before, tail)
		}
		if n < 2 {
			f.add(70+n, before, after[1])
		}
	}
	if strings.ContainsAny(c.stem, "'’") {
		f.add(80, 0, tag)
	}
}

// lemmaGrades returns how well a lemma is known with a tag, and with any.
func (p *proposer) lemmaGrades(key uint64, tag string) (withTag, withAny grade) {
	for found := p.tables.find(ofLemma, key); found != ""; {
		other, g := found.next(), found.nextGrade()
		withAny = max(withAny, g)
		if other == tag {
			withTag = g
		}
	}
	return withTag, withAny
}

func (p *proposer) tailGrade(cut, add string) grade {
	for found := p.addsAfter(cut); found != ""; {
		if other, g := found.next(), found.nextGrade(); other == add {
			return g
		}
	}
	return 0
}
