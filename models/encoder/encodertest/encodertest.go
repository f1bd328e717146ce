// Package encodertest writes tiny checkpoints with random weights, so that tests need
// no download. Only Lookup writes a tokenizer.
package encodertest

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A Spec describes a checkpoint. Each field has a default.
type Spec struct {
	ModelType  string   // "bert", "roberta", "xlm-roberta" or "distilbert"
	Vocabulary int      // 100
	Positions  int      // 64, of which a sentence can fill all but two
	Depth      int      // 2
	Width      int      // 64
	Heads      int      // 2
	Inner      int      // 128
	Labels     []string // of a head for token classification; none by default
	Seed       uint64
}

// A Checkpoint can be changed before it is written.
type Checkpoint struct {
	Config  map[string]any
	Tensors map[string]Tensor
	Format  string // of the numbers: "F32", "F16" or "BF16"
	// AdapterLabels are those that the file names, if it is to be read as an adapter.
	AdapterLabels string

	random *rand.Rand
}

// A Tensor has its values row by row.
type Tensor struct {
	Shape  []int
	Values []float32
}

// New makes a checkpoint with the names that transformers gives.
func New(s Spec) *Checkpoint {
	modelType, vocabulary, positions := cmp.Or(s.ModelType, "bert"), cmp.Or(s.Vocabulary, 100), cmp.Or(s.Positions, 64)
	depth, width, heads, inner := cmp.Or(s.Depth, 2), cmp.Or(s.Width, 64), cmp.Or(s.Heads, 2), cmp.Or(s.Inner, 128)
	c := &Checkpoint{Tensors: map[string]Tensor{}, Format: "F32", random: rand.New(rand.NewPCG(s.Seed, 1))}
	c.Config = map[string]any{"num_hidden_layers": depth, "hidden_size": width, "num_attention_heads": heads, "intermediate_size": inner}
	prefix, class, layers := "bert.", "Bert", "encoder.layer."
	parts := []string{"attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense",
		"intermediate.dense", "output.dense", "attention.output.LayerNorm", "output.LayerNorm"}
	switch modelType {
	case "roberta", "xlm-roberta":
		prefix, class, positions = "roberta.", "Roberta", positions+2
		c.Config["pad_token_id"], c.Config["layer_norm_eps"] = 1, 1e-5
	case "distilbert":
		c.Config = map[string]any{"n_layers": depth, "dim": width, "n_heads": heads, "hidden_dim": inner}
		prefix, class, layers = "distilbert.", "DistilBert", "transformer.layer."
		parts = []string{"attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin",
			"ffn.lin1", "ffn.lin2", "sa_layer_norm", "output_layer_norm"}
	}
	c.Config["model_type"], c.Config["vocab_size"], c.Config["max_position_embeddings"] = modelType, vocabulary, positions

	c.draw(prefix+"embeddings.word_embeddings.weight", 0, 1, vocabulary, width)
	c.draw(prefix+"embeddings.position_embeddings.weight", 0, 0.3, positions, width)
	if modelType != "distilbert" {
		c.draw(prefix+"embeddings.token_type_embeddings.weight", 0, 0.3, 2, width)
	}
	c.norm(prefix+"embeddings.LayerNorm", width)
	for i := range depth {
		layer := fmt.Sprint(prefix, layers, i, ".")
		for _, part := range parts[:4] {
			c.dense(layer+part, width, width)
		}
		c.dense(layer+parts[4], inner, width)
		c.dense(layer+parts[5], width, inner)
		c.norm(layer+parts[6], width)
		c.norm(layer+parts[7], width)
	}
	if len(s.Labels) > 0 {
		labels := map[string]string{}
		for i, label := range s.Labels {
			labels[strconv.Itoa(i)] = label
		}
		c.Config["id2label"], c.Config["architectures"] = labels, []string{class + "ForTokenClassification"}
		c.dense("classifier", len(labels), width)
	}
	return c
}

func (c *Checkpoint) dense(name string, outputs, inputs int) {
	c.draw(name+".weight", 0, 1/math.Sqrt(float64(inputs)), outputs, inputs)
	c.draw(name+".bias", 0, 0.1, outputs)
}

func (c *Checkpoint) norm(name string, width int) {
	c.draw(name+".weight", 1, 0.1, width)
	c.draw(name+".bias", 0, 0.1, width)
}

// draw takes numbers that every processor computes alike.
func (c *Checkpoint) draw(name string, mean, deviation float64, shape ...int) {
	size := 1
	for _, n := range shape {
		size *= n
	}
	values := make([]float32, size)
	for i := range values {
		uniform := float64(c.random.IntN(2001)-1000) / 1000
		values[i] = float32(mean + float64(uniform*deviation*math.Sqrt(3)))
	}
	c.Tensors[name] = Tensor{shape, values}
}

// Files returns the contents of config.json and model.safetensors, by name. The
// tensors are not aligned, as in some real checkpoints.
func (c *Checkpoint) Files(t testing.TB) map[string][]byte {
	t.Helper()
	entries := map[string]any{"__metadata__": map[string]string{"format": "pt", "labels": c.AdapterLabels}}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(c.Tensors)) {
		start := len(data)
		for _, v := range c.Tensors[name].Values {
			data = c.appendNumber(data, v)
		}
		entries[name] = map[string]any{"dtype": c.Format, "shape": c.Tensors[name].Shape, "data_offsets": []int{start, len(data)}}
	}
	header := marshal(t, entries)
	if len(header)%2 == 0 {
		header = append(header, ' ')
	}
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	return map[string][]byte{"config.json": marshal(t, c.Config), "model.safetensors": slices.Concat(length, header, data)}
}

// appendNumber rounds towards zero.
func (c *Checkpoint) appendNumber(data []byte, v float32) []byte {
	switch c.Format {
	case "BF16":
		return binary.LittleEndian.AppendUint16(data, uint16(math.Float32bits(v)>>16))
	case "F16":
		bits := math.Float32bits(v * 0x1p-112)
		return binary.LittleEndian.AppendUint16(data, uint16(bits>>16&0x8000|bits>>13&0x7fff))
	}
	return binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
}

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Write puts the files in a new temporary folder, and returns it.
func (c *Checkpoint) Write(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	for name, contents := range c.Files(t) {
		if err := os.WriteFile(filepath.Join(folder, name), contents, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// Real returns the folder of a checkpoint such as "FacebookAI/roberta-base", in the
// hub cache that SEQTAG_CHECKPOINTS names. Without that variable it skips the test.
func Real(t testing.TB, name string) string {
	t.Helper()
	cache := os.Getenv("SEQTAG_CHECKPOINTS")
	if cache == "" {
		t.Skip("SEQTAG_CHECKPOINTS is not set")
	}
	folder := filepath.Join(cache, "models--"+strings.ReplaceAll(name, "/", "--"))
	commit, err := os.ReadFile(filepath.Join(folder, "refs", "main"))
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, "snapshots", string(commit))
}
