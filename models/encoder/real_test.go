package encoder_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/models/encoder"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

// The figures come from tools/checkpoints/vectors.py.
func TestRealCheckpointsAgreeWithTransformers(t *testing.T) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/recorded.jsonl")))) {
		var want struct {
			encoder.Options
			Name   string
			Pieces []int32
			Stride int
			Sample []float32
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		sample := func(vectors []float32, err error) (values []float32) {
			for i := 0; i < len(must(vectors, err)); i += want.Stride {
				values = append(values, vectors[i])
			}
			return values
		}
		t.Run(want.Name, func(t *testing.T) {
			c, sentences := open(t, encodertest.Real(t, want.Name)), [][]int32{want.Pieces}
			plain := sample(c.EncodePlain(want.Options, sentences))
			for i, v := range want.Sample {
				if !(math.Abs(float64(plain[i]-v)) < 1e-3) {
					t.Errorf("the twin's value %d is %g, want %g", i, plain[i], v)
				}
			}
			got := sample(must(c.Encoder(want.Options, 0)).Encode(nil, sentences, 0))
			if d := distance(got, want.Sample); !(d < 0.08) {
				t.Errorf("8 bits are %g apart", d)
			}
		})
	}
}
