package encoder_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/models/encoder"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

const adaptedMatrix, width, inner, rank = "encoder.layer.1.intermediate.dense", 64, 128, 2

// adapterOf has one term in each product, so that adding it rounds alike in any order.
func adapterOf(matrix string) *encodertest.Checkpoint {
	up, down := make([]float32, inner*rank), make([]float32, rank*width)
	for output := range inner {
		up[output*rank+output%rank] = float32(output%5) / 8
	}
	for i := range down {
		down[i] = float32(i%7-3) / 4
	}
	return &encodertest.Checkpoint{Format: "F16", AdapterLabels: "O B-PER", Tensors: map[string]encodertest.Tensor{
		matrix + ".lora_B.weight": {Shape: []int{inner, rank}, Values: up},
		matrix + ".lora_A.weight": {Shape: []int{rank, width}, Values: down},
		"classifier.weight":       {Shape: []int{2, width}, Values: make([]float32, 2*width)},
		"classifier.bias":         {Shape: []int{2}, Values: []float32{1, 2}},
	}}
}

func adaptedVectors(t *testing.T, base, adapter *encodertest.Checkpoint, o encoder.Options) ([]float32, error) {
	c, err := encoder.Open(base.Write(t))
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if adapter != nil {
		file := adapter.Files(t)[encoder.WeightsFile]
		head, err := c.Adapt(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return nil, err
		}
		if !slices.Equal(head.Labels, []string{"O", "B-PER"}) || !slices.Equal(head.Bias, []float32{1, 2}) {
			t.Errorf("the head is %v, %v", head.Labels, head.Bias)
		}
	}
	e, err := c.Encoder(o, 1)
	if err != nil {
		return nil, err
	}
	return e.Encode(nil, [][]int32{{5, 17, 3, 60}}, 1)
}

func TestAnAdapterGivesWhatMergedWeightsGive(t *testing.T) {
	base, adapter := encodertest.New(encodertest.Spec{Depth: 3}), adapterOf(adaptedMatrix)
	got, err := adaptedVectors(t, base, adapter, encoder.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if unchanged, _ := adaptedVectors(t, base, nil, encoder.Options{Layers: []int{2}}); slices.Equal(got, unchanged) {
		t.Error("the adapter changes nothing")
	}
	up, down := adapter.Tensors[adaptedMatrix+".lora_B.weight"].Values, adapter.Tensors[adaptedMatrix+".lora_A.weight"].Values
	weights := base.Tensors["bert."+adaptedMatrix+".weight"].Values
	for i := range weights {
		output, input := i/width, i%width
		weights[i] += up[output*rank+output%rank] * down[output%rank*width+input]
	}
	if want, _ := adaptedVectors(t, base, nil, encoder.Options{Layers: []int{2}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got[:4], want[:4])
	}
}

func TestAnAdapterForAnotherCheckpointIsRefused(t *testing.T) {
	for _, matrix := range []string{"encoder.layer.2.intermediate.dense", "encoder.layer.0.output.dense", "layers.0.dense"} {
		_, err := adaptedVectors(t, encodertest.New(encodertest.Spec{}), adapterOf(matrix), encoder.Options{})
		if err == nil || !strings.Contains(err.Error(), "the adapter") {
			t.Errorf("%s: got %v", matrix, err)
		}
	}
}
