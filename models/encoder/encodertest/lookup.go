package encodertest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Lookup returns the folder of a BERT that labels each piece whatever its context. An
// entry is a piece, or a piece, a slash and its label; the rest have the first label.
// The folder has a vocab.txt, and a tokenizer that keeps the case.
func Lookup(t testing.TB, labels []string, entries ...string) string {
	t.Helper()
	const width = 64
	entries = append([]string{"[UNK]", "[CLS]", "[SEP]"}, entries...)
	c := New(Spec{Vocabulary: len(entries), Labels: labels, Width: width, Depth: 1})
	for name, tensor := range c.Tensors {
		clear(tensor.Values) // so each layer passes its input on
		for i := 0; strings.HasSuffix(name, "LayerNorm.weight") && i < width; i++ {
			tensor.Values[i] = 1
		}
	}
	var vocabulary string
	for id, entry := range entries {
		piece, label, _ := strings.Cut(entry, "/")
		vocabulary += piece + "\n"
		c.Tensors["bert.embeddings.word_embeddings.weight"].Values[id*width+max(slices.Index(labels, label), 0)] = 1
	}
	for label := range labels {
		c.Tensors["classifier.weight"].Values[label*width+label] = 0.5
	}
	folder := c.Write(t)
	for name, text := range map[string]string{"vocab.txt": vocabulary, "tokenizer_config.json": `{"do_lower_case": false}`} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
