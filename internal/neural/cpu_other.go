//go:build !(amd64 || arm64) || purego

package neural

const hasAssembly = false

var (
	multiplyAsm     = multiplyPlain
	addNormalizeAsm = addNormalizePlain
	scaleAsm        = scalePlain
	geluAsm         = geluPlain
	softmaxAsm      = softmaxPlain
	roundAsm        = roundPlain
)

func rotateAsm(x []float32, _ *[3 * lanes]float32) float32 { return rotatePlain(x) }

func productKernels() []productKernel { return nil }
