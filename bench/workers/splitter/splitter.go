// Package splitter is the timing loop that the workers on raw text share:
//
//	WORKER [FLAG...] MODE TEXT WORDS [TIMED]
//
// It writes the tokens of each line of TEXT to WORDS, and prints the cost of one pass
// over the text TIMED, on GOMAXPROCS goroutines. A repeated text would flatter any cache.
package splitter

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Mode parses the command line, and returns the way of splitting that was asked for.
func Mode() string {
	flag.Parse()
	if flag.NArg() < 3 {
		log.Fatalf("usage: %s [FLAG...] MODE TEXT WORDS [TIMED]", os.Args[0])
	}
	return flag.Arg(0)
}

// Run times split, which gives tokens in the library's own form and may append them
// to the empty buffer. Turning them into words is not timed. Call Mode first.
func Run[Token any](split func(buffer []Token, line string) ([]Token, error), word func(Token) string) {
	var words []byte
	for _, line := range readLines(flag.Arg(1)) {
		tokens, err := split(nil, line)
		Check(err)
		for _, token := range tokens {
			words = append(append(words, word(token)...), ' ')
		}
		words = append(words, '\n')
	}
	Check(os.WriteFile(flag.Arg(2), words, 0o644))
	if flag.NArg() == 3 {
		return
	}
	lines := readLines(flag.Arg(3))

	runtime.GC() // so that the garbage of loading is not counted
	start := time.Now()
	var group sync.WaitGroup
	goroutines := runtime.GOMAXPROCS(0)
	for first := range goroutines {
		group.Go(func() {
			var tokens []Token
			var err error
			for i := first; i < len(lines); i += goroutines {
				tokens, err = split(tokens[:0], lines[i])
				Check(err)
			}
		})
	}
	group.Wait()
	seconds := time.Since(start).Seconds()

	// What a sync.Pool holds outlives one collection, so it is counted.
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	runtime.KeepAlive(split)
	Check(json.NewEncoder(os.Stdout).Encode(map[string]any{"seconds": seconds, "heapKB": memory.HeapAlloc / 1024}))
}

func readLines(path string) []string {
	text, err := os.ReadFile(path)
	Check(err)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

// Check ends the worker on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
