package scan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

type goldSentence struct {
	text string
	ends map[int]int // the end of the word at each start
}

// readGold reads a CoNLL-U file under $SEQTAG_DATA/corpora.
func readGold(t testing.TB, name string) []goldSentence {
	root := os.Getenv("SEQTAG_DATA")
	if root == "" {
		t.Skip("SEQTAG_DATA is not set")
	}
	data, err := os.ReadFile(filepath.Join(root, "corpora", name))
	if err != nil {
		t.Fatal(err)
	}
	var sentences []goldSentence
	done := 0
	for line := range strings.SplitSeq(string(data), "\n") {
		if text, ok := strings.CutPrefix(line, "# text = "); ok {
			sentences, done = append(sentences, goldSentence{text, map[int]int{}}), 0
		} else if fields := strings.Split(line, "\t"); len(fields) == 10 && !strings.ContainsAny(fields[0], "-.") {
			s := sentences[len(sentences)-1]
			start := done + strings.Index(s.text[done:], fields[1])
			done = start + len(fields[1])
			s.ends[start] = done
		}
	}
	return sentences
}

func TestEnglishAgreesWithEWT(t *testing.T) {
	var right, total int
	for _, s := range readGold(t, "ewt/dev.conllu") {
		tokens := tokenize.English{}.AppendTokens(nil, s.text)
		total += len(tokens) + len(s.ends)
		for _, token := range tokens {
			if s.ends[token.Start] == token.End {
				right++
			}
		}
	}
	f1 := 200 * float64(right) / float64(total)
	t.Logf("word F1 %.2f", f1)
	if !(f1 >= 99.2) {
		t.Error("want at least 99.2")
	}
}

// The treebanks differ among themselves on ranges and on marks within names, so a few bonds may be wrong.
func TestBondsAgreeWithChineseTreebanks(t *testing.T) {
	for _, name := range []string{"gsdsimp/dev.conllu", "zh-extra/cfl.conllu", "zh-extra/hk.conllu", "zh-extra/pud.conllu"} {
		var settled, wrong int
		for _, s := range readGold(t, name) {
			for _, u := range scan.AppendUnits(nil, s.text) {
				if u.Bond == scan.Free {
					continue
				}
				settled++
				if _, starts := s.ends[u.Start]; starts != (u.Bond == scan.Cut) {
					wrong++
					t.Logf("%s: wrong bond at byte %d of %s", name, u.Start, s.text)
				}
			}
		}
		if settled == 0 || wrong > settled/200 {
			t.Errorf("%s: %d of %d bonds are wrong", name, wrong, settled)
		}
	}
}
