// Package amd64 writes the AVX2 kernels, through avo.
package amd64

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"

	"github.com/mmcloughlin/avo/build"
)

// topics holds the function that writes the kernels of each file.
var topics = map[string]func(){
	"chain":       chainKernels,
	"decode":      decodeKernels,
	"elementwise": elementwiseKernels,
	"narrow":      narrowKernels,
	"segmenter":   segmenterKernels,
	"sparse":      sparseKernels,
	"text":        textKernels,
	"viterbi":     viterbiKernels,
}

// Write writes a topic's assembly to stem.s, and its declarations to stem.go.
func Write(topic, stem string) error {
	write, known := topics[topic]
	if !known {
		return fmt.Errorf("there is no topic %q for amd64", topic)
	}
	err := errors.Join(flag.Set("pkg", filepath.Base(filepath.Dir(stem))), flag.Set("out", stem+".s"), flag.Set("stubs", stem+".go"))
	if err != nil {
		return err
	}
	build.ConstraintExpr("amd64,!purego")
	write()
	build.Generate()
	return nil
}
