package encoder_test

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seqtag/seqtag/internal/wire"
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

// RoBERTa's norms make a few dimensions tens of times larger than the rest.
func TestLargeDimensionsCostLittle(t *testing.T) {
	files := encodertest.New(encodertest.Spec{Depth: 1, Width: 128})
	files.Tensors["bert.embeddings.LayerNorm.bias"].Values[5] = 100
	for _, part := range []string{"query", "key", "value"} {
		weights := files.Tensors["bert.encoder.layer.0.attention.self."+part+".weight"].Values
		for i := 5; i < len(weights); i += 128 {
			weights[i] /= 100
		}
	}
	files.Tensors["bert.encoder.layer.0.attention.output.LayerNorm.weight"].Values[5] = 0
	c, sentences := open(t, files.Write(t)), randomSentences(20)
	got := must(must(c.Encoder(encoder.Options{}, 0)).Encode(nil, sentences, 0))
	if d := distance(got, must(c.EncodePlain(encoder.Options{}, sentences))); !(d < 0.02) {
		t.Errorf("%g apart", d)
	}
}

func tiny(t testing.TB, spec encodertest.Spec) *encoder.Encoder {
	return must(open(t, encodertest.New(spec).Write(t)).Encoder(encoder.Options{Start: 2, End: 3}, 0))
}

func TestVectorsDependOnTheSentenceAlone(t *testing.T) {
	e := tiny(t, encodertest.Spec{Width: 48, Heads: 3})
	sentences := randomSentences(5, 1, 0, 30, 61, 2, 200, 17, 9, 62, 40, 3)
	want := []float32{7}
	for _, sentence := range sentences {
		want = must(e.Encode(want, [][]int32{sentence}, 1))
	}
	for threads := 1; threads <= 5; threads++ {
		dirty := slices.Repeat([]float32{7}, len(want))
		if got := must(e.Encode(dirty[:1], sentences, threads)); !slices.Equal(got, want) {
			t.Errorf("they differ when packed, on %d threads", threads)
		}
	}
}

// The kernels' twins are held equal one by one. This holds the whole, on each
// architecture that the tests run on.
func TestEveryProcessorGivesTheSameBytes(t *testing.T) {
	e := tiny(t, encodertest.Spec{Width: 96, Heads: 4})
	var w wire.Writer
	e.Write(&w)
	vectors := must(e.Encode(nil, randomSentences(7, 40), 1))
	sum := sha256.Sum256(must(binary.Append(w.AppendArrays(w.Data), binary.LittleEndian, vectors)))
	if got := fmt.Sprintf("%.8x", sum); got != "0f0d75dc4a22b3ce" {
		t.Errorf("the hash is %s", got)
	}
}

func TestEachPieceOfALongTextIsReadAmongItsNeighbours(t *testing.T) {
	const size, margin = 16, 2
	e := tiny(t, encodertest.Spec{Positions: size + 2, Depth: 1})
	vector := func(vectors []float32, i int) []float32 { return vectors[i*e.Width():][:e.Width()] }
	for n := size; n < 4*size; n++ {
		text := randomSentences(n)[0]
		got := must(e.Encode(nil, [][]int32{text}, 1))
		found := make([]bool, n)
		for start := 0; start+size <= n; start++ {
			alone := must(e.Encode(nil, [][]int32{text[start : start+size]}, 1))
			for i := start; i < start+size; i++ {
				surrounded := start <= max(i-margin, 0) && min(i+margin, n-1) < start+size
				found[i] = found[i] || surrounded && slices.Equal(vector(got, i), vector(alone, i-start))
			}
		}
		if i := slices.Index(found, false); i >= 0 || len(got) != n*e.Width() {
			t.Errorf("%d pieces: %d values, and no window for piece %d", n, len(got), i)
		}
	}
}

func TestTheMeanIsOfTheChosenLayers(t *testing.T) {
	files := encodertest.New(encodertest.Spec{Depth: 4})
	delete(files.Tensors, "bert.encoder.layer.3.output.dense.weight") // so it cannot have been read
	c := open(t, files.Write(t))
	encode := func(layers ...int) []float32 {
		return must(must(c.Encoder(encoder.Options{Layers: layers}, 0)).Encode(nil, randomSentences(6), 1))
	}
	first, third := encode(1), encode(3)
	for i, got := range encode(1, 3) {
		if want := (first[i] + third[i]) / 2; got != want {
			t.Fatalf("value %d is %g, want %g", i, got, want)
		}
	}
}

func TestBadOptionsAndPiecesAreRefused(t *testing.T) {
	c := open(t, encodertest.New(encodertest.Spec{}).Write(t))
	for _, options := range []encoder.Options{{Layers: []int{0}}, {Layers: []int{3}}, {Layers: []int{2, 1}}, {Layers: []int{1, 1}}, {Start: -1}, {End: 100}} {
		if _, err := c.Encoder(options, 0); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
	for _, piece := range []int32{-1, 100} {
		if _, err := must(c.Encoder(encoder.Options{}, 0)).Encode(nil, [][]int32{{5}, {piece}}, 1); err == nil {
			t.Errorf("piece %d was taken", piece)
		}
	}
}

func TestAStoredEncoderGivesTheSameVectors(t *testing.T) {
	c := open(t, encodertest.New(encodertest.Spec{ModelType: "roberta", Depth: 3, Width: 40}).Write(t))
	e := must(c.Encoder(encoder.Options{Layers: []int{1, 2}, Start: 4, End: 9}, 0))
	var w wire.Writer
	e.Write(&w)
	r := w.Reader()
	stored, sentences := must(encoder.Read(r)), randomSentences(3, 70)
	if r.Finish() != nil || !slices.Equal(must(stored.Encode(nil, sentences, 1)), must(e.Encode(nil, sentences, 1))) {
		t.Error("they differ")
	}
}

func TestDamageGivesAnErrorOrFiniteVectors(t *testing.T) {
	var w wire.Writer
	tiny(t, encodertest.Spec{Depth: 1}).Write(&w)
	data, arrays := string(w.Data), string(w.AppendArrays(nil))
	if _, err := encoder.Read(wire.NewReader(data, arrays[:len(arrays)-1])); !errors.Is(err, wire.ErrDamaged) {
		t.Errorf("cut short: %v", err)
	}
	try := func(data, arrays string) {
		if e, err := encoder.Read(wire.NewReader(data, arrays)); err == nil {
			vectors, _ := e.Encode(nil, randomSentences(5), 1)
			if slices.ContainsFunc(vectors, func(v float32) bool { return v-v != 0 }) {
				t.Fatal("a value is not finite")
			}
		}
	}
	for i := range len(data) {
		for _, b := range []byte{0, 1, data[i] - 1, data[i] + 1, 0x7f, 0xff} {
			try(data[:i]+string([]byte{b})+data[i+1:], arrays)
		}
	}
	for i := 0; i < len(arrays); i += 256 {
		try(data, arrays[:i]+"\xff\xff\xff\xff"+arrays[i+4:])
	}
}

func BenchmarkEncode(b *testing.B) {
	e := tiny(b, encodertest.Spec{Width: 768, Heads: 12, Inner: 3072, Positions: 512})
	for name, lengths := range map[string][]int{"one": {24}, "many": slices.Repeat([]int{24}, 20), "long": {510}} {
		sentences := randomSentences(lengths...)
		b.Run(name, func(b *testing.B) {
			var vectors []float32
			for b.Loop() {
				vectors = must(e.Encode(vectors[:0], sentences, 0))
			}
		})
	}
}
