// Package splitter is the timing loop that the workers on raw text share:
//
//	WORKER [FLAG...] MODE TEXT WORDS [TIMED]
//
// It writes the tokens of each line of TEXT to WORDS, and prints the cost of one pass
// over the text TIMED, on GOMAXPROCS goroutines. A repeated text would flatter any cache.
package splitter

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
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
	debug.FreeOSMemory() // so that the garbage of loading is neither counted nor reused
	lines := readLines(flag.Arg(3))
	runtime.GC()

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
	fmt.Printf(`{"seconds": %f}`, time.Since(start).Seconds())
}

// readLines leaves no garbage, whose reuse would hide from the peak what the pass allocates.
func readLines(path string) []string {
	data, err := os.ReadFile(path)
	Check(err)
	text := unsafe.String(unsafe.SliceData(data), len(data))
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	return slices.AppendSeq(lines, strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }))
}

// Check ends the worker on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
