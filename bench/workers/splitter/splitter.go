// Package splitter is the timing loop that every Chinese segmenter's worker shares:
//
//	WORKER MODE TEXT PASSES WORDS
//
// It writes the words of each line of TEXT to WORDS, and prints the cost of so
// many passes over the text. With 0 passes it prints nothing.
package splitter

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Mode returns the way of splitting that was asked for.
func Mode() string {
	if len(os.Args) != 5 {
		log.Fatalf("usage: %s MODE TEXT PASSES WORDS", os.Args[0])
	}
	return os.Args[1]
}

// Run times split, which gives tokens in the library's own form. Turning them
// into words is not timed.
func Run[Token any](split func(line string) []Token, word func(line string, token Token) string) {
	text, err := os.ReadFile(os.Args[2])
	Check(err)
	passes, err := strconv.Atoi(os.Args[3])
	Check(err)
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })

	var words []byte
	for _, line := range lines {
		for _, token := range split(line) {
			words = append(append(words, word(line, token)...), ' ')
		}
		words = append(words, '\n')
	}
	Check(os.WriteFile(os.Args[4], words, 0o644))
	if passes == 0 {
		return
	}

	runtime.GC() // so that the garbage of loading is not counted
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tokens, start := 0, time.Now()
	for range passes {
		for _, line := range lines {
			tokens += len(split(line))
		}
	}
	seconds := time.Since(start).Seconds()
	runtime.ReadMemStats(&after)
	Check(json.NewEncoder(os.Stdout).Encode(map[string]float64{
		"seconds": seconds, "allocationsPerToken": float64(after.Mallocs-before.Mallocs) / float64(tokens),
	}))
}

// Itself is the word of a token that is a string already.
func Itself(_, token string) string { return token }

// Check ends the worker on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
