package tokenize

import "strings"

// numericEnd returns the end of the number, date, time or phone number at i. It
// returns i if there is none, or if the digits open a word such as 21st or 3D.
func numericEnd(text string, i int) int {
	if text[i] == '.' && afterSpace(text, i) && isASCIIDigit(byteAt(text, i+1)) {
		return skip(text, i+1, isASCIIDigit)
	}
	if text[i] == '+' && afterSpace(text, i) && isASCIIDigit(byteAt(text, i+1)) {
		return numberEnd(text, i+1) // a country code or a sign
	}
	if !isASCIIDigit(text[i]) {
		return i
	}
	end := numberEnd(text, i)
	if strings.ContainsAny(text[i:end], ":/-") {
		return end
	}
	if withMarks(text, end) > end {
		return i
	}
	if clitic := cliticEnd(text, end); clitic > end && text[clitic-1] == 's' && text[end-1] == '0' {
		return clitic // the 80's
	}
	if suffix := text[end:alnumEnd(text, end)]; suffix != "" && !isUnit(suffix) || byteAt(text, end) == '_' {
		return i
	}
	return end
}

// numberEnd returns the end of the ASCII digits at i and the marks between them.
func numberEnd(text string, i int) int {
	if end := digitPatternEnd(text, i); end > i {
		return end
	}
	end := max(skip(text, i, isASCIIDigit), groupedDigitsEnd(text, i))
	for isOneOf(byteAt(text, end), ".:") && isASCIIDigit(byteAt(text, end+1)) {
		end = skip(text, end+1, isASCIIDigit)
	}
	return end
}

// digitPatternEnd finds the groups of digits that stay together although a
// hyphen or slash parts them. Ranges and scores, such as 10-15, do not.
func digitPatternEnd(text string, i int) int {
	// The shape holds the length of each group and the marks between: 3-4 for 555-0100.
	var buffer [9]byte
	shape, end := buffer[:0], i
	for {
		next := skip(text, end, isASCIIDigit)
		shape = append(shape, '0'+byte(min(next-end, 9)))
		end = next
		if len(shape) == len(buffer) || !isOneOf(byteAt(text, end), "-/") || !isASCIIDigit(byteAt(text, end+1)) {
			break
		}
		shape = append(shape, text[end])
		end++
	}
	if len(shape) >= len("2/2/4") {
		return end
	}
	switch string(shape) {
	case "3-4", "1-4", "5-4", // phone numbers, extensions, ZIP codes
		"1/1", "1/2", "2/2", "2/1", "2/4": // fractions and dates
		return end
	}
	return i
}

// isUnit reports whether the letters after a number are a word of their own.
func isUnit(suffix string) bool {
	var l lowered
	switch string(l.of(suffix)) {
	case "am", "pm", "k", "m", "b", "bn", "mm", "cm", "km", "in", "ft", "mi", "mg", "kg", "lb", "lbs", "oz",
		"ml", "kb", "mb", "gb", "tb", "hz", "khz", "mhz", "ghz", "mph", "kw", "ms", "sec", "min", "hr", "hrs", "yr", "yrs":
		return true
	case "a", "p", "g", "h", "x", "t", "c", "f", "l":
		return isASCIILower(suffix[0]) // 5p.m. and 200g, but 5G is a name
	}
	// A word that lacks its space, unlike the rest of a code or a hash.
	return len(suffix) >= 3 && skip(suffix, 0, isASCIILower) == len(suffix) && !strings.HasPrefix(suffix, "th")
}
