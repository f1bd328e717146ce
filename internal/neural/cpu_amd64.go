//go:build !purego

package neural

import "golang.org/x/sys/cpu"

var hasAssembly = cpu.X86.HasAVX2

// productKernels returns those that the processor has, the fastest first.
func productKernels() (kernels []productKernel) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI {
		kernels = append(kernels, productVNNI)
	}
	if hasAssembly {
		kernels = append(kernels, productAVX2)
	}
	return kernels
}
