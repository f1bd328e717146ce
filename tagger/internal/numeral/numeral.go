// Package numeral finds the numbers that Chinese spells out. There are too many for
// a lexicon to list, and corpora show too few for a model to learn them.
package numeral

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
)

// Every character in these sets is three bytes long.
const (
	digits     = "零〇一二两兩三四五六七八九壹贰貳叁叄肆伍陆陸柒捌玖"
	magnitudes = "十百千万萬亿億拾佰仟"
	// Cheques and contracts write numbers in capitals. The second set are everyday words too.
	capitals, commonCapitals = "壹贰貳叁叄柒捌玖佰仟", "肆伍陆陸拾"
	width                    = 3
	longest                  = 24 * width // of an integer, which bounds the work at each sign
)

// Digits and Magnitudes are the characters that numbers are spelled with.
const Digits, Magnitudes = digits, magnitudes

// A Number is a stretch of a text that no cut may fall in.
type Number struct {
	Start, End          int
	CutBefore, CutAfter bool // unless the word may go on, as in 第三点五 and 一点二万余
}

// Signs are the characters that show a number: each that Around finds holds one.
const Signs = "点點之" + capitals + commonCapitals

// Around returns the fraction, decimal or amount in capitals that has one of Signs at
// text[sign], or else an empty Number. It may start before the sign, but not before from.
func Around(text string, from, sign int) Number {
	start := sign
	if isOneOf(text, sign, "之") {
		if !isOneOf(text, sign-width, "分") {
			return Number{}
		}
		start -= width
	}
	for start > max(from, sign-longest) && isOneOf(text, start-width, digits+magnitudes) {
		start -= width
	}
	for isOneOf(text, start, digits+magnitudes) && start <= sign {
		whole := integerEnd(text, start)
		end := max(fractionEnd(text, whole), decimalEnd(text, whole, false))
		if end > sign && (end > whole || isInCapitals(text, start, end)) {
			goesOn := isOneOf(text, end, digits+magnitudes+"多余餘几幾") && !isWordWithOne(text, end)
			return Number{start, end, !isOneOf(text, start-width, digits+"第负負"), !goesOn}
		}
		start = end
	}
	return Number{}
}

// All yields the numbers that Around finds in a text.
func All(text string) iter.Seq[Number] {
	return func(yield func(Number) bool) {
		for i, done := 0, 0; i+width <= len(text); {
			if text[i] < 0xE0 || text[i+1]&text[i+2] < 0x80 {
				i++
				continue
			}
			if maybeSign[slot(text, i)] && isOneOf(text, i, Signs) {
				if n := Around(text, done, i); n.End > 0 {
					if !yield(n) {
						return
					}
					i, done = n.End, n.End
					continue
				}
			}
			i += width
		}
	}
}

// Next returns the first of the words from n on that Is, or their number.
func Next(text string, words []layer.Span, n int) int {
	for ; n < len(words); n++ {
		// It asks the table before the word's length, which no processor can predict.
		if word := words[n]; word.Start+width <= len(text) && maybeNumeral[slot(text, word.Start)] && Is(word.In(text)) {
			break
		}
	}
	return n
}

// Is reports whether word is a spelled number and can be nothing else, unlike 一, 万一 or 千万.
func Is(word string) bool {
	if len(word) < width || !maybeNumeral[slot(word, 0)] {
		return false
	}
	if len(word) >= 2*width && !mayFollow[slot(word, width)] || len(word) == width && !maybeSign[slot(word, 0)] {
		return false // as of 一个 and 三, which are common
	}
	word = strings.TrimRight(word, "多余餘")
	whole := integerEnd(word, 0)
	if whole < len(word) {
		return whole > 0 && max(fractionEnd(word, whole), decimalEnd(word, whole, true)) == len(word)
	}
	return strings.ContainsAny(word, capitals) || whole > width && isOneOf(word, 0, digits+"十拾") && strings.ContainsAny(word, magnitudes)
}

