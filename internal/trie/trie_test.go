package trie

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/internal/wordlist"
)

type Entry = wordlist.Entry

func entry(word string, frequency int, tag string) Entry {
	return Entry{Word: word, Frequency: frequency, Label: tag}
}

func mustNew(t testing.TB, variants map[rune]rune, entries ...Entry) *Trie {
	t.Helper()
	l, err := New(entries, variants)
	if err != nil {
		t.Fatal(err)
	}
	var w wire.Writer
	l.Store(&w)
	return Load(w.Reader())
}

func TestLookUpsFold(t *testing.T) {
	l := mustNew(t, map[rune]rune{'書': '书', '館': '馆'},
		entry("图书", 9, "n"), entry("图書", 2, "rare"), entry("图书馆员", 1, "job"), entry("T恤", 0, ""),
		entry("图书", 1, "again"), entry(strings.Repeat("长", MaxWordLen+1), 1, ""))
	for word, want := range map[string]string{"图书": "n", "图書": "n", "图書館员": "job", "ｔ恤": "", "图": "none", "图书馆": "none", "": "none", "书": "none"} {
		got := "none"
		if tag, ok := TagOf(l.Probe(word).Get()); ok {
			got = l.Tags()[tag]
		}
		if got != want {
			t.Errorf("%q has the tag %q, want %q", word, got, want)
		}
	}
	if got := l.AppendPrefixes(nil, "图書館员们"); !slices.Equal(got, []int{6, 12}) {
		t.Errorf("prefixes %v", got)
	}
	want := []Entry{entry("T恤", 1, ""), entry("图书", 9, "n"), entry("图书馆员", 1, "job"), entry("图書", 2, "rare")}
	if got, _ := l.Entries(); !slices.Equal(got, want) || l.Len() != len(want) {
		t.Errorf("entries %v, want %v", got, want)
	}
}

func TestNewRefuses(t *testing.T) {
	var manyTags []Entry
	for i := range MaxTags + 1 {
		manyTags = append(manyTags, entry(string(rune('一'+i)), 1, string(rune('一'+i))))
	}
	for _, entries := range [][]Entry{nil, {entry("", 1, "")}, manyTags} {
		if _, err := New(entries, nil); err == nil {
			t.Errorf("%d entries: no error", len(entries))
		}
	}
}

// plainSurvey is the twin of Survey: it tries every substring against a map.
func plainSurvey(l *Trie, words map[string]Entry, total float64, text []rune) (split []Word, covers []Cover, pairs []Word) {
	n := len(text)
	wordAt := func(i, size int) (Word, bool) {
		e, ok := words[string(text[i:i+size])]
		if !ok {
			return wordOf(0, size), false
		}
		return wordOf(node(cost(e.Frequency, math.Log(total)))<<8|node(slices.Index(l.Tags(), e.Label)), size), true
	}
	best, choices := make([]int32, n+1), make([]Word, n)
	covers, pairs = make([]Cover, n), slices.Repeat([]Word{wordOf(0, 2)}, n)
	for i := n - 1; i >= 0; i-- {
		best[i], choices[i] = best[i+1]+l.unknownCost, wordOf(0, 1)
		for size := 1; i+size <= n; size++ {
			w, ok := wordAt(i, size)
			if !ok {
				continue
			}
			if c := best[i+size] + costOf(node(w)); c <= best[i] {
				best[i], choices[i] = c, w
			}
			if size == 2 {
				pairs[i] = w
			}
			if size > 1 {
				covers[i].Start, covers[i+size-1].End = w, w
			}
			for k := i + 1; k < i+size-1; k++ {
				if size >= covers[k].Inside.Len() {
					covers[k].Inside = w
				}
			}
		}
	}
	for i := 0; i < n; i += choices[i].Len() {
		split = append(split, choices[i])
	}
	return split, covers, pairs
}

func characters(l *Trie, text string) (list []Character) {
	for _, r := range text {
		list = append(list, l.Character(r))
	}
	return list
}

func TestSurveyEqualsPlainSearch(t *testing.T) {
	var s Survey
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		randomText := func(n int) (text []rune) {
			for range n {
				text = append(text, []rune("山水a𠮷")[r.IntN(1+r.IntN(4))])
			}
			return text
		}
		words, total := map[string]Entry{}, 1.0
		var entries []Entry
		for range 1 + r.IntN(40) {
			e := entry(string(randomText(1+r.IntN(8))), 1+r.IntN(1+r.IntN(400)), string(rune('p'+r.IntN(4))))
			if _, listed := words[e.Word]; !listed {
				words[e.Word], entries, total = e, append(entries, e), total+float64(e.Frequency)
			}
		}
		l, text := mustNew(t, nil, entries...), randomText(r.IntN(40))
		s.Read(l, characters(l, string(text)))
		split, covers, pairs := plainSurvey(l, words, total, text)
		if !slices.Equal(s.Split, split) || !slices.Equal(s.AppendCovers(nil), covers) {
			t.Fatalf("seed %d, %s:\nsplit %x\nwant  %x\ncovers %x\nwant   %x", seed, string(text), s.Split, split, s.AppendCovers(nil), covers)
		}
		for i := range text {
			if s.PairRarity(i) != pairs[i].Rarity() {
				t.Fatalf("seed %d: pair %d has the rarity %d, want %d", seed, i, s.PairRarity(i), pairs[i].Rarity())
			}
		}
	}
}
