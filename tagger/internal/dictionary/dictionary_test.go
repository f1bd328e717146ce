package dictionary

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// simpleAtomEnd knows only words of small letters.
func simpleAtomEnd(text string, i int) int {
	_, size := utf8.DecodeRuneInString(text[i:])
	return max(i+size, len(text)-len(strings.TrimLeft(text[i:], "abcdefghijklmnopqrstuvwxyz")))
}

// of makes a dictionary of entries written as word, word/LABEL or -removed.
func of(t testing.TB, written ...string) *Dictionary {
	t.Helper()
	var entries []wordlist.Entry
	for _, entry := range written {
		word, label, _ := strings.Cut(entry, "/")
		word, removed := strings.CutPrefix(word, "-")
		entries = append(entries, wordlist.Entry{Word: word, Label: label, Removed: removed})
	}
	d, err := New(entries, simpleAtomEnd)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// parse reads a text whose words are parted by bars or spaces.
func parse(split string) (text string, words []layer.Span) {
	for piece := range strings.SplitSeq(strings.ReplaceAll(split, " ", "| |"), "|") {
		if piece != " " && piece != "" {
			words = append(words, layer.Span{Start: len(text), End: len(text) + len(piece)})
		}
		text += piece
	}
	return text, words
}

func show(text string, spans []layer.Span) string {
	var words []string
	for _, s := range spans {
		words = append(words, s.In(text))
	}
	return strings.Join(words, "|")
}

func knowing(words string) Lexicon {
	list := strings.Fields(words)
	return func(word string) float64 {
		if slices.Contains(list, word+"?") { // a rare word
			return 1e-7
		}
		return float64(bit(slices.Contains(list, word)))
	}
}

func TestResplit(t *testing.T) {
	known := knowing("完美 美的 服务 小米粥 大学生 大学 生活 在 家里 今天 天气 甲状腺 张立? 银联 万元 好莱坞 竞争力 inc.")
	for _, c := range []struct {
		kind, entries, split, want string
		known                      Lexicon
	}{
		{"whole words", "美的", "美|的|空调", "美的|空调", known},
		{"a known entry across a cut", "美的 大学生", "完美|的|大学|生活", "完美|的|大学|生活", known},
		{"a short entry that breaks a known word", "和服", "产品|和|服务", "产品|和|服务", known},
		{"a short entry that breaks none", "他汀", "他|汀类", "他汀|类", known},
		{"a long entry", "褚禾家", "褚禾|家里", "褚禾家|里", known},
		{"a long entry that breaks a long word", "国际竞争", "国际|竞争力", "国际|竞争力", known},
		{"a long entry that breaks a Latin word", "青禾inc", "青禾|inc.", "青禾inc|.", known},
		{"inside a known word", "小米", "小米粥", "小米粥", known},
		{"inside an unknown word", "青禾", "用青禾云", "用|青禾|云", known},
		{"a known entry across unknown words", "甲状腺", "促甲状|腺激素", "促|甲状腺|激素", known},
		{"known entries inside unknown words", "张立 银联 好莱坞", "张立平|银联卡|好莱坞式", "张立平|银联|卡|好莱坞|式", known},
		{"a known entry that breaks a number", "万元", "35万|元", "35万|元", known},
		{"one character", "禾", "青禾", "青禾", known},
		{"a word that is an entry itself", "青禾 禾云盘", "青禾|云盘", "青禾|云盘", known},
		{"no lexicon", "美的 青禾", "完美|的|用青禾云", "完美|的|用|青禾|云", nil},
		{"fixed words", "青禾云 美的", "青禾|云盘|美|的", "青禾|云盘|美的", Fixed},
		{"a removed word", "-今天天气", "今天天气|好", "今天|天气|好", known},
		{"a removed word that an entry leaves", "青禾 -今天", "青禾今天", "青禾|今|天", known},
	} {
		text, words := parse(c.split)
		if got := show(text, new(Matcher).Resplit(of(t, strings.Fields(c.entries)...), text, words, c.known)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.kind, got, c.want)
		}
	}
}

