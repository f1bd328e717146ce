package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/tagger/internal/numeral"
)

// hanLen is the size of a common Han character.
const hanLen = 3

// joinSpelledNumbers binds the units of each number that is spelled out, such as 三点二五万亿 or 千分之五.
func joinSpelledNumbers(units []Unit, text string) {
	for n := range numeral.All(text) {
		i, found := slices.BinarySearchFunc(units, n.Start, func(u Unit, at int) int { return cmp.Compare(u.Start, at) })
		if !found {
			continue
		}
		if n.CutBefore {
			units[i].Bond = Cut
		}
		for i++; i < len(units) && units[i].Start < n.End; i++ {
			units[i].Bond = Joined
		}
		if n.CutAfter && i < len(units) && units[i].Bond == Free {
			units[i].Bond = Cut
		}
	}
}

// isHanOf reports whether one of the set's characters is at i.
func isHanOf(text string, i int, set string) bool {
	return i >= 0 && i+hanLen <= len(text) && text[i] >= 0xE0 && strings.Contains(set, text[i:i+hanLen])
}
