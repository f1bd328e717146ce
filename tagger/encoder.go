package tagger

import (
	"slices"

	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// An Encoder is a pretrained BERT, RoBERTa, XLM-R or DistilBERT, for Options.Encoder.
//
// It keeps the vectors of every sentence that it is trained with, at about 3 KB a token,
// so that further runs need not compute them again. The models do not keep those.
// It is safe for concurrent use.
type Encoder struct {
	encoder *vectors.Encoder
	memo    vectors.Memo
}

// OpenEncoder reads a checkpoint from a folder as transformers saves it. Package hub
// fetches one by name. Threads is 0 for every core.
func OpenEncoder(folder string, threads int) (*Encoder, error) {
	c, err := vectors.Open(folder, vectors.NameOf(folder))
	if err != nil {
		return nil, err
	}
	defer c.Close()
	layers := usefulLayers(c.Depth(), c.Tokenizer.Chinese)
	c.Tokenizer = c.Tokenizer.CoveringCapitals()
	e, err := c.Encoder(layers, threads)
	if err != nil {
		return nil, err
	}
	return &Encoder{encoder: e}, nil
}

// usefulLayers returns those whose mean labels best. The last layers of a deep encoder serve
// its pretraining, unless its pieces are characters, which it must first join into words.
func usefulLayers(depth int, readsCharacters bool) []int {
	const shallow = 6
	top := depth
	if depth > shallow && !readsCharacters {
		top = depth * 2 / 3
	}
	step := max(depth/6, 1)
	return slices.Compact([]int{max(top-2*step, 1), max(top-step, 1), top})
}