func TestTermsLeaveOutAccidents(t *testing.T) {
	text, words := parse("完美|的|产品|和|服务|小米粥|青禾云盘|会员")
	d := of(t, "美的", "和服", "小米", "粥", "产品和", "云盘会员")
	got := show(text, new(Matcher).AppendTerms(nil, d, text, words, knowing("完美 服务 小米粥")))
	if want := "产品和|小米|粥|云盘会员"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDictionariesAddUp(t *testing.T) {
	d := of(t, "青禾/ORG", "青禾/NOUN", "云盘", "星河/LOC", "-今天").With(of(t, "青禾/PROPN", "青禾/ORG", "青禾", "-星河", "今天"))
	if labels, _ := d.Lookup("青禾"); !slices.Equal(labels, []string{"ORG", "PROPN", "NOUN"}) {
		t.Errorf("got the labels %q", labels)
	}
	for word, want := range map[string]bool{"云盘": true, "今天": true, "星河": false} {
		if _, listed := d.Lookup(word); listed != want || d.Removes(word) == want {
			t.Errorf("%s: listed %v, removed %v", word, listed, d.Removes(word))
		}
	}
}

func TestEntityType(t *testing.T) {
	types := []string{"PER", "LOC", "ORG", "game"}
	for labels, want := range map[string]string{
		"ORG": "ORG", "org": "ORG", "B-ORG": "ORG", "nr": "PER", "ns": "LOC", "nt": "ORG", "GAME": "game",
		"PROPN ORG PER": "ORG", "O PER": Never, "nz n o": "", "": "",
	} {
		if got := EntityType(strings.Fields(labels), types); got != want {
			t.Errorf("%q: got %q, want %q", labels, got, want)
		}
	}
}

// plainOccurrences tries every span of the text that lies on the edges of atoms.
func plainOccurrences(d *Dictionary, text string) (spans []layer.Span) {
	for start := 0; start < len(text); start = d.atomEnd(text, start) {
		for end := start; end < len(text); {
			end = d.atomEnd(text, end)
			if slices.ContainsFunc(d.entries, func(e entry) bool { return e.word == text[start:end] }) {
				spans = append(spans, layer.Span{Start: start, End: end})
			}
		}
	}
	return spans
}

// plainMatches is the twin of Resplit, without its filter or its short cuts.
func plainMatches(d *Dictionary, text string, words []layer.Span, known Lexicon) (matches []layer.Span) {
	rule := Matcher{text: text, known: known}
	for _, s := range plainOccurrences(d, text) {
		switch n := len(matches); {
		case !rule.holds(s, from(words, s.Start)):
		case n > 0 && matches[n-1].Start == s.Start:
			matches[n-1] = s
		case n == 0 || matches[n-1].End <= s.Start:
			matches = append(matches, s)
		}
	}
	return matches
}

// plainResplit moves the cuts to suit the matches.
func plainResplit(text string, words, matches []layer.Span) (resplit []layer.Span) {
	owner := make([]int, len(text)) // 0 between words
	for i, s := range slices.Concat(words, matches) {
		for at := s.Start; at < s.End; at++ {
			owner[at] = i + 1
		}
	}
	for at := range owner {
		if at > 0 && owner[at] != 0 && owner[at] == owner[at-1] {
			resplit[len(resplit)-1].End++
		} else if owner[at] != 0 {
			resplit = append(resplit, layer.Span{Start: at, End: at + 1})
		}
	}
	return resplit
}

func TestFilteredMatchingEqualsPlain(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	draw := func(most int, pieces ...string) (text string) {
		for range 1 + r.IntN(most) {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	var m Matcher
	for range 5000 {
		var entries []string
		for range 12 {
			entries = append(entries, draw(4, "山", "水", "山", "水", "a", "ж", "𠮷", "山 a"))
		}
		d := of(t, entries...)
		known := []Lexicon{nil, Fixed, knowing("山水 水水 山山水 a 水a")}[r.IntN(3)]
		text, words := parse(draw(30, "山", "水", "山", "水", "a", "ж", "𠮷", "|", "|", " ", "\xe4"))
		want := plainResplit(text, words, plainMatches(d, text, words, known))
		if got := m.Resplit(d, text, words, known); !slices.Equal(got, want) {
			t.Fatalf("%q on %q: got %q, want %q", entries, show(text, words), show(text, got), show(text, want))
		}
		if got, want := m.AppendTerms(nil, d, text, nil, nil), plainOccurrences(d, text); !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", entries, text, got, want)
		}
	}
}

func TestAWarmMatcherAllocatesNothing(t *testing.T) {
	text, words := parse("用青禾云|盘 a b|今天天气")
	d, known := of(t, "青禾云盘/ORG", "a b", "-今天天气"), knowing("今天")
	var m Matcher
	matches, terms := make([]Match, 0, 9), make([]layer.Span, 0, 9)
	if n := testing.AllocsPerRun(10, func() {
		m.AppendMatches(matches, d, text, m.Resplit(d, text, words, known))
		m.AppendTerms(terms, d, text, words, known)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTheLexiconReadsAHugeWordInLinearTime(t *testing.T) {
	text, words := parse(strings.Repeat("山水", 5000))
	read := 0
	got := new(Matcher).Resplit(of(t, "山水"), text, words, func(word string) float64 {
		read += len(word)
		return 0
	})
	if len(got) != 5000 || read > 2*len(text) {
		t.Errorf("got %d words, after reading %d bytes of %d", len(got), read, len(text))
	}
}
