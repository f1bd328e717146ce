package scan

import (
	"strings"
	"unicode/utf8"
)

// signedNumberEnd returns the end of the number or time of day at i, with its
// sign, its exponent and any letters that follow, or i if there is none.
func signedNumberEnd(text string, i int) int {
	start := i + signLen(text, i)
	if start > i && text[start] == '.' {
		start++
	}
	if r, _ := runeAt(text, start); !isDigit(r) {
		return i
	}
	end := max(latinEnd(text, start), clockEnd(text, start), exponentEnd(text, decimalEnd(text, start)))
	if end == start {
		return i
	}
	return end
}

// decimalEnd returns the end of a number such as 4,300.5 at i.
func decimalEnd(text string, i int) int {
	end := max(skip(text, i, isASCIIDigit), groupedDigitsEnd(text, i))
	if byteAt(text, end) == '.' && isASCIIDigit(byteAt(text, end+1)) {
		return skip(text, end+1, isASCIIDigit)
	}
	return end
}

// signLen returns the size of the character at i if it is the sign of the
// number after it, and not a hyphen, the dash of a range or an operator.
func signLen(text string, i int) int {
	r, size := runeAt(text, i)
	if !isHyphen(r) && r != '+' && r != '＋' && r != '±' {
		return 0
	}
	next, _ := runeAt(text, i+size)
	if !isDigit(next) && (next != '.' || !isASCIIDigit(byteAt(text, i+size+1))) {
		return 0
	}
	before := runeBefore(text, i)
	opens := afterSpace(text, i) || IsHan(before) && (r != '-' && r != '－' && r != '–' || isQuantity(text, i, i+size)) ||
		strings.ContainsRune("([{=<>≈≤≥~～:,;/×*$\"“，。、；：（【", before)
	if !opens || isHyphen(r) && isRangeDash(text, i) {
		return 0
	}
	return size
}

// isQuantity reports whether the number after a Han character and a hyphen is
// measured, as in 跌到-3 and 气温-5度, rather than part of a name such as 东风-5.
func isQuantity(text string, hyphen, digits int) bool {
	end, _ := digitsEnd(text, digits)
	next, _ := runeAt(text, end)
	return isHanOf(text, hyphen-hanLen, hanLinks+"约約从從于於达達得在了成剩值温溫分额額有") ||
		linkLen(text, end) > 0 || strings.ContainsRune("℃°度%％元分", next)
}

func isHyphen(r rune) bool { return r == '-' || r == '－' || r == '−' || r == '–' }

// maxUnitLen is the most characters that a Chinese measure, such as 平方公里, has.
const maxUnitLen = 4

// hanLinks stand between two numbers without measuring the first, so the dash in -5到-10 is a sign.
const hanLinks = "到至和与與或为為是"

// isRangeDash reports whether the dash at i stands between two quantities, as
// in 3-5, 1525 -1594, 5日-8月 and 5公里-10公里.
func isRangeDash(text string, i int) bool {
	_, size := runeAt(text, i)
	end, digits := digitsEnd(text, i+size)
	if digits == 0 || isHanOf(text, i-hanLen, hanLinks) {
		return false
	}
	end = max(end, decimalEnd(text, i+size))
	if byteAt(text, i-1) == ' ' {
		// In a row of measurements, such as 1.5 -2.5, it is a sign.
		return isASCIIDigit(byteAt(text, i-2)) && !strings.Contains(text[i:end], ".")
	}
	unit, length := i, 0
	for ; length < maxUnitLen && IsHan(runeBefore(text, unit)); length++ {
		unit -= utf8.RuneLen(runeBefore(text, unit))
	}
	if !isDigit(runeBefore(text, unit)) {
		return false
	}
	if length > 0 {
		return length == 1 || strings.HasPrefix(text[end:], text[unit:i])
	}
	// The digits may end a name, such as A340-500.
	for isDigit(runeBefore(text, unit)) {
		unit -= utf8.RuneLen(runeBefore(text, unit))
	}
	return !isAlphabetic(runeBefore(text, unit))
}

// exponentEnd returns the end of the e-5 or ^3 that follows a number at i, or i.
func exponentEnd(text string, i int) int {
	if !isOneOf(byteAt(text, i), "eE^") {
		return i
	}
	start := i + 1
	if isOneOf(byteAt(text, start), "+-") {
		start++
	}
	end := skip(text, start, isASCIIDigit)
	if end == start || end > start+3 || isASCIILetter(byteAt(text, end)) {
		return i
	}
	return end
}

// clockEnd returns the end of a time such as 8:30 or １０：５２：００ at i, or i.
func clockEnd(text string, i int) int {
	at, digits := digitsEnd(text, i)
	if digits == 0 || digits > 2 || valueOf(text[i:at]) > 24 {
		return i
	}
	end := i
	for range 2 {
		colon, size := runeAt(text, at)
		next, digits := digitsEnd(text, at+size)
		if colon != ':' && colon != '：' || digits != 2 || valueOf(text[at+size:next]) > 59 {
			break
		}
		end, at = next, next
	}
	return end
}

