// Command genasm writes the AVX2 kernels of internal/vec. Run it through
// `go generate ./internal/vec`. Each kernel's contract is on its exported
// wrapper there.
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	build.ConstraintExpr("amd64,!purego")
	sumRows()
	scatterRows()
	addBlocks()
	shiftRows()
	forward()
	backward()
	addProduct()
	viterbi()
	viterbiFour()
	trace()
	probeAll()
	exp()
	pairwise("addAVX2", build.VADDPD)
	pairwise("mulAVX2", build.VMULPD)
	round()
	dot32()
	addScaled32()
	build.Generate()
}
