package scan_test

import (
	"strings"
	"testing"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

func TestSentenceLen(t *testing.T) {
	// A bar marks the start of a sentence, and is not part of the text.
	for _, want := range []string{
		"",
		"他来了。|你呢？！|走吧",
		"他说：“走吧。”|我们就走了。",
		`他说："走吧。|快点。"|我们走了。|"好。"`,
		"“你好！”，他读了《谁在敲门？》这本书……然后睡了。",
		"增长17.5%.|真的吗?|见https://example.org/a?b=1。",
		"到站了！🚉|我们下车",
		"通知\n\n\n|明早   八点开会",
		"It rains. |we stay in! |Why? |(Nobody knows.) |Fine.",
		`She said "Go." |"Really?" he asked.`,
		"Mr. J. Lee met Dr. Wu at 5 p.m. on Jan. 3, e.g. The Day.",
		"He left the U.S. |The U.S. Army stayed.",
		"1. Mix 2.5 cups. |2. Bake.",
		"Well... maybe... |Then again. :) |Bye",
		"IT'S LEE'S. |Go.",
		"这题选A。|B是错的。",
		"我会用Excel.|Word也会.|Tom用Go.|然后1.安装J.K.罗琳",
		"打开config.yaml.|然后重启",
		"We fixed the roof.|The rain came later.|Nobody knew.|I did!|Really?|Yes, in 2019.|It's so.",
		"Ask Dr.Lee of St.Paul to call fmt.Println or list.Add(x) on System.IO now.",
		"See a.com.|It has Node.js.|Try it.",
		"1.Install 2.Restart",
		"Track two (Feat. Ana Ruiz) is best. |So is one [orig. Bo Li] (wow! Yes) here.",
		"Acme Mfg. Group won. |Hmm. |Play Rain feat. Ana now. |What a feat. |Ana agreed.",
		"Franz Joseph I. took great care. |Henry VIII. was king. |So was I. |Nobody knew.",
		"See Thm. 4 for it, Prop. 2.1, Eqn. (3) and sect. 5 of Alg. 1 in Lem. 7 and Ch. IV of it. |It holds.",
		"Add 2 tbsp. sugar, and 10 min. later the Aplo. lineatus.",
		"18 people died. |149 of the rest left. |and so did we.",
		"I met Bob. |4 people came. |We love Tom. |iPhone sales rose. |So do I. |we watch TV. |20 more left.",
		"(It rained. |We left.) |Sad :( Went home. |Fine (really).",
	} {
		text := strings.ReplaceAll(want, "|", "")
		for _, tokenizer := range []tokenize.Tokenizer{tokenize.English{}, tokenize.Characters{}} {
			if _, byCharacter := tokenizer.(tokenize.Characters); byCharacter && strings.Contains(text, ":)") {
				continue // an emoticon is recognised only as a token
			}
			got, done := "", 0
			for tokens := tokenizer.AppendTokens(nil, text); len(tokens) > 0; {
				tokens = tokens[tokenize.SentenceLen(text, tokens):]
				if len(tokens) > 0 {
					got, done = got+text[done:tokens[0].Start]+"|", tokens[0].Start
				}
			}
			if got += text[done:]; got != want {
				t.Errorf("%T:\n got %s\nwant %s", tokenizer, got, want)
			}
		}
	}
}

func TestSentenceLenLimits(t *testing.T) {
	text := strings.Repeat("山水", 3000)
	if n := tokenize.SentenceLen(text, tokenize.Characters{}.AppendTokens(nil, text)); n != 4096 {
		t.Errorf("got %d tokens of unpunctuated text, want 4096", n)
	}
	if n := tokenize.SentenceLen("", nil); n != 0 {
		t.Errorf("got %d of no tokens", n)
	}
}