// valueOf reads a few digits of either width.
func valueOf(digits string) int {
	value := 0
	for _, r := range digits {
		value = 10*value + int(r&0x0F)
	}
	return value
}

// maxDigitGroups bounds the look-ahead from each number. An ISBN has five.
const maxDigitGroups = 6

// digitGroupsEnd returns the end of the date, fraction or phone number at i:
// groups of digits that stay together although a hyphen or slash parts them.
// It returns i for anything else, such as the range 10-15.
func digitGroupsEnd(text string, i int) int {
	var ends, sizes [maxDigitGroups]int
	ends[0], sizes[0] = digitsEnd(text, i)
	mark, markLen := runeAt(text, ends[0])
	if sizes[0] == 0 || mark != '-' && mark != '－' && mark != '/' && mark != '／' {
		return i
	}
	n := 1
	for ; n < maxDigitGroups && strings.HasPrefix(text[ends[n-1]:], text[ends[0]:ends[0]+markLen]); n++ {
		ends[n], sizes[n] = digitsEnd(text, ends[n-1]+markLen)
		if sizes[n] == 0 {
			break
		}
	}
	end := ends[n-1]
	switch {
	case n == 1:
		return namedMonthEnd(text, i, end)
	case n == 6 && sizes[0] == 4 && sizes[3] == 4: // from one date to another
		return ends[2]
	case n > 2:
		return timestampEnd(text, end)
	case byteAt(text, end) == '.' && isASCIIDigit(byteAt(text, end+1)):
		return i
	case isDigitPair(text[i:ends[0]], text[ends[0]+markLen:end], isHyphen(mark)):
		return end
	}
	return i
}

// isDigitPair reports whether two groups of digits, with a hyphen or else a slash between them, are one thing.
func isDigitPair(first, second string, hyphen bool) bool {
	m, n := utf8.RuneCountInString(first), utf8.RuneCountInString(second)
	switch {
	case m == 4 && n == 2: // a year and a month; 1990-95 is a range
		return valueOf(second) <= 12
	case !hyphen: // a fraction, or a month with its day or year
		return m <= 2 && (n <= 2 || n == 4) || m == 1
	case hasLeadingZero(first): // an area code
		return n >= 7
	case n == 4 && (m == 1 || m == 3 || m == 5): // an extension, a phone number or a ZIP code, unless it is round like 500-1000
		return hasLeadingZero(second) || valueOf(second)%100 != 0 || m > 1 && valueOf(first)%10 != 0
	}
	return false
}

func hasLeadingZero(digits string) bool {
	return strings.HasPrefix(digits, "0") || strings.HasPrefix(digits, "０")
}

// namedMonthEnd returns the end of a date such as 18-Mar-2024, whose day is text[i:day], or i.
func namedMonthEnd(text string, i, day int) int {
	month := day + len("-Mar")
	if day > i+2 || byteAt(text, month) != text[day] {
		return i
	}
	var l lowered
	switch string(l.of(text[day+1 : month])) {
	case "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec":
		if end, digits := digitsEnd(text, month+1); digits == 2 || digits == 4 {
			return end
		}
	}
	return i
}

// timestampEnd returns the end of the T10:30:00Z that follows a date at i, or i.
func timestampEnd(text string, i int) int {
	if byteAt(text, i) != 'T' || clockEnd(text, i+1) == i+1 {
		return i
	}
	end := clockEnd(text, i+1)
	if byteAt(text, end) == '.' && isASCIIDigit(byteAt(text, end+1)) {
		end = skip(text, end+1, isASCIIDigit)
	}
	if byteAt(text, end) == 'Z' {
		return end + 1
	}
	if isOneOf(byteAt(text, end), "+-") && clockEnd(text, end+1) > end+1 {
		return clockEnd(text, end+1)
	}
	return end
}

// groupedDigitsEnd returns the end of a number such as 4,300 at i, or i. Groups
// of any other length make a list. So does the comma of Chinese prose, unless
// the digits are full-width too or the group, like 000, is no number by itself.
func groupedDigitsEnd(text string, i int) int {
	at, digits := digitsEnd(text, i)
	if digits == 0 || digits > 3 {
		return i
	}
	wide := at-i > digits
	end := i
	for {
		r, size := runeAt(text, at)
		if r != ',' && (r != '，' || !wide && !groupsThousands(text, at)) {
			return end
		}
		at, digits = digitsEnd(text, at+size)
		if digits != 3 {
			return end
		}
		end = at
	}
}

// groupsThousands reports whether this group or the next starts with a zero, as in 10，000 and 1，250，000.
func groupsThousands(text string, comma int) bool {
	rest := text[comma+len("，"):]
	return byteAt(rest, 0) == '0' || skip(rest, 0, isASCIIDigit) == 3 && strings.HasPrefix(rest[3:], "，0")
}

// digitsEnd returns the end of the run of digits at i, and their number.
func digitsEnd(text string, i int) (end, count int) {
	for {
		r, size := runeAt(text, i)
		if !isDigit(r) || graphemeEnd(text, i) != i+size {
			return i, count
		}
		i += size
		count++
	}
}
