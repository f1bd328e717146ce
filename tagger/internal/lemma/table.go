package lemma

import (
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// A topic is a kind of thing that a table knows. Model files depend on these values.
// Each says what is looked up, and then the fields of each record that is found.
type topic uint64

const (
	ofForm     topic = iota // a form: a tag, a casing, and a tail's cut and add; the commonest first
	ofLemma                 // a lemma: a tag, and the grade of how many forms it has
	ofCut                   // a tail's cut: an add, and the grade of how many forms take it
	ofCutStart              // its first one or two characters: an add
	ofTag                   // a tag: a casing, besides asWritten and lowered
	ofHeads                 // "": a head's cut and add
)

// width returns the number of fields in a record.
func (t topic) width() int { return [...]int{4, 2, 2, 1, 1, 2}[t] }

func (t topic) key(subject uint64) uint64 { return keys.Extend(subject, 256+uint64(t)) }

// Fields end with the first of these, and a subject's records with the second.
const (
	endOfField   = "\x01"
	endOfRecords = "\x00"
)

// records are some fields, end to end.
type records string

// next takes the first field.
func (r *records) next() string {
	for i := range len(*r) {
		if (*r)[i] == endOfField[0] {
			field := (*r)[:i]
			*r = (*r)[i+1:]
			return string(field)
		}
	}
	*r = ""
	return ""
}

// A table is what one corpus shows. It is used as a file holds it, and any bytes are safe.
type table struct {
	index keys.Index // to a place in text, from 1
	text  string
}

// tables have a table for each corpus that a stage has learnt, the latest first.
type tables []table

func (ts tables) find(t topic, subject uint64) records {
	for i := range ts {
		if at := ts[i].index.Get(t.key(subject)); at > 0 {
			found, _, _ := strings.Cut(ts[i].text[at-1:], endOfRecords)
			return records(found)
		}
	}
	return ""
}

func (ts tables) store(w *wire.Writer) {
	w.Int(len(ts))
	for i := range ts {
		wire.Put(w, []byte(ts[i].text))
		ts[i].index.Store(w)
	}
}

func loadTables(r *wire.Reader) tables {
	ts := make(tables, r.Count(8))
	for i := range ts {
		text := wire.View[byte](r)
		ts[i] = table{keys.LoadIndex(r, len(text)), unsafe.String(unsafe.SliceData(text), len(text))}
	}
	return ts
}

// A grade is a count on a scale of logarithms: 1, 2, 3 for three or four, and so on. It is 0 for none.
type grade byte

func gradeOf(count int) grade { return grade(min(bits.Len(uint(count-1))+1, 7)) }

func (g grade) field() string { return strconv.Itoa(int(g)) }

func (r *records) nextGrade() grade {
	if field := r.next(); field != "" {
		return grade(field[0] - '0')
	}
	return 0
}
