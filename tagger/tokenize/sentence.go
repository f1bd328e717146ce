package tokenize

import "github.com/seqtag/seqtag/tagger/internal/scan"

// SentenceLen returns how many of the tokens make the first sentence, in Chinese
// or English: at least 1 if there are any, and at most 4096. Closing quotes and
// brackets stay with their sentence, and a line break ends one.
//
// The tokens may come from any tokenizer, and their offsets refer to text. To
// go on, call it again with the same text and the remaining tokens.
func SentenceLen(text string, tokens []Token) int {
	buffer := spanBuffers.Get().(*[]Span)
	defer spanBuffers.Put(buffer)
	spans := (*buffer)[:0]
	for limit := 32; ; limit *= 2 { // the tokens may be those of a whole book
		for _, token := range tokens[len(spans):min(len(tokens), limit)] {
			spans = append(spans, Span{Start: token.Start, End: token.End})
		}
		*buffer = spans
		if n := scan.SentenceLen(text, spans); n < len(spans) || n == len(tokens) {
			return n
		}
	}
}

// A Clause is a stretch of a text that is in one language:
//
//	Start, End int  // it is text[Start:End]
//	Chinese    bool // or else English
type Clause = scan.Clause

// AppendClauses divides text between Chinese and English. The clauses cover it,
// and their languages alternate. Latin names and terms in Chinese are Chinese,
// and a word of one or two Han characters in English is English.
func AppendClauses(dst []Clause, text string) []Clause { return scan.AppendClauses(dst, text) }

// IsChinese reports whether a line suits a Chinese model better than an English
// one. Chinese with Latin names in it is Chinese; English that quotes a Chinese
// word is not. It reads only as far as it needs to be sure.
func IsChinese(text string) bool { return scan.IsChinese(text) }
