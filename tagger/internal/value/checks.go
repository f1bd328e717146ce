package value

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A context is a match with the text on either side.
type context struct{ before, text, after string }

// A check decides what an expression cannot.
type check func(context) bool

func (f *form) fits(c context) bool {
	isCut := joins(c.before, c.text) || joins(c.text, c.after) || isInDecimal(c)
	if f.kind == Phone || f.kind == ID || f.kind == Card { // people glue these to words, as in wx13800138000
		isCut = isDigit(last(c.before)) && isDigit(first(c.text)) || isDigit(first(c.after))
	}
	return !isCut && !cutsWord(c) && (f.check == nil || f.check(c))
}

// joins reports whether two texts meet inside a word or a number.
func joins(left, right string) bool {
	l, r := last(left), first(right)
	return (isLetter(l) || isDigit(l)) && (isLetter(r) || isDigit(r)) ||
		isHan(l) && strings.ContainsRune(hanNumerals, l) && strings.ContainsRune(hanNumerals, r)
}

func cutsWord(c context) bool {
	return isHan(last(c.text)) && isHan(first(c.after)) && strings.Contains(straddling, string([]rune{last(c.text), first(c.after)}))
}

func isInDecimal(c context) bool {
	whole, isFraction := strings.CutSuffix(c.before, ".")
	fraction, isWhole := strings.CutPrefix(c.after, ".")
	return isFraction && isDigit(last(whole)) && isDigit(first(c.text)) || isWhole && isDigit(last(c.text)) && isDigit(first(fraction))
}

func first(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func last(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isHan(r rune) bool    { return 0x3007 <= r && r <= 0x9FFF }

func all(checks ...check) check {
	return func(c context) bool {
		return !slices.ContainsFunc(checks, func(passes check) bool { return !passes(c) })
	}
}

func not(passes check) check { return func(c context) bool { return !passes(c) } }

// follows passes a match that comes after one of some words, and perhaps a colon.
func follows(words string) check {
	cues := strings.Fields(words)
	return func(c context) bool {
		const reach = 24
		before := strings.ToLower(strings.TrimRight(c.before[max(0, len(c.before)-reach):], " :：#"))
		return slices.ContainsFunc(cues, func(cue string) bool {
			rest, found := strings.CutSuffix(before, cue)
			return found && !(isLetter(last(rest)) && isLetter(first(cue)))
		})
	}
}

// precedes passes a match that comes before one of some words.
func precedes(words string) check {
	cues := strings.Fields(words)
	return func(c context) bool {
		return slices.ContainsFunc(cues, func(cue string) bool { return strings.HasPrefix(c.after, cue) })
	}
}

// standsAlone refuses part of a code, such as A-2024-01-05-7.
func standsAlone(c context) bool {
	before, isLinked := strings.CutSuffix(c.before, "-")
	return !isLinked || !isLetter(last(before))
}

// isWholeWord refuses a number with letters on it, such as SF4001234567.
func isWholeWord(c context) bool {
	return !joins(c.before, c.text) && !joins(c.text, c.after) && !isInDecimal(c)
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, text)
}

func hasDigits(fewest, most int) check {
	return func(c context) bool {
		n := len(digitsOf(c.text))
		return fewest <= n && n <= most
	}
}

// passesLuhn checks a card number, as ISO/IEC 7812 has it.
func passesLuhn(c context) bool {
	digits, sum := digitsOf(c.text), 0
	for i := range digits {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

// hasBirthday reports whether a resident number has a date where it should.
func hasBirthday(c context) bool {
	digits := digitsOf(c.text)
	birthday := digits[6:14]
	if len(digits) == 15 { // an old one, with no century and no check digit
		birthday = "19" + digits[6:12]
	}
	_, err := time.Parse("20060102", birthday)
	return err == nil && "18" < birthday && birthday < "21"
}

// passesMod11 checks a resident number, as GB 11643 has it.
func passesMod11(c context) bool {
	sum := 0
	for _, digit := range digitsOf(c.text)[:17] {
		sum = 2 * (sum + int(digit-'0')) % 11
	}
	return rune("10x98765432"[sum]) == last(strings.ToLower(c.text))
}

// isInFraction reports whether a match is the digits after a decimal point.
func isInFraction(c context) bool {
	whole, found := strings.CutSuffix(c.before, ".")
	const mobileLen = 11 // a number so long is more likely in a list, as in 1.13800138000
	return found && isDigit(last(whole)) && len(c.text) < mobileLen
}

// startsTitle reports whether a century begins a name, as in 20th Century Fox.
func startsTitle(c context) bool {
	next, isSpaced := strings.CutPrefix(c.after, " ")
	return strings.HasSuffix(c.text, "Century") && isSpaced && unicode.IsUpper(first(next))
}

// isNoVerb refuses the date in "the first 3 may fail".
func isNoVerb(c context) bool {
	return !strings.HasSuffix(c.text, " may") && !strings.HasSuffix(c.text, " march")
}
