package template

import (
	"strings"
	"testing"
)

func TestAWordIsSplitByWhatOtherWordsShow(t *testing.T) {
	stems := NewStems(
		strings.Fields("Evler evde okullar okulda gelde geldi kitaplar"),
		strings.Fields("ev ev okul okul gel gel kitap"),
		strings.Fields("N N N N V V N"))
	ts, err := Parse("U%fold.stem[0,0]-%fold.ending[0,0]/%fold.stemtags[0,0]/%fold.stemfit[0,0]", "test")
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]string{
		"OKULLER":  "Uokul-ler/N/N",
		"evdi":     "Uev-di/N/",  // that ending is a verb's
		"evler":    "Uev-ler/N/", // it alone has that ending
		"kitaplar": "U?-?/?/?",   // and this one that stem
		"kitapda":  "Ukitap-da/N/N",
	} {
		e := ts.NewExpander(Resources{Stems: stems}, WordTags{})
		e.Load(columnsOf([]string{word}))
		if got := e.Attribute(&ts.List[0], 0); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
	if NewStems([]string{"đi"}, []string{"đi"}, []string{"V"}) != nil {
		t.Error("words without endings gave stems")
	}
}
