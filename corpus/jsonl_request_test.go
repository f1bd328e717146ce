package corpus

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestLoneTextIsWhatTheDecoderFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "北", " ", `"`, `\`, `\n`, "\t", "\x7f", "}", `","id":"`, `\ud83d`}
	fast := 0
	for range 5000 {
		line := []string{`{"text":"`, `{"text": "`, `{"text":`, `{"txt":"`}[random.IntN(4)]
		for range random.IntN(4) {
			line += pieces[random.IntN(len(pieces))]
		}
		line += []string{`"}`, `}`, `"`}[random.IntN(3)]
		if loneText([]byte(line)) != nil {
			fast++
		}
		got, _ := parseRecord([]byte(line))
		if want, _ := decodeRecord([]byte(line)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if fast == 0 {
		t.Error("no record took the fast path")
	}
}
