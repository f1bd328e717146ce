package scan

import "strings"

// numericEnd returns the end of the number, date, time or phone number at i. It
// returns i if there is none, or if the digits open a word such as 21st or 3D.
func numericEnd(text string, i int) int {
	if end := digitGroupsEnd(text, i); end > i {
		return end
	}
	start := i + signLen(text, i)
	if text[start] == '.' && (start > i || afterSpace(text, i)) && isASCIIDigit(byteAt(text, start+1)) {
		return skip(text, start+1, isASCIIDigit)
	}
	if !isASCIIDigit(text[start]) {
		return i
	}
	end := max(numberEnd(text, start), digitGroupsEnd(text, start))
	if start > i || strings.ContainsAny(text[i:end], ":eE^") {
		return end
	}
	if withMarks(text, end) > end {
		return i
	}
	if clitic := cliticEnd(text, end); clitic > end && text[clitic-1] == 's' && text[end-1] == '0' {
		return clitic // the 80's
	}
	suffix := strings.TrimRightFunc(text[end:alnumEnd(text, end)], isSmallFigure)
	if suffix != "" && !isUnit(suffix) || byteAt(text, end) == '_' {
		return i
	}
	return end
}

// numberEnd returns the end of the ASCII digits at i, the marks between them and their exponent.
func numberEnd(text string, i int) int {
	end := decimalEnd(text, i)
	for isOneOf(byteAt(text, end), ".:") && isASCIIDigit(byteAt(text, end+1)) {
		end = skip(text, end+1, isASCIIDigit)
	}
	for {
		r, size := runeAt(text, end)
		if !isSmallFigure(r) || graphemeEnd(text, end) != end+size {
			return exponentEnd(text, end)
		}
		end += size
	}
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
