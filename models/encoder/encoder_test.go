package encoder_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/seqtag/seqtag/models/encoder"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, folder string) *encoder.Checkpoint {
	t.Helper()
	c, err := encoder.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func randomSentences(lengths ...int) [][]int32 {
	random := rand.New(rand.NewPCG(1, 2))
	sentences := make([][]int32, len(lengths))
	for i, n := range lengths {
		for range n {
			sentences[i] = append(sentences[i], random.Int32N(100))
		}
	}
	return sentences
}

// distance is that of two vectors, as a share of the second's length.
func distance(got, want []float32) float64 {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	var apart, length float64
	for i, v := range want {
		apart += float64((got[i] - v) * (got[i] - v))
		length += float64(v * v)
	}
	return math.Sqrt(apart / length)
}

func TestEightBitsStayNearTheTwin(t *testing.T) {
	sentences := randomSentences(1, 0, 14, 15, 62, 63, 150)
	for _, spec := range []encodertest.Spec{
		{Depth: 3},
		{Depth: 3, ModelType: "roberta", Width: 128},
		{Depth: 3, ModelType: "distilbert", Width: 78, Heads: 3, Inner: 37},
		{Depth: 3, ModelType: "xlm-roberta", Width: 32, Heads: 8, Positions: 3},
	} {
		c := open(t, encodertest.New(spec).Write(t))
		for _, layers := range [][]int{nil, {1, 2}} {
			options := encoder.Options{Layers: layers, Start: 2, End: 3}
			got := must(must(c.Encoder(options, 0)).Encode(nil, sentences, 0))
			if d := distance(got, must(c.EncodePlain(options, sentences))); !(d < 0.05) {
				t.Errorf("%+v, layers %v: %g apart", spec, layers, d)
			}
		}
	}
}
