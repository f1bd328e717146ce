package keywords

import (
	"strconv"
	"testing"
)

func TestARecurringPhraseOutlastsAFloodOfOthers(t *testing.T) {
	var d document
	d.reset(rarities{})
	const rounds = 30
	for round := range rounds {
		words := []word{{key: "message", class: noun}, {key: "queue", class: noun, continues: true}}
		for i := range mostRemembered / 20 {
			words = append(words, word{key: strconv.Itoa(i*rounds + round), class: noun})
		}
		d.add(words)
	}
	if pair := d.phrases[1]; len(d.phrases) > mostRemembered || pair.length != 2 || pair.count != rounds {
		t.Errorf("%d phrases are kept, and the second is %+v", len(d.phrases), pair)
	}
}
