package lemma

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A reading is a form with one of its tags and lemmas.
type reading struct {
	stage.LemmaEntry
	edit      edit
	count     float64
	isListed  bool // it comes from a word list, whose rare words would distort the counts
	isRegular bool // it need not be remembered, as the model finds it once its lemma is known
}

// What fewer forms show is taken for an exception, not a rule.
const (
	fewestForRule = 3
	mostHeads     = 48
)

// A tableBuilder collects the records of each subject.
type tableBuilder struct {
	older tables
	found map[subject][][]string
}

type subject struct {
	topic topic
	text  string
}

// newTables puts a table of some readings, which are in order of frequency, before older ones.
func newTables(a alphabet, readings []reading, older tables) tables {
	b := tableBuilder{older, map[subject][][]string{}}
	type tagged struct{ text, tag string }
	lemmas, casings, tags := map[tagged]int{}, map[tagged]int{}, map[string]int{}
	tails, starts, heads := map[swap]int{}, map[swap]int{}, map[swap]int{}
	for _, r := range readings {
		if !r.isRegular {
			tail := tailOf(a.recase(r.edit.casing, r.Form), r.Lemma)
			b.add(ofForm, r.Form, r.Tag, string(r.edit.casing), tail.cut, tail.add)
		}
		if r.isListed {
			lemmas[tagged{r.Lemma, r.Tag}] += 0 // known, though no form of the corpus has it
			continue
		}
		lemmas[tagged{r.Lemma, r.Tag}]++
		casings[tagged{string(r.edit.casing), r.Tag}]++
		tags[r.Tag]++
		heads[r.edit.head]++
		if tail := r.edit.tail; tail != (swap{}) {
			tails[tail]++
			starts[swap{start(tail.cut, 1), tail.add}]++
			if two := start(tail.cut, 2); two != start(tail.cut, 1) && tail.add == "" {
				starts[swap{two, ""}]++
			}
		}
	}
	for l, forms := range lemmas {
		b.add(ofLemma, l.text, l.tag, gradeOf(forms+1).field())
	}
	for c, forms := range casings {
		if is := casing(c.text[0]); is != asWritten && is != lowered && forms >= max(fewestForRule, tags[c.tag]/200) {
			b.add(ofTag, c.tag, c.text)
		}
	}
	for tail, forms := range tails {
		b.add(ofCut, tail.cut, tail.add, gradeOf(forms).field())
	}
	for tail, forms := range starts {
		if tail.cut != "" && (forms >= fewestForRule || tail.add == "") {
			b.add(ofCutStart, tail.cut, tail.add)
		}
	}
	maps.DeleteFunc(heads, func(head swap, forms int) bool { return head.cut == "" || forms < fewestForRule })
	commonest := slices.SortedFunc(maps.Keys(heads), func(a, b swap) int {
		return cmp.Or(heads[b]-heads[a], cmp.Compare(a.cut, b.cut), cmp.Compare(a.add, b.add))
	})
	for _, head := range commonest[:min(len(commonest), mostHeads)] {
		b.add(ofHeads, "", head.cut, head.add)
	}
	return append(tables{b.build()}, older...)
}

func (b *tableBuilder) add(t topic, text string, fields ...string) {
	b.found[subject{t, text}] = append(b.found[subject{t, text}], fields)
}

// build gives the same bytes in whatever order the maps were read.
func (b *tableBuilder) build() table {
	subjects := slices.SortedFunc(maps.Keys(b.found), func(a, b subject) int {
		return cmp.Or(cmp.Compare(a.topic, b.topic), cmp.Compare(a.text, b.text))
	})
	var text strings.Builder
	var subjectKeys []uint64
	var numbers []uint32
	places := map[string]uint32{}
	for _, s := range subjects {
		all := b.recordsOf(s)
		if places[all] == 0 {
			places[all] = uint32(text.Len() + 1)
			text.WriteString(all)
		}
		subjectKeys = append(subjectKeys, s.topic.key(keys.KeyOf(s.text)))
		numbers = append(numbers, places[all])
	}
	return table{keys.NewIndex(subjectKeys, numbers), text.String()}
}

// recordsOf spells a subject's new records, and then the older ones that begin with another field.
func (b *tableBuilder) recordsOf(s subject) string {
	own := b.found[s]
	if s.topic != ofForm {
		slices.SortFunc(own, slices.Compare)
	}
	fields := slices.Concat(own...)
	for older := b.older.find(s.topic, keys.KeyOf(s.text)); older != ""; {
		record := make([]string, s.topic.width())
		for i := range record {
			record[i] = older.next()
		}
		if !slices.ContainsFunc(own, func(newer []string) bool { return newer[0] == record[0] }) {
			fields = append(fields, record...)
		}
	}
	return strings.Join(fields, endOfField) + endOfField + endOfRecords
}
