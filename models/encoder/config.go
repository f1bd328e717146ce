package encoder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
)

// A config is a checkpoint's config.json.
type config struct {
	Architectures []string          `json:"architectures"`
	Labels        map[string]string `json:"id2label"`
	Vocabulary    int               `json:"vocab_size"`
	Positions     int               `json:"max_position_embeddings"`
	Depth         int               `json:"num_hidden_layers"`
	Width         int               `json:"hidden_size"`
	Heads         int               `json:"num_attention_heads"`
	Inner         int               `json:"intermediate_size"`
	TokenTypes    int               `json:"type_vocab_size"`
	Epsilon       float32           `json:"layer_norm_eps"`
	Activation    string            `json:"hidden_act"`
	PositionType  string            `json:"position_embedding_type"`
	IsDecoder     bool              `json:"is_decoder"`
	PadPiece      int               `json:"pad_token_id"`

	// DistilBERT has its own words.
	DistilDepth      int    `json:"n_layers"`
	DistilWidth      int    `json:"dim"`
	DistilHeads      int    `json:"n_heads"`
	DistilInner      int    `json:"hidden_dim"`
	DistilActivation string `json:"activation"`
}

// A family says what its checkpoints call their tensors.
type family struct {
	prefix, layer                string
	query, key, value, merge     string
	expand, contract             string
	attentionNorm, endNorm       string
	hasTypes, countsAfterPadding bool
}

var bert = family{
	prefix: "bert.", layer: "encoder.layer.",
	query: "attention.self.query", key: "attention.self.key", value: "attention.self.value", merge: "attention.output.dense",
	expand: "intermediate.dense", contract: "output.dense",
	attentionNorm: "attention.output.LayerNorm", endNorm: "output.LayerNorm",
	hasTypes: true,
}

var distilBERT = family{
	prefix: "distilbert.", layer: "transformer.layer.",
	query: "attention.q_lin", key: "attention.k_lin", value: "attention.v_lin", merge: "attention.out_lin",
	expand: "ffn.lin1", contract: "ffn.lin2",
	attentionNorm: "sa_layer_norm", endNorm: "output_layer_norm",
}

const useInstead = "use a BERT, RoBERTa, XLM-R or DistilBERT checkpoint, such as FacebookAI/roberta-base"

// configure reads config.json. What it leaves out is as transformers assumes.
func (c *Checkpoint) configure(text []byte) error {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	// Other architectures give the same keys other types, so their name comes first.
	var kind struct {
		ModelType string `json:"model_type"`
	}
	if err := json.Unmarshal(text, &kind); err != nil {
		return err
	}
	switch kind.ModelType {
	case "bert":
		c.family = bert
	case "roberta", "xlm-roberta":
		c.family = bert
		c.family.prefix, c.family.countsAfterPadding = "roberta.", true
	case "distilbert":
		c.family = distilBERT
	default:
		return fmt.Errorf("the model_type %q is not supported: %s", kind.ModelType, useInstead)
	}

	f := &c.config
	*f = config{Positions: 512, TokenTypes: 2, Epsilon: 1e-12, Activation: "gelu", PositionType: "absolute", PadPiece: 1}
	if err := json.Unmarshal(text, f); err != nil {
		return err
	}
	if c.family == distilBERT {
		f.Depth, f.Width, f.Heads, f.Inner = f.DistilDepth, f.DistilWidth, f.DistilHeads, f.DistilInner
		f.Activation, f.Epsilon = cmp.Or(f.DistilActivation, "gelu"), 1e-12
	}
	switch {
	case f.Activation != "gelu":
		return fmt.Errorf("the activation %q is not supported, only \"gelu\": %s", f.Activation, useInstead)
	case f.PositionType != "absolute":
		return fmt.Errorf("the position_embedding_type %q is not supported, only \"absolute\": %s", f.PositionType, useInstead)
	case f.IsDecoder:
		return fmt.Errorf("the model is a decoder: %s", useInstead)
	case f.TokenTypes < 1:
		return fmt.Errorf("the type_vocab_size is %d, and must be 1 or more", f.TokenTypes)
	}
	if c.family.countsAfterPadding {
		if f.PadPiece < 0 || f.PadPiece >= f.Positions {
			return fmt.Errorf("the pad_token_id is %d, and must be one of the %d positions", f.PadPiece, f.Positions)
		}
		c.firstPosition = f.PadPiece + 1
	}
	c.shape = shape{f.Vocabulary, min(f.Positions-c.firstPosition, maxPositions), f.Depth, f.Width, f.Heads, f.Inner, f.Epsilon}
	return c.shape.check()
}
