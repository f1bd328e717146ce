package value

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
)

// Touches reports whether a value overlaps a name. It is much quicker than Find, since it
// reads only around the name, and only if that shows a sign of one.
func Touches(text string, name layer.Span) bool {
	around := withASCII(text, name)
	if !hasSign(name.In(text)) && !looksLikeAddress(around.In(text)) {
		return false
	}
	const reach = 32
	from := max(0, around.Start-reach)
	name = name.Moved(-from)
	window := text[from:min(len(text), around.End+reach)]
	return slices.ContainsFunc(Find(window), func(v Value) bool { return v.Start < name.End && name.Start < v.End })
}

// A name that has swallowed a value holds a digit, or one of these.
const (
	hanSigns  = "年月日号號周週期天时時点點午晚晨元圆圓块塊币幣镑鎊分成岁歲旬季纪紀节節幺零〇万萬亿億"
	wordSigns = "january february march april may june july august september october november december " +
		"jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday " +
		"today yesterday tomorrow week weekend month quarter year dollar dollars euro euros yuan yen percent cent cents " +
		"am pm usd eur gbp cny rmb"
)

// signs has them all, and a table that rules out nearly all else.
var signs = sync.OnceValues(func() (map[string]bool, *[1 << 12]bool) {
	set, may := map[string]bool{}, new([1 << 12]bool)
	for _, sign := range append(strings.Fields(wordSigns), strings.Split(hanSigns, "")...) {
		set[sign], may[outline(sign)] = true, true
	}
	return set, may
})

// outline is a hash of a word that heeds no case.
func outline(word string) int {
	return (int(word[0]|0x20)*961 + int(word[len(word)/2]|0x20)*31 + int(word[len(word)-1]|0x20) + len(word)<<9) % (1 << 12)
}

func hasSign(name string) bool {
	set, may := signs()
	for start := 0; start < len(name); {
		r, _ := utf8.DecodeRuneInString(name[start:])
		word := name[start:nextStart(name, start)]
		if r >= '！' || !isHan(r) && unicode.IsDigit(r) || may[outline(word)] && set[strings.ToLower(word)] {
			return true
		}
		start += len(word)
	}
	return false
}

// withASCII widens a span over the ASCII that touches it, up to a space.
func withASCII(text string, s layer.Span) layer.Span {
	const longest = 512
	isPrinted := func(i int) bool { return ' ' < text[i] && text[i] <= '~' }
	for limit := max(0, s.Start-longest); s.Start > limit && isPrinted(s.Start-1); {
		s.Start--
	}
	for limit := min(len(text), s.End+longest); s.End < limit && isPrinted(s.End); {
		s.End++
	}
	return s
}

func looksLikeAddress(text string) bool {
	for i := 1; i < len(text); i++ {
		if c := text[i]; c == '@' || text[i-1] == '.' && 'a' <= c && c <= 'z' || text[i-1] == ':' && c == '/' {
			return true
		}
	}
	return false
}
