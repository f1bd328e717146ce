package tokenize_test

import (
	"fmt"
	"strings"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

func ExampleEnglish() {
	for _, token := range (tokenize.English{}).AppendTokens(nil, "Mr. Lee doesn't.") {
		fmt.Println(token.Text, token.Start, token.End)
	}
	// Output:
	// Mr. 0 3
	// Lee 4 7
	// does 8 12
	// n't 12 15
	// . 15 16
}

func ExampleSentenceLen() {
	text := `Dr. Wu said "Go." We left. 他说：“走吧。”`
	tokens := tokenize.English{}.AppendTokens(nil, text)
	for len(tokens) > 0 {
		n := tokenize.SentenceLen(text, tokens)
		fmt.Println(text[tokens[0].Start:tokens[n-1].End])
		tokens = tokens[n:]
	}
	// Output:
	// Dr. Wu said "Go."
	// We left.
	// 他说：“走吧。”
}

func ExampleIsChinese() {
	fmt.Println(tokenize.IsChinese("我用iPhone 15 Pro Max拍的"))
	fmt.Println(tokenize.IsChinese("The word 茶 means tea."))
	// Output:
	// true
	// false
}

func ExampleDictionary_Over() {
	file := strings.NewReader("Nova Pad 3\tPROPN\nwell-made\n")
	words, err := tokenize.ReadDictionary(file, "words.txt", tokenize.DictionaryOptions{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, token := range words.Over(tokenize.English{}).AppendTokens(nil, "a well-made Nova Pad 3") {
		fmt.Printf("%q %q\n", token.Text, token.Label)
	}
	// Output:
	// "a" ""
	// "well-made" ""
	// "Nova Pad 3" "PROPN"
}
