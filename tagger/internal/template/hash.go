package template

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/seqtag/seqtag/internal/layer"
)

// The seeds differ from run to run, so no text can be made to pass for another.
var (
	longSeed   = maphash.MakeSeed()
	shortSeeds = [2]uint64{rand.Uint64(), rand.Uint64()}
)

// A short value fits in 16 bytes along with its length. shortMasks keep its own bytes.
const maxShort = 15

var shortMasks = func() (masks [maxShort + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// hashValues hashes each value of a column, most of them with no branch on their length.
func hashValues(hashes []uint64, column *layer.Column) {
	text, hashes := column.Text, hashes[:len(column.Values)]
	for i, span := range column.Values {
		n := uint(span.End - span.Start)
		var low, high uint64
		switch {
		case n > maxShort:
			hashes[i] = maphash.String(longSeed, span.In(text))
			continue
		case span.Start+maxShort < len(text):
			window := text[span.Start:][:maxShort+1]
			low, high = uint64At(window)&shortMasks[n][0], uint64At(window[8:])&shortMasks[n][1]
		default:
			for k := span.End - 1; k >= span.Start; k-- {
				low, high = low<<8|uint64(text[k]), high<<8|low>>56
			}
		}
		high, low = bits.Mul64(low^shortSeeds[0], high^uint64(n)<<56^shortSeeds[1])
		hashes[i] = (high ^ low) * oddFactor
	}
}

const oddFactor = 0x9e3779b97f4a7c15

func uint64At(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
