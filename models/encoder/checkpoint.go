package encoder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Checkpoint is a folder as transformers saves it. Nothing in it is trusted.
type Checkpoint struct {
	shape
	config        config
	family        family
	firstPosition int
	file          *os.File
	tensors       *tensorFile
	adapter       *tensorFile // may be nil
}

// The files of a checkpoint that Open reads.
const (
	ConfigFile  = "config.json"
	WeightsFile = "model.safetensors"
)

// CheckConfig tells whether Open would take a config.json, so that a checkpoint can
// be refused before its weights are fetched.
func CheckConfig(text []byte) error { return new(Checkpoint).configure(text) }

// Open reads a checkpoint's configuration and its list of tensors.
func Open(folder string) (*Checkpoint, error) {
	c := new(Checkpoint)
	path := filepath.Join(folder, ConfigFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := c.configure(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.file, err = os.Open(filepath.Join(folder, WeightsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", folder, MissingWeights(func(name string) bool {
			_, err := os.Stat(filepath.Join(folder, name))
			return err == nil
		}, err))
	} else if err != nil {
		return nil, err
	}
	info, err := c.file.Stat()
	if err == nil {
		c.tensors, err = readTensorFile(c.file, info.Size())
	}
	if err != nil {
		c.Close()
		return nil, c.blame(err)
	}
	// A checkpoint without a head has no prefix.
	if _, ok := c.tensors.tensors[pieceTensor]; ok {
		c.family.prefix = ""
	}
	return c, nil
}

// MissingWeights says why a checkpoint has no WeightsFile, by the files that it has. If they do not show, it returns err.
func MissingWeights(has func(name string) bool, err error) error {
	for _, other := range [][2]string{
		{"pytorch_model.bin", "pickled, and a pickle can run any code"},
		{WeightsFile + ".index.json", "split into several files"},
	} {
		if has(other[0]) {
			return fmt.Errorf("the weights are %s: load the model in transformers, and write one %s with save_pretrained(folder, max_shard_size=\"50GB\")", other[1], WeightsFile)
		}
	}
	return err
}

// Close closes the file of weights. What was made from it stays usable.
func (c *Checkpoint) Close() error { return c.file.Close() }

func (c *Checkpoint) blame(err error) error { return fmt.Errorf("%s: %w", c.file.Name(), err) }

// A Head scores labels from the last layer's vector of a piece.
type Head struct {
	Labels  []string
	Weights []float32 // a row of Width for each label
	Bias    []float32
}

const headName = "classifier"

// ErrNoHead means that a checkpoint was not fine-tuned to label tokens.
var ErrNoHead = errors.New("the checkpoint has no head for token classification")

// Head reads the head of a checkpoint for token classification.
func (c *Checkpoint) Head() (*Head, error) {
	// Heads that classify whole texts have tensors of the same names and shapes.
	isOther := func(name string) bool { return !strings.HasSuffix(name, "ForTokenClassification") }
	if i := slices.IndexFunc(c.config.Architectures, isOther); i >= 0 {
		return nil, fmt.Errorf("%w: it is a %q", ErrNoHead, c.config.Architectures[i])
	}
	if _, ok := c.tensors.tensors[headName+".weight"]; !ok {
		return nil, ErrNoHead
	}
	labels, err := c.config.labels()
	if err != nil {
		return nil, err
	}
	l := c.newLoader()
	head := l.dense(headName, len(labels), c.width)
	if l.err != nil {
		return nil, c.blame(l.err)
	}
	return &Head{labels, head.weights, head.bias}, nil
}

func (f *config) labels() ([]string, error) {
	if len(f.Labels) == 0 {
		return []string{"LABEL_0", "LABEL_1"}, nil // transformers does not save its default
	}
	labels := make([]string, len(f.Labels))
	for i := range labels {
		labels[i] = f.Labels[strconv.Itoa(i)]
		if labels[i] == "" {
			return nil, fmt.Errorf("id2label in %s has no name for label %d", ConfigFile, i)
		}
	}
	return labels, nil
}

// A tensorReader reads in float32. After its first failure it returns empty
// values, so callers check err before they use any.
type tensorReader struct {
	file *tensorFile
	err  error
}

// A loader reads the parts of a checkpoint.
type loader struct {
	*Checkpoint
	tensorReader
}

func (c *Checkpoint) newLoader() *loader { return &loader{c, tensorReader{file: c.tensors}} }

// A dense has a row of weights for each output.
type dense struct{ weights, bias []float32 }

type floatLayer struct {
	query, key, value, merge dense
	expand, contract         dense
	attentionNorm, endNorm   norm
}

const pieceTensor = "embeddings.word_embeddings.weight"

func (r *tensorReader) find(name string, shape ...int) (t tensor) {
	if r.err == nil {
		t, r.err = r.file.find(name, shape...)
	}
	return t
}

func (r *tensorReader) rows(t tensor, first, count int) []float32 {
	if r.err != nil {
		return nil
	}
	values := make([]float32, count*t.columns)
	r.err = t.read(values, first)
	return values
}

func (r *tensorReader) whole(name string, shape ...int) []float32 {
	t := r.find(name, shape...)
	return r.rows(t, 0, t.rows)
}

func (l *loader) dense(name string, outputs, inputs int) dense {
	weights := l.whole(name+".weight", outputs, inputs)
	l.adapt(weights, name, outputs, inputs)
	return dense{weights, l.whole(name+".bias", outputs)}
}

func (l *loader) norm(name string) norm {
	if _, ok := l.tensors.tensors[name+".gamma"]; ok {
		return norm{l.whole(name+".gamma", l.width), l.whole(name+".beta", l.width)}
	}
	return norm{l.whole(name+".weight", l.width), l.whole(name+".bias", l.width)}
}

// embeddings returns the pieces' vectors unread, the positions' with the first token
// type added, and the norm that follows them.
func (l *loader) embeddings() (pieces tensor, positions []float32, n norm) {
	name := l.family.prefix + "embeddings."
	pieces = l.find(l.family.prefix+pieceTensor, l.vocabulary, l.width)
	positions = l.rows(l.find(name+"position_embeddings.weight", l.config.Positions, l.width), l.firstPosition, l.positions)
	if l.family.hasTypes {
		firstType := l.rows(l.find(name+"token_type_embeddings.weight", l.config.TokenTypes, l.width), 0, 1)
		for row := range slices.Chunk(positions, l.width) {
			add(row, firstType)
		}
	}
	return pieces, positions, l.norm(name + "LayerNorm")
}

func (l *loader) layer(i int) floatLayer {
	f := &l.family
	name := f.prefix + f.layer + strconv.Itoa(i) + "."
	return floatLayer{
		query:         l.dense(name+f.query, l.width, l.width),
		key:           l.dense(name+f.key, l.width, l.width),
		value:         l.dense(name+f.value, l.width, l.width),
		merge:         l.dense(name+f.merge, l.width, l.width),
		expand:        l.dense(name+f.expand, l.inner, l.width),
		contract:      l.dense(name+f.contract, l.width, l.inner),
		attentionNorm: l.norm(name + f.attentionNorm),
		endNorm:       l.norm(name + f.endNorm),
	}
}
