package tokenize

import "strings"

// appendWord appends the word text[start:end], as two tokens if it is a
// contraction. Clitics such as 's never get here: they begin a token anyway.
func appendWord(dst []Token, text string, start, end int) []Token {
	if n := contractionStemLen(text[start:end], text[end:]); n > 0 {
		dst = append(dst, tokenAt(text, start, start+n))
		start += n
	}
	return append(dst, tokenAt(text, start, end))
}

// contractionStemLen returns the length of the first of the two words that word
// contracts, or 0 if it is one word. The text after it is rest.
func contractionStemLen(word, rest string) int {
	if word[len(word)-1]|0x20 == 't' {
		for _, apostrophe := range [...]string{"'", "’", "´"} {
			stem, ok := strings.CutSuffix(word[:len(word)-1], apostrophe)
			if n := len(stem) - 1; ok && n > 0 && stem[n]|0x20 == 'n' && isASCIILetter(stem[n-1]) {
				return n
			}
		}
	}
	var l lowered
	switch string(l.of(word)) {
	case "aint", "arent", "cant", "couldnt", "didnt", "doesnt", "dont", "hadnt", "hasnt", "havent",
		"isnt", "shouldnt", "wasnt", "werent", "wont", "wouldnt",
		"ive", "youve", "weve", "theyve", "couldve", "shouldve", "wouldve",
		"youre", "theyre", "youll", "theyll", "itll",
		"gonna", "wanna", "gotta", "outta", "lemme", "gimme":
		return len(word) - 2
	case "thats", "whats", "theres", "heres", "hes", "shes", "whos", "youd", "theyd":
		return len(word) - 1
	case "im":
		if word != "IM" {
			return 1
		}
	case "cannot":
		return len("can")
	case "alot":
		return len("a")
	case "its":
		if cannotFollowPossessive(nextWord(rest)) {
			return len("it")
		}
	}
	return 0
}

func nextWord(rest string) string {
	start := skipSpace(rest, 0)
	return rest[start:skip(rest, start, isASCIILetter)]
}

// cannotFollowPossessive knows words that show "its" before them to mean "it is".
func cannotFollowPossessive(word string) bool {
	switch word {
	case "just", "really", "too", "been", "all", "also", "always", "never", "still", "because", "like",
		"pretty", "probably", "about", "going", "ok", "okay":
		return true
	}
	return isFunctionWord(word)
}
