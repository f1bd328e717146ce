package tagger

import (
	"strings"

	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// Mask returns raw text with each entity replaced by its type, as [PER]. It hides every
// type unless WithEntities has chosen some, and long numbers that fail their check too.
// The model misses names, so the result is not sure to be anonymous.
func (m *model) Mask(text string) (string, error) {
	c := newCall(text)
	defer c.release()
	g := merger{model: m, text: text}
	return g.mask(func() error { return g.addPiece(c) }, nil)
}

// mask is like run, but returns the masked text. It notes in hidden, unless that is nil, what stands for each entity.
func (g *merger) mask(addSpans func() error, hidden map[string]string) (string, error) {
	var masked strings.Builder
	shown := 0
	g.masks = true
	g.give = func(e stage.Entity) error {
		mask := "[" + e.Type + "]"
		masked.WriteString(g.text[shown:max(shown, e.Start)])
		masked.WriteString(mask)
		shown = max(shown, e.End)
		if hidden != nil {
			hidden[e.In(g.text)] = mask
		}
		return nil
	}
	if err := g.run(addSpans); err != nil {
		return "", err
	}
	masked.WriteString(g.text[shown:])
	return masked.String(), nil
}
