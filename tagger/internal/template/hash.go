package template

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/ascii"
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
	// A value near the end is read from a copy, which has room after it.
	var tail [2 * (maxShort + 1)]byte
	tailStart := max(len(text)-maxShort, 0)
	copy(tail[:], text[tailStart:])
	for i, span := range column.Values {
		n := uint(span.End - span.Start)
		if n > maxShort {
			hashes[i] = maphash.String(longSeed, span.In(text))
			continue
		}
		var low, high uint64
		if span.Start < tailStart {
			window := text[span.Start:][:maxShort+1]
			low, high = ascii.EightBytes(window), ascii.EightBytes(window[8:])
		} else {
			window := tail[span.Start-tailStart:][:maxShort+1]
			low, high = binary.LittleEndian.Uint64(window), binary.LittleEndian.Uint64(window[8:])
		}
		high, low = bits.Mul64(low&shortMasks[n][0]^shortSeeds[0], high&shortMasks[n][1]^uint64(n)<<56^shortSeeds[1])
		hashes[i] = (high ^ low) * oddFactor
	}
}

const oddFactor = 0x9e3779b97f4a7c15
