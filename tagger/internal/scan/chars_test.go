package scan

import (
	"testing"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

func TestScansOfEightBytesAgreeOnEveryByte(t *testing.T) {
	for c := range 256 {
		for at := range 18 {
			text := "AZazAZazAZazAZazAZ"[:at] + string([]byte{byte(c)}) + "zZ aaaaa"
			if lettersEnd(text, 0) != skip(text, 0, isASCIILetter) || ascii.IsAll(text) != (c < utf8.RuneSelf) {
				t.Fatalf("the scans differ on %q", text)
			}
		}
	}
}
