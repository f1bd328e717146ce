// Package memo remembers what a slow function of a word gave.
package memo

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// Of returns a function equal to f, which remembers up to size answers. Goroutines may share it without locks.
func Of(size int, f func(word string) string) func(word string) string {
	const longest = 64 // so that the memory is bounded in bytes
	type answer struct{ word, result string }
	slots, seed := make([]atomic.Pointer[answer], size), maphash.MakeSeed()
	return func(word string) string {
		if len(word) > longest {
			return f(word)
		}
		slot := &slots[maphash.String(seed, word)%uint64(size)]
		known := slot.Load()
		if known == nil || known.word != word {
			word = strings.Clone(word)
			known = &answer{word, f(word)}
			slot.Store(known)
		}
		return known.result
	}
}
