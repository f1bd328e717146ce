package lemma

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// longestForm is the most bytes of a form that is edited. A longer one is its own lemma.
const longestForm = 128

// A word is a form in its place.
type word struct {
	form, tag string // the tag is that of the first stage read, or ""
	isFirst   bool   // in its sentence
	// details are the labels of the further stages that are read, and neighbours the
	// forms on either side and the last label of the next.
	details    []string
	neighbours [3]string
}

// A candidate is a lemma that a word may have.
type candidate struct {
	edit
	stem   string // what the edit leaves before the tail's add
	key    uint64 // of the lemma
	recall recall
}

func (c *candidate) lemma() string { return c.stem + c.tail.add }

// A recall says how the tables remember a candidate.
type recall byte

const (
	byRule recall = iota
	ofOtherTag
	ofOtherCase
	ofOtherTagAndCase
	exactly
)

// A proposer lists the candidates of words. It serves one goroutine.
type proposer struct {
	*model
	candidates []candidate
	bases      []candidate // the form under each casing and head, as stems
	appended   records     // see addsAfter
}

// ruleGrade is that of fewestForRule.
const ruleGrade = 3

// commonGradeFor returns the grade of an edit that one in 1,500 of a stage's words takes.
func commonGradeFor(d *stage.Definition) grade {
	return gradeOf(max(d.Vocabulary.Len()/1500, fewestForRule))
}

func (m *model) newProposer() *proposer {
	p := &proposer{model: m}
	var rules strings.Builder
	for found := m.tables.find(ofCut, 0); found != ""; {
		if rest := found; found.next() != "" && found.nextGrade() >= ruleGrade {
			rules.WriteString(string(rest[:len(rest)-len(found)]))
		}
	}
	p.appended = records(rules.String())
	return p
}

// addsAfter returns the records of a cut. Of the empty one, which fits every word, it returns
// only the rules: the rest are hundreds of abbreviations spelt out, and slips.
func (p *proposer) addsAfter(cut string) records {
	if cut == "" {
		return p.appended
	}
	return p.tables.find(ofCut, keys.KeyOf(cut))
}

// remember lists the lemmas that the form has had with its tag, and reports whether there are any.
func (p *proposer) remember(form, tag string) bool {
	p.candidates = p.candidates[:0]
	p.addRemembered(form, func(other string) recall {
		if other == tag {
			return exactly
		}
		return byRule
	})
	return len(p.candidates) > 0
}

// addRemembered adds the lemmas of a form, except those whose tag gets the answer byRule.
func (p *proposer) addRemembered(form string, recallOf func(tag string) recall) {
	for found := p.tables.find(ofForm, keys.KeyOf(form)); found != ""; {
		how, cased := recallOf(found.next()), found.next()
		tail := swap{found.next(), found.next()}
		if how == byRule || cased == "" {
			continue
		}
		stem, fits := strings.CutSuffix(p.recase(casing(cased[0]), form), tail.cut)
		if fits {
			p.add(candidate{edit{casing: casing(cased[0]), tail: tail}, stem, lemmaKey(keys.KeyOf(stem), tail.add), how})
		}
	}
}

func lemmaKey(stem uint64, add string) uint64 {
	for i := range len(add) {
		stem = keys.Extend(stem, uint64(add[i]))
	}
	return stem
}

// add keeps the first way to each lemma.
func (p *proposer) add(c candidate) {
	for i := range p.candidates {
		if p.candidates[i].key == c.key {
			return
		}
	}
	if c.stem != "" || c.tail.add != "" {
		p.candidates = append(p.candidates, c)
	}
}

// guess lists the lemmas that an unseen pair of form and tag may have: those that the form has
// had otherwise, the form itself, and what the edits that fit it make of it.
func (p *proposer) guess(form, tag string) {
	p.candidates = p.candidates[:0]
	if len(form) > longestForm || form == "" || !utf8.ValidString(form) {
		p.candidates = append(p.candidates, candidate{stem: form})
		return
	}
	p.findBases(form, tag)
	for _, base := range p.bases {
		if base.head != (swap{}) {
			continue
		}
		first := len(p.candidates)
		sameTag, otherTag := ofOtherCase, ofOtherTagAndCase
		if base.casing == asWritten {
			otherTag = ofOtherTag
		}
		for _, wantsSame := range []bool{true, false} {
			p.addRemembered(base.stem, func(other string) recall {
				switch {
				case (other == tag) != wantsSame:
					return byRule
				case wantsSame:
					return sameTag
				}
				return otherTag
			})
		}
		for i := first; i < len(p.candidates); i++ {
			if c := &p.candidates[i]; c.casing == asWritten {
				c.casing = base.casing
			}
		}
	}
	for _, base := range p.bases {
		p.addTails(base)
	}
}

func (p *proposer) findBases(form, tag string) {
	p.bases = append(p.bases[:0], candidate{edit: edit{casing: asWritten}, stem: form})
	addCased := func(c casing) {
		cased := p.recase(c, form)
		if !slices.ContainsFunc(p.bases, func(base candidate) bool { return base.stem == cased }) {
			p.bases = append(p.bases, candidate{edit: edit{casing: c}, stem: cased})
		}
	}
	addCased(lowered)
	for found := p.tables.find(ofTag, keys.KeyOf(tag)); found != ""; {
		if cased := found.next(); cased != "" {
			addCased(casing(cased[0]))
		}
	}
	for _, base := range p.bases {
		for found := p.tables.find(ofHeads, 0); found != ""; {
			head := swap{found.next(), found.next()}
			if rest, fits := strings.CutPrefix(base.stem, head.cut); fits && rest != "" && len(p.bases) < mostHeads {
				p.bases = append(p.bases, candidate{edit: edit{casing: base.casing, head: head}, stem: head.add + rest})
			}
		}
	}
}

// addTails tries each cut of a base. An edit must lead to a known lemma unless several
// forms have shown it, or many if its cut is so short that it fits by chance.
func (p *proposer) addTails(base candidate) {
	whole := base.stem
	base.key = keys.KeyOf(whole)
	p.add(base)
	var stemKey uint64
	for i := 0; i <= len(whole); i++ {
		if i > 0 {
			stemKey = keys.Extend(stemKey, uint64(whole[i-1]))
		}
		if i < len(whole) && !utf8.RuneStart(whole[i]) {
			continue
		}
		cut := whole[i:]
		try := func(add string, isRule bool) {
			key := lemmaKey(stemKey, add)
			if isRule && i > 0 || p.tables.find(ofLemma, key) != "" {
				p.add(candidate{edit: edit{base.casing, base.head, swap{cut, add}}, stem: whole[:i], key: key})
			}
		}
		for found := p.addsAfter(cut); found != ""; {
			add, g := found.next(), found.nextGrade()
			try(add, g >= p.commonGrade || g >= ruleGrade && utf8.RuneCountInString(cut) > 1)
		}
		if i == 0 || cut == "" {
			continue
		}
		for found := p.tables.find(ofCutStart, keys.KeyOf(start(cut, 1))); found != ""; {
			add := found.next()
			try(add, add == "" && p.tables.find(ofCutStart, keys.KeyOf(start(cut, 2))) != "")
		}
	}
}
