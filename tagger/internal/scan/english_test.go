package scan_test

import (
	"strings"
	"testing"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

func TestEnglish(t *testing.T) {
	for _, c := range []struct{ kind, text, want string }{
		{"blank", " \t\n", ""},
		{"negation", "They don't, can’t, WON'T, shouldn't've", "They|do|n't|,|ca|n’t|,|WO|N'T|,|should|n't|'ve"},
		{"clitics", "I'm sure we’ll see Lee's and the cats'", "I|'m|sure|we|’ll|see|Lee|'s|and|the|cats|'"},
		{"no apostrophe", "im sure you cannot, dont, gonna", "i|m|sure|you|can|not|,|do|nt|,|gon|na"},
		{"its", "its a cat and its tail", "it|s|a|cat|and|its|tail"},
		{"possessive its", "its all-time high, its IT department, its then boss, its a priori case, its not-for-profit arm, its A grade",
			"its|all|-|time|high|,|its|IT|department|,|its|then|boss|,|its|a|priori|case|,|its|not|-|for|-|profit|arm|,|its|A|grade"},
		{"words like contractions", "his wont, the cant of it, is he wont to, Jony Ive, Dr. Im, HES, a gimme",
			"his|wont|,|the|cant|of|it|,|is|he|wont|to|,|Jony|Ive|,|Dr.|Im|,|HES|,|a|gimme"},
		{"contractions like words", "I cant, Bo wont be. Im in", "I|ca|nt|,|Bo|wo|nt|be|.|I|m|in"},
		{"signs", "fell to -4.75 (−3, -.5) x=-2 ±0.1, -5kg", "fell|to|-4.75|(|−3|,|-.5|)|x|=|-2|±0.1|,|-5|kg"},
		{"ranges", "3-5 500-1000 1525 -1594 5%-9% 3/18-3/20 F-16", "3|-|5|500|-|1000|1525|-|1594|5|%|-|9|%|3/18|-|3/20|F|-|16"},
		{"exponents", "10⁻³ 2.5e-3 10^6 5m² H₂O 1½", "10⁻³|2.5e-3|10^6|5|m²|H₂O|1½"},
		{"more dates", "2019-7-4 2024-03 18-Mar-2024 2024-03-18T10:30:00+08:00.", "2019-7-4|2024-03|18-Mar-2024|2024-03-18T10:30:00+08:00|."},
		{"stops without spaces", "1.install.2.restart Stop.Go it.Net a.com.It Node.js v18.17.0",
			"1|.|install|.|2|.|restart|Stop|.|Go|it|.|Net|a.com|.|It|Node.js|v18.17.0"},
		{"inner apostrophes", "O'Neill at 5 o'clock in the '90s, 80's", "O'Neill|at|5|o'clock|in|the|'90s|,|80's"},
		{"straight quotes", `She wrote "come home" and 'hurry' on it.`, `She|wrote|"|come|home|"|and|'|hurry|'|on|it|.`},
		{"curly quotes", "She wrote “come home” and ‘hurry’ on it.", "She|wrote|“|come|home|”|and|‘|hurry|’|on|it|."},
		{"quoted letter", "the letter 's' here", "the|letter|'|s|'|here"},
		{"abbreviations", "Mr. J. Lee, Ph.D., e.g. No. 5 in the U.S. Army", "Mr.|J.|Lee|,|Ph.D.|,|e.g.|No.|5|in|the|U.S.|Army"},
		{"words like abbreviations", "I said no. He sat. So did I. Yes", "I|said|no|.|He|sat|.|So|did|I|.|Yes"},
		{"final abbreviation", "cats, dogs, etc.", "cats|,|dogs|,|etc|."},
		{"hyphens", "well-known non-stop e-mail -- mid-1980s", "well|-|known|non-stop|e-mail|--|mid-1980s"},
		{"linked letters", "AT&T b/c and/or snake_case C++ C#", "AT&T|b/c|and|/|or|snake_case|C++|C#"},
		{"repeated marks", "Wait... what?!! *** ok", "Wait|...|what|?!!|***|ok"},
		{"emoticons", "fine:) ;-) :D <3 note:Do", "fine|:)|;-)|:D|<3|note|:|Do"},
		{"amounts", "US$4,300.50 is 17.5% of 1,2,3 or .5", "US$|4,300.50|is|17.5|%|of|1|,|2|,|3|or|.5"},
		{"dates and times", "12/31/1999 2024-01-05 10:30pm 1990-1995", "12/31/1999|2024-01-05|10:30|pm|1990|-|1995"},
		{"phone numbers", "+1 (713) 555-0100 or 713-555-0100.", "+1|(|713|)|555-0100|or|713-555-0100|."},
		{"units", "5kg 20minutes 21st 1990s 3D MP3", "5|kg|20|minutes|21st|1990s|3D|MP3"},
		{"addresses", "(see https://example.org/a_b?id=7), <a.b@example.org>.", "(|see|https://example.org/a_b?id=7|)|,|<|a.b@example.org|>|."},
		{"names with dots", "my-notes_2.pdf, a .doc, java.util.regex, done.Then", "my-notes_2.pdf|,|a|.doc|,|java.util.regex|,|done|.|Then"},
		{"handles", "@li_ming #golang #1", "@li_ming|#golang|#|1"},
		{"other scripts", "naïve Москва 北京，서울 in北京's", "naïve|Москва|北京|，|서울|in|北京|'s"},
		{"emoji", "here🚉🚉" + family + "!", "here|🚉|🚉|" + family + "|!"},
	} {
		if got := joined(tokenize.English{}.AppendTokens(nil, c.text)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.kind, got, c.want)
		}
	}
}

func BenchmarkEnglish(b *testing.B) {
	text := strings.Repeat(`They don't knock at Mr. Lee's door, because the well-known sign there says "closed until 10:30". `, 4)
	b.SetBytes(int64(len(text)))
	var tokens []tokenize.Token
	for b.Loop() {
		tokens = tokenize.English{}.AppendTokens(tokens[:0], text)
	}
}
