//go:build !purego

package neural

import "golang.org/x/sys/cpu"

// Every arm64 processor that Go runs on has NEON.
const hasAssembly = true

// productKernels returns those that the processor has. Dot products came with Armv8.2.
func productKernels() []productKernel {
	if cpu.ARM64.HasASIMDDP {
		return []productKernel{productNEON}
	}
	return nil
}
