//go:build !linux

package mapped

// PreferHugePages does nothing on this system.
func PreferHugePages[T any]([]T) {}
