package pieces

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/seqtag/seqtag/internal/wire"
)

func files(namesAndTexts ...string) fstest.MapFS {
	all := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		all[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return all
}

func mustRead(t testing.TB, checkpoint fs.FS) *Tokenizer {
	t.Helper()
	tokenizer, err := Read(checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

// stored returns a tokenizer as a model file gives it back.
func stored(t testing.TB, tokenizer *Tokenizer) *Tokenizer {
	t.Helper()
	var w wire.Writer
	tokenizer.Store(&w)
	r := w.Reader()
	tokenizer = Load(r)
	if err := r.Finish(); err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

// check takes texts, each followed by its pieces as ID:text.
func check(t *testing.T, tokenizer *Tokenizer, cases ...string) {
	t.Helper()
	tokenizer = stored(t, tokenizer)
	var memory Memory
	for i := 0; i < len(cases); i += 2 {
		var got []string
		for _, p := range tokenizer.Append(nil, cases[i], &memory) {
			got = append(got, fmt.Sprint(p.ID, ":", p.In(cases[i])))
		}
		if strings.Join(got, "|") != cases[i+1] {
			t.Errorf("%q gives %q, want %q", cases[i], strings.Join(got, "|"), cases[i+1])
		}
	}
}

const wordList = "[UNK]\n[CLS]\n[SEP]\na\nun\nunder\n##do\n##d\n中\n,\ncafe\n"

func TestWordPiece(t *testing.T) {
	for _, list := range []string{wordList, "\uFEFF" + strings.ReplaceAll(wordList, "\n", "\r\n")} {
		check(t, mustRead(t, files("vocab.txt", list)),
			"", "",
			"Undo underd", "4:Un|6:do|5:under|7:d",
			"undone a", "0:undone|3:a",
			"a中文,Café", "3:a|8:中|0:文|9:,|10:Café",
			"u\u200bn\xff", "4:u\u200bn",
			"[SEP]", "0:[|0:SEP|0:]",
			"a"+strings.Repeat("d", 100), "0:a"+strings.Repeat("d", 100))
	}
	cased := mustRead(t, files("vocab.txt", wordList, "tokenizer_config.json", `{"do_lower_case": false}`))
	check(t, cased.CoveringCapitals(), "A café", "3:A|0:café")
	check(t, cased, "A", "0:A")
}

func bytePairJSON() string {
	ids := map[string]int{"<s>": 256, "</s>": 257, "aa": 258, "Ġa": 259, "aab": 260, "'s": 261}
	for b, letter := range byteLetters() {
		ids[string(letter)] = b
	}
	vocabulary, _ := json.Marshal(ids)
	return `{"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
		"post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 256], "sep": ["</s>", 257], "trim_offsets": true, "add_prefix_space": false},
		"model": {"type": "BPE", "merges": ["a a", ["Ġ", "a"], "aa b", "' s"], "vocab": ` + string(vocabulary) + `}}`
}

func TestBytePair(t *testing.T) {
	check(t, mustRead(t, files("tokenizer.json", bytePairJSON())),
		"aaa aab", "258:aa|97:a|32:|260:aab",
		"b  a's", "98:b|32:|259:a|261:'s",
		"é", "195:é|169:é",
		"<s>", "60:<|115:s|62:>")
	check(t, mustRead(t, files("tokenizer.json", strings.ReplaceAll(bytePairJSON(), "false", "true"))), "a a", "259:a|259:a")
}

// unigramJSON has a normaliser that turns X into ab, and drops Y.
func unigramJSON() string {
	const size, leaf, value = 256, 1 << 8, 1 << 31
	trie := make([]uint32, size)
	trie['X'], trie['X'^128] = 128<<10|leaf|'X', value
	trie['Y'], trie['Y'^128] = 128<<10|leaf|'Y', value|2
	data, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, 4*size), binary.LittleEndian, trie)
	return `{"added_tokens": [{"content": "<s>", "special": true}],
		"normalizer": {"type": "Sequence", "normalizers": [
			{"type": "Precompiled", "precompiled_charsmap": "` + base64.StdEncoding.EncodeToString(append(data, "ab\x00"...)) + `"},
			{"type": "Strip", "strip_right": true}, {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "▁"}]},
		"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
		"post_processor": {"type": "TemplateProcessing", "special_tokens": {"<s>": {"ids": [0]}},
			"single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "<s>"}}]},
		"model": {"unk_id": 1, "vocab": [["<s>", 0], ["<unk>", 0], ["▁", -1], ["a", -3], ["b", -3], ["▁a", -2], ["ab", -5], ["bb", -1]]}}`
}

func TestUnigram(t *testing.T) {
	check(t, mustRead(t, files("tokenizer.json", unigramJSON())),
		"abb", "5:a|7:bb",
		"b   a ", "2:b|4:b|5: a",
		"Xb", "5:X|7:Xb",
		"bYb", "2:b|7:bYb",
		"a<s>b", "5:a|1:<s>|4:b")
}

func TestWhatIsNotSupportedIsRefusedByName(t *testing.T) {
	changed := func(text, from, to string) fstest.MapFS {
		return files("tokenizer.json", strings.Replace(text, from, to, 1))
	}
	configured := func(text string) fstest.MapFS { return files("vocab.txt", wordList, "tokenizer_config.json", text) }
	for want, checkpoint := range map[string]fstest.MapFS{
		"no tokenizer.json and no vocab.txt": files(),
		"tokenizer.json is damaged":          files("tokenizer.json", `{"model": `),
		"no vocabulary":                      files("tokenizer.json", `{}`),
		`lacks the piece "[SEP]"`:            files("vocab.txt", "[CLS]\n"),
		"for unknown text":                   files("vocab.txt", "[CLS]\n[SEP]\n"),
		"256 characters":                     files("vocab.txt", wordList+strings.Repeat("x", 257)),
		`added token "covid"`:                files("vocab.txt", wordList, "added_tokens.json", `{"covid": 11}`),
		"BertJapaneseTokenizer":              configured(`{"tokenizer_class": "BertJapaneseTokenizer"}`),
		"do_basic_tokenize":                  configured(`{"do_basic_tokenize": false}`),
		"never_split":                        configured(`{"never_split": ["a,"]}`),
		"WordLevel":                          changed(bytePairJSON(), "BPE", "WordLevel"),
		`"Whitespace"`:                       changed(bytePairJSON(), "ByteLevel", "Whitespace"),
		`"NFC"`:                              changed(bytePairJSON(), "{", `{"normalizer": {"type": "NFC"},`),
		"dropout":                            changed(bytePairJSON(), `"merges"`, `"dropout": 0.1, "merges"`),
		`lacks the piece "bb"`:               changed(bytePairJSON(), "a a", "b b"),
		"over the limit":                     changed(bytePairJSON(), `"aa":258`, `"aa":2000000000`),
		"begin and end":                      changed(bytePairJSON(), "257]", "900]"),
		"byte_fallback":                      changed(unigramJSON(), `"unk_id"`, `"byte_fallback": true, "unk_id"`),
		`"Lowercase"`:                        changed(unigramJSON(), "Strip", "Lowercase"),
		"prepend_scheme":                     changed(unigramJSON(), "always", "never"),
		"post-processor":                     changed(unigramJSON(), `"A"`, `"B"`),
		`added token "<s>"`:                  changed(unigramJSON(), "true", "false"),
		"normalizer is damaged":              changed(unigramJSON(), "AAQA", "AAgA"),
	} {
		if _, err := Read(checkpoint); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestADamagedTokenizerStaysInBounds(t *testing.T) {
	const text = " X aab's\tYbb  undo 中e\u0301\xff "
	random := rand.New(rand.NewPCG(1, 1))
	for _, checkpoint := range []fs.FS{files("vocab.txt", wordList), files("tokenizer.json", bytePairJSON()), files("tokenizer.json", unigramJSON())} {
		var w wire.Writer
		mustRead(t, checkpoint).Store(&w)
		for range 2000 {
			parts := [][]byte{append([]byte(nil), w.Data...), w.AppendArrays(nil)}
			for range 3 {
				part := parts[min(random.IntN(4), 1)]
				part[random.IntN(len(part))] = byte(random.Uint32())
			}
			r := wire.NewReader(string(parts[0]), string(parts[1]))
			tokenizer := Load(r)
			if r.Err() != nil {
				continue
			}
			for _, p := range tokenizer.Append(nil, text, new(Memory)) {
				if p.ID < 0 || int(p.ID) >= tokenizer.Size || p.Start < 0 || p.Start > p.End || p.End > len(text) {
					t.Fatalf("got %v of %d pieces", p, tokenizer.Size)
				}
			}
		}
	}
}
