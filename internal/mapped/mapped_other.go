//go:build !unix

package mapped

import "os"

// Windows would not let a mapped model be replaced, so there a file is read.
func mapFile(*os.File, int) (*os.File, []byte) { return nil, nil }

func unmap([]byte) {}
