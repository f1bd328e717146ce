package encoder_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/models/encoder"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

func load(folder string) error {
	c, err := encoder.Open(folder)
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = c.Encoder(encoder.Options{}, 0)
	return err
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestWaysToSaveACheckpointAgree(t *testing.T) {
	encode := func(change func(*encodertest.Checkpoint)) []float32 {
		c := encodertest.New(encodertest.Spec{})
		change(c)
		return must(open(t, c.Write(t)).EncodePlain(encoder.Options{}, randomSentences(9)))
	}
	want := encode(func(*encodertest.Checkpoint) {})
	for format, tolerance := range map[string]float64{"F16": 0.002, "BF16": 0.016} {
		if d := distance(encode(func(c *encodertest.Checkpoint) { c.Format = format }), want); !(d < tolerance) {
			t.Errorf("%s is %g apart", format, d)
		}
	}
	for _, names := range [][]string{{"bert.", ""}, {"Norm.weight", "Norm.gamma", "Norm.bias", "Norm.beta"}} {
		got := encode(func(c *encodertest.Checkpoint) {
			renamed := map[string]encodertest.Tensor{}
			for name, tensor := range c.Tensors {
				renamed[strings.NewReplacer(names...).Replace(name)] = tensor
			}
			c.Tensors = renamed
		})
		if !slices.Equal(got, want) {
			t.Errorf("renaming %q changes the vectors", names)
		}
	}
}

func TestBadConfigurationsAreRefused(t *testing.T) {
	for _, test := range []struct {
		key   string
		value any
		want  string
	}{
		{"model_type", "deberta-v2", `"deberta-v2" is not supported: use a BERT`},
		{"hidden_act", "relu", `"relu" is not supported`},
		{"position_embedding_type", "relative_key", `"relative_key" is not supported`},
		{"is_decoder", true, "is a decoder"},
		{"hidden_size", "wide", "hidden_size"},
		{"hidden_size", 128, "config.json implies [100 128]"},
		{"num_attention_heads", 0, "number of heads is 0"},
		{"num_attention_heads", 5, "among 5 heads"},
		{"num_hidden_layers", 3, "layer.2.attention.self.query.weight is missing"},
		{"num_hidden_layers", 1 << 30, "number of layers"},
		{"vocab_size", -1, "number of pieces"},
		{"max_position_embeddings", 4, "number of positions is 2"},
		{"max_position_embeddings", math.MaxInt, "config.json implies"},
		{"type_vocab_size", 0, "type_vocab_size"},
		{"pad_token_id", -5, "pad_token_id"},
		{"layer_norm_eps", 0, "epsilon"},
	} {
		c := encodertest.New(encodertest.Spec{ModelType: "roberta"})
		c.Config[test.key] = test.value
		wantError(t, load(c.Write(t)), test.want)
	}
	wantError(t, encoder.CheckConfig([]byte(`{"model_type": "t5", "hidden_size": [1]}`)), "not supported")
}

func TestAConfigurationMayStartWithAByteOrderMark(t *testing.T) {
	text := encodertest.New(encodertest.Spec{}).Files(t)[encoder.ConfigFile]
	if err := encoder.CheckConfig(append([]byte("\uFEFF"), text...)); err != nil {
		t.Error(err)
	}
}

func TestBadNumbersAreRefused(t *testing.T) {
	for format, value := range map[string]float64{"F32": math.NaN(), "BF16": 1e30, "F16": math.Inf(-1)} {
		for _, name := range []string{"bert.embeddings.word_embeddings.weight", "bert.encoder.layer.1.output.dense.bias"} {
			c := encodertest.New(encodertest.Spec{})
			c.Format = format
			c.Tensors[name].Values[7] = float32(value)
			wantError(t, load(c.Write(t)), name+" holds")
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	c := encodertest.New(encodertest.Spec{})
	folder, good := c.Write(t), c.Files(t)[encoder.WeightsFile]
	path := filepath.Join(folder, encoder.WeightsFile)
	replace := func(old, new string) []byte { return bytes.Replace(good, []byte(old), []byte(new), 1) }
	for _, test := range []struct {
		file []byte
		want string
	}{
		{nil, "cut short"},
		{good[:100], "cut short"},
		{good[:len(good)-1], "cut short"},
		{[]byte("version https://git-lfs.github.com/spec/v1\n"), "not in the safetensors format"},
		{replace("[0,256]", "[256,0]"), "not in the safetensors format"},
		{replace("[0,256]", "[0,999]"), "not in the safetensors format"},
		{replace("[0,256]", "[0,252]"), "do not fit its shape"},
		{replace("F32", "I32"), "use a checkpoint in F32"},
	} {
		if err := os.WriteFile(path, test.file, 0o644); err != nil {
			t.Fatal(err)
		}
		wantError(t, load(folder), test.want)
	}
	for name, want := range map[string]string{"pytorch_model.bin": "pickled", "model.safetensors.index.json": "several files", "other": encoder.WeightsFile} {
		folder := c.Write(t)
		if err := os.Rename(filepath.Join(folder, encoder.WeightsFile), filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
		wantError(t, load(folder), want)
	}
}

func TestHead(t *testing.T) {
	labels := strings.Fields("O a b c d e f g h i j k")
	c := encodertest.New(encodertest.Spec{Labels: labels})
	head := must(open(t, c.Write(t)).Head())
	if !slices.Equal(head.Labels, labels) || !slices.Equal(head.Weights, c.Tensors["classifier.weight"].Values) || !slices.Equal(head.Bias, c.Tensors["classifier.bias"].Values) {
		t.Errorf("got %v", head)
	}
	delete(c.Config["id2label"].(map[string]string), "3")
	_, err := open(t, c.Write(t)).Head()
	wantError(t, err, "no name for label 3")

	c.Config["architectures"] = []string{"BertForSequenceClassification"}
	for _, c := range []*encodertest.Checkpoint{c, encodertest.New(encodertest.Spec{})} {
		if _, err := open(t, c.Write(t)).Head(); !errors.Is(err, encoder.ErrNoHead) {
			t.Errorf("got %v", err)
		}
	}
}
