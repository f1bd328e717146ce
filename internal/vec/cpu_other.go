//go:build !amd64 || purego

package vec

const hasAVX2 = false

// These let the wrappers compile where there is no assembly to call.
var (
	sumRowsAVX2     = sumRowsPlain
	scatterRowsAVX2 = scatterRowsPlain
	addBlocksAVX2   = addBlocksPlain
	shiftRowsAVX2   = shiftRowsPlain
	forwardAVX2     = forwardPlain
	backwardAVX2    = backwardPlain
	addProductAVX2  = addProductPlain
	viterbiAVX2     = viterbiPlain
	viterbiFourAVX2 = viterbiFourPlain
	traceAVX2       = tracePlain
	expAVX2         = expPlain
	addAVX2         = addPlain
	mulAVX2         = mulPlain
	roundAVX2       = roundPlain
	dot32AVX2       = dot32Plain
	addScaled32AVX2 = addScaled32Plain
)

func probeAllAVX2([]uint32, []uint64, *uint64, int, uint64) {}
