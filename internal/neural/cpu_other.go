package neural

const hasAssembly = false

var (
	multiplyAsm     = multiplyPlain
	addNormalizeAsm = addNormalizePlain
	geluAsm         = geluPlain
	softmaxAsm      = softmaxPlain
	rotateAsm       = rotatePlain
	roundAsm        = roundPlain
)

func productKernels() []productKernel { return nil }

func product() productKernel { return productPlain }
