package memo

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAnswersAreTheFunctionsAndMostlyRemembered(t *testing.T) {
	calls := 0
	upper := Of(64, func(word string) string {
		calls++
		return strings.ToUpper(word)
	})
	r := rand.New(rand.NewPCG(1, 2))
	const rounds = 1000
	for range rounds {
		word := strings.Repeat("a", r.IntN(70)) // more words than slots, and some too long
		for range 2 {
			if got := upper(word); got != strings.ToUpper(word) {
				t.Fatalf("%q gives %q", word, got)
			}
		}
	}
	if calls > rounds {
		t.Errorf("%d calls for %d pairs", calls, rounds)
	}
}