var maybeSign, maybeNumeral, mayFollow = slotsOf(Signs), slotsOf(digits + magnitudes), slotsOf(digits + magnitudes + "分点點多余餘")

// slotsOf makes a table that rules out nearly every character that is not in a set.
func slotsOf(set string) (table [1 << 12]bool) {
	for i := range set {
		table[slot(set, i)] = true
	}
	return table
}

func slot(text string, i int) int { return int(text[i+1]&63)<<6 | int(text[i+2]&63) }

// isInCapitals reports whether the numerals text[start:end] are surely an amount in capitals.
func isInCapitals(text string, start, end int) bool {
	numerals := text[start:end]
	if !strings.ContainsAny(numerals, capitals+commonCapitals) {
		return false
	}
	isSure, isLong := strings.ContainsAny(numerals, capitals), len(numerals) > width
	return isSure && isLong || isOneOf(text, end, "元圆圓角分") && (isSure || isLong || isOneOf(text, start-width, "元圆圓角"))
}

// isWordWithOne reports whether the 一 at i begins an everyday word, as in 百分之三十一直.
func isWordWithOne(text string, i int) bool {
	return strings.HasPrefix(text[i:], "一") && isOneOf(text, i+width, "起直共样樣般定旦致律")
}

// integerEnd returns the end of the numerals at i. Two digits in a row are not one number.
func integerEnd(text string, i int) int {
	for limit := i + longest; i < limit && isOneOf(text, i, digits+magnitudes); {
		i += width
		if isOneOf(text, i, digits) && !isOneOf(text, i-width, magnitudes+"零〇") || isWordWithOne(text, i) {
			break
		}
	}
	return i
}

// fractionEnd returns the end of the fraction whose denominator ends at i, as in 千分之五, or i.
func fractionEnd(text string, i int) int {
	if !strings.HasPrefix(text[i:], "分之") {
		return i
	}
	numerator := i + len("分之")
	if end := integerEnd(text, skip(text, numerator, "几幾")); end > numerator {
		return decimalEnd(text, end, true)
	}
	figures := text[numerator:]
	figures = figures[:len(figures)-len(strings.TrimLeft(figures, "0123456789."))]
	if size := len(strings.TrimRight(figures, ".")); size > 0 {
		return numerator + size
	}
	return i
}

// decimalEnd returns the end of the decimal whose whole part ends at point, as in
// 三点二五万亿, or point. Unless it is sure to be one, 点 may mean "o'clock" or "a little".
func decimalEnd(text string, point int, sure bool) int {
	if !isOneOf(text, point, "点點") {
		return point
	}
	first := point + width
	last := skip(text, first, "零〇一二三四五六七八九")
	end := skip(text, last, "百千万萬亿億")
	next, _ := utf8.DecodeRuneInString(text[last:])
	switch {
	case last == first, isOneOf(text, last, "十点點刻"): // 八点四十, 一点一点, 三点一刻
		return point
	case sure, startsWithMeasure(text[last:]), !unicode.Is(unicode.Han, next):
		return end
	case next != '分' && end > first+width: // not 八点零五分, nor 八点一起走
		return end
	}
	return point
}

func startsWithMeasure(text string) bool {
	for _, measure := range [...]string{
		"元", "美元", "欧元", "歐元", "倍", "折", "米", "厘米", "毫", "公里", "公斤", "公分", "公升", "公顷", "公頃", "平方", "立方",
		"英", "克", "吨", "噸", "斤", "升", "亩", "畝", "度", "级", "級", "秒", "分钟", "分鐘", "小时", "小時", "岁", "歲",
		"个百分", "個百分", "个小时", "個小時", "个月", "個月",
	} {
		if strings.HasPrefix(text, measure) {
			return true
		}
	}
	return false
}

// isOneOf reports whether one of a set of three-byte characters is at i.
func isOneOf(text string, i int, set string) bool {
	return i >= 0 && i+width <= len(text) && text[i] >= 0xE0 && strings.Contains(set, text[i:i+width])
}

func skip(text string, i int, set string) int {
	for isOneOf(text, i, set) {
		i += width
	}
	return i
}
