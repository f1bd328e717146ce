// Package features reads word clusters, which the cluster macro of templates consults.
package features

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// Clusters give words a class, for the cluster macro, so that a model can treat a
// word that its corpus lacks like the others of its class. They are immutable
// and safe to share.
type Clusters wordlist.Clusters

// ReadClusters reads a Brown paths file, whose lines hold a path of bits, a word
// and perhaps a count, or else lines of a word and its class. Errors begin with
// name. An empty encoding means UTF-8.
func ReadClusters(r io.Reader, name, encoding string) (*Clusters, error) {
	text, err := textio.ReadAll(r, name, encoding)
	if err != nil {
		return nil, err
	}
	paths := startsWithPaths(text)
	var b wordlist.MapBuilder
	var seen keys.Table
	number := 0
	for line := range strings.Lines(text) {
		number++
		fields := clusterFields(line)
		if len(fields) == 0 {
			continue
		}
		if strings.Contains(strings.TrimSpace(line), "\r") {
			return nil, fmt.Errorf("%s:%d: the line holds a carriage return; save the file with LF or CRLF line endings", name, number)
		}
		word, class, ok := parseCluster(fields, paths)
		if !ok {
			return nil, fmt.Errorf("%s:%d: %.60q does not fit: every line must hold a path of bits, a word and a count, "+
				"or every line a word and its class", name, number, strings.TrimSpace(line))
		}
		key := keys.Of(word).Key
		seen.Intern(key, 0)
		b.Add(key, strings.Clone(class))
	}
	if seen.Len() == 0 {
		return nil, fmt.Errorf("%s: there is no word in it", name)
	}
	classes := b.Build()
	if len(classes.Values) > seen.Len() {
		return nil, fmt.Errorf("%s: there are more classes than words; put each word before its class", name)
	}
	return (*Clusters)(wordlist.NewClusters(classes, seen.Len())), nil
}

// clusterFields splits at tabs if there are any, since a word may hold a space.
func clusterFields(line string) []string {
	line = strings.Trim(line, " \t\r\n")
	if !strings.Contains(line, "\t") {
		return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' })
	}
	fields := strings.Split(textio.WithoutQuotes(line), "\t")
	for i := range fields {
		fields[i] = strings.Trim(fields[i], " ")
	}
	return fields
}

// startsWithPaths looks at several lines, since "0" and "10" are words too.
func startsWithPaths(text string) bool {
	const enough = 20
	seen := 0
	for line := range strings.Lines(text) {
		fields := clusterFields(line)
		if len(fields) == 0 {
			continue
		}
		if !isPath(fields[0]) {
			return false
		}
		seen++
		if seen == enough || len(fields) == 3 {
			break
		}
	}
	return true
}

func isPath(field string) bool { return strings.Trim(field, "01") == "" }

func isCount(field string) bool { return unicode.IsDigit(rune(field[0])) }

func parseCluster(fields []string, paths bool) (word, class string, ok bool) {
	switch {
	case len(fields) < 2 || len(fields) > 3 || slices.Contains(fields, ""):
		return "", "", false
	case paths:
		return fields[1], fields[0], isPath(fields[0]) && (len(fields) == 2 || isCount(fields[2]))
	}
	return fields[0], fields[1], len(fields) == 2
}

// Len returns the number of words. Nil Clusters have none.
func (c *Clusters) Len() int {
	if c == nil {
		return 0
	}
	return (*wordlist.Clusters)(c).Len()
}

// Equal reports whether two sets of clusters were read from the same lines.
func (c *Clusters) Equal(other *Clusters) bool {
	return (*wordlist.Clusters)(c).Classes().Equal((*wordlist.Clusters)(other).Classes())
}
