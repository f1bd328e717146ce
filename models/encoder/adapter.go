package encoder

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// An adapter changes some of a checkpoint's matrices, each by the product of two thin ones,
// and brings a head. In its safetensors file, the matrix NAME.weight has NAME.lora_B.weight
// and NAME.lora_A.weight, without the model's prefix.
const (
	upSuffix   = ".lora_B.weight"
	downSuffix = ".lora_A.weight"
)

// Adapt merges an adapter into whatever is read from now on, and returns its head. The
// checkpoint loses the layers above the last one that is adapted, which the head reads.
func (c *Checkpoint) Adapt(file io.ReaderAt, size int64) (*Head, error) {
	adapter, err := readTensorFile(file, size)
	if err != nil {
		return nil, fmt.Errorf("the adapter: %w", err)
	}
	depth := 0
	for name := range adapter.tensors {
		var layer int
		if _, err := fmt.Sscanf(name, c.family.layer+"%d.", &layer); err == nil {
			depth = max(depth, layer+1)
		}
	}
	labels := strings.Fields(adapter.metadata["labels"])
	if depth == 0 || depth > c.depth || len(labels) == 0 {
		return nil, errors.New("the adapter names no labels, or was made for another checkpoint")
	}
	r := tensorReader{file: adapter}
	head := &Head{labels, r.whole(headName+".weight", len(labels), c.width), r.whole(headName+".bias", len(labels))}
	if r.err != nil {
		return nil, fmt.Errorf("the adapter: %w", r.err)
	}
	c.adapter, c.depth = adapter, depth
	return head, nil
}

// adapt adds the adapter's change, if it has one, to the weights of a dense layer.
func (l *loader) adapt(weights []float32, name string, outputs, inputs int) {
	name = strings.TrimPrefix(name, l.family.prefix)
	if l.err != nil || l.adapter == nil || len(l.adapter.tensors[name+downSuffix].Shape) == 0 {
		return
	}
	rank := l.adapter.tensors[name+downSuffix].Shape[0]
	own := tensorReader{file: l.adapter}
	up, down := own.whole(name+upSuffix, outputs, rank), own.whole(name+downSuffix, rank, inputs)
	if own.err != nil {
		l.err = fmt.Errorf("the adapter: %w", own.err)
		return
	}
	for output := range outputs {
		row := weights[output*inputs:][:inputs]
		for r, scale := range up[output*rank:][:rank] {
			for i, x := range down[r*inputs:][:inputs] {
				row[i] += float32(scale * x) // unfused, so that every processor agrees
			}
		}
	}
}
