package keywords

import (
	"bufio"
	"compress/gzip"
	"context"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/seqtag/seqtag/internal/textio"
)

// An IDF gives the inverse document frequency of words: the logarithm of the number of
// documents over that of those with the word. A word that it lacks is as rare as its rarest.
type IDF map[string]float64

// maxIDF is more than any collection gives, so a larger number is a count.
const maxIDF = 50

func isIDF(x float64) bool { return x >= 0 && x <= maxIDF }

// ReadIDF reads a word and its IDF from each line, as in jieba's idf.txt. The name stands
// for r in errors, and an empty encoding is UTF-8.
func ReadIDF(r io.Reader, name, encoding string) (IDF, error) {
	lines, err := textio.NewLines(r, name, encoding)
	if err != nil {
		return nil, err
	}
	table := IDF{}
	for lines.Scan() {
		line := strings.TrimSpace(textio.WithoutQuotes(lines.Text()))
		if line == "" {
			continue
		}
		word := strings.TrimRightFunc(line, func(r rune) bool { return !unicode.IsSpace(r) })
		idf, err := strconv.ParseFloat(line[len(word):], 64)
		switch {
		case strings.Contains(line, "\r"):
			return nil, lines.Errorf("the lines end in CR alone; save the file with LF or CRLF")
		case word == "" || err != nil:
			return nil, lines.Errorf("a line needs a word, a space and the word's IDF, as in 云盘 9.5")
		case !isIDF(idf):
			return nil, lines.Errorf("%v is no IDF, which is log(documents / documents with the word), from 0 to %d", idf, maxIDF)
		}
		table[strings.TrimSpace(word)] = idf
	}
	if lines.Err() == nil && len(table) == 0 {
		return nil, fmt.Errorf("%s: there is no word in it", name)
	}
	return table, lines.Err()
}

// Write writes what ReadIDF reads, in the order of the words.
func (t IDF) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, word := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(out, "%s %.5g\n", word, t[word])
	}
	return out.Flush()
}

// A Counter makes an IDF from one's own documents. It serves one goroutine.
type Counter struct {
	extractor *Extractor
	reader    reader
	documents int
	words     map[string]*frequency
}

type frequency struct{ documents, latest int }

// NewCounter returns a counter that finds words as e does.
func (e *Extractor) NewCounter() *Counter {
	return &Counter{extractor: e, words: map[string]*frequency{}}
}

// Add counts a document, unless it is blank. It fails once ctx ends.
func (c *Counter) Add(ctx context.Context, document string) error {
	if strings.TrimSpace(document) == "" {
		return nil
	}
	c.documents++
	return c.reader.read(ctx, c.extractor, document, func(words []word) {
		for _, w := range words {
			if isLexical(w.key) {
				c.count(w.key)
			}
		}
	})
}

func (c *Counter) count(word string) {
	f := c.words[word]
	if f == nil {
		f = new(frequency)
		c.words[strings.Clone(word)] = f
	}
	if f.latest != c.documents {
		f.latest = c.documents
		f.documents++
	}
}

// IDF returns the table of the words that are in at least so many documents.
func (c *Counter) IDF(least int) IDF {
	table := IDF{}
	for word, f := range c.words {
		if f.documents >= least {
			table[word] = math.Log(float64(c.documents+1) / float64(f.documents))
		}
	}
	return table
}

// rarities are an IDF of folded words, on a scale from 0 to 1.
type rarities struct {
	table  IDF
	rarest float64
}

func newRarities(table IDF) rarities {
	r := rarities{table: table}
	for _, idf := range table {
		r.rarest = max(r.rarest, idf)
	}
	return r
}

// of falls back on the form, since a table from elsewhere has no lemmas.
func (r rarities) of(lemma, form string) float64 {
	idf, found := r.table[lemma]
	if !found && form != lemma {
		idf, found = r.table[form]
	}
	if found && idf < r.rarest {
		return idf / r.rarest
	}
	return 1
}

// builtIn has the words of both languages, folded. tools/buildmodels writes it.
//
//go:embed idf.txt.gz
var builtIn string

var builtInRarities = sync.OnceValues(func() (rarities, error) {
	unzipped, err := gzip.NewReader(strings.NewReader(builtIn))
	if err != nil {
		return rarities{}, err
	}
	table, err := ReadIDF(unzipped, "the built-in IDF", "")
	return newRarities(table), err
})
