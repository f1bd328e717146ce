package tagger

import (
	"bytes"
	"fmt"
	"io"
	"runtime/metrics"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/wire"
)

func contentsOf(m *Tagger) []byte {
	file := bytesOf(m)
	return file[headerBytes : len(file)-checksumBytes]
}

func parseContents(contents []byte) (*Tagger, error) {
	return Parse(string(seal(append(make([]byte, headerBytes), contents...))), wordLength)
}

func allocatedBy(work func()) uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	work()
	metrics.Read(sample)
	return sample[0].Value.Uint64() - before
}

// exercise makes every kind of call. An odd model may answer any with an error.
func exercise(m *Tagger) {
	const text = "a b 他在北京。"
	s := &corpus.Sentence{Words: []string{"a", "北京", "b"}, Attributes: [][]corpus.Attribute{{{Name: "size", Value: 2}}, nil, nil}}
	m.Tag(text)
	m.WithDict(dictionary("北京\tA", "京")).Search(text)
	m.WithoutScheme().Entities(text)
	m.Label(s, Query{NBest: 3, Marginals: true, Entities: true})
	m.Explain(s, 1)
	m.Expand(s)
	m.Strongest(2)
	m.Transitions()
	m.Info()
	m.Export(io.Discard)
}

func FuzzParse(f *testing.F) {
	english, chinese := slash("a/B-X b/I-X c/O", "c/O a/B-X"), slash("他/A 在/B 北京/A", "北京/A 大学/B")
	for _, m := range []*Tagger{
		train(english, Options{Templates: "U0:%x[0,0]\nU1:%lower[-1,0]/%tags[0,0]\nB\nB1:%x[0,0]\n"}),
		train(english, Options{Templates: wordAndMoves, Features: []Feature{wordLength}}),
		train(english, Options{Method: HMM, Order: 1}),
		train(english, Options{Method: HMM, Smoothing: new(0.0)}),
		train(chinese, Options{Method: HMM}),
		train(chinese, Options{Task: TaskSegment, Templates: wordAndMoves}),
		train(chinese, Options{Lexicon: smallLexicon(), Templates: wordAndMoves, L1: 0.3}),
		train(splitCharacters(chinese, false), Options{Templates: wordAndMoves}),
		train(parseCorpus(attributeCorpus, corpus.Options{Format: corpus.CRFsuite}), Options{}),
	} {
		f.Add(contentsOf(m))
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		var m *Tagger
		var err error
		used := allocatedBy(func() {
			if m, err = parseContents(contents); err == nil {
				exercise(m)
			}
		})
		allowed := 16<<20 + 2000*len(contents)
		if err == nil {
			// Transition tables are square, whatever the file holds of them.
			allowed += 400 * len(m.Labels()) * len(m.Labels())
		}
		if used > uint64(allowed) {
			t.Fatalf("%d bytes of contents made us allocate %d", len(contents), used)
		}
		if err != nil {
			return
		}
		saved := bytesOf(m)
		again, err := Parse(string(saved), wordLength)
		if err != nil || !bytes.Equal(bytesOf(again), saved) {
			t.Fatalf("the model changed when it was saved again: %v", err)
		}
	})
}

func TestInconsistentContentsAreRefused(t *testing.T) {
	r := wire.NewReader(string(contentsOf(train(slash("an/X ox/Y"), Options{Templates: wordAndMoves}))))
	head := r.Text()
	lexicon, vocabulary, segmenter, tags := r.Text(), r.Texts(), r.Text(), r.Text()
	var labels []string
	for i := range MaxLabels + 1 {
		labels = append(labels, fmt.Sprintf(`"%d"`, i))
	}
	for _, c := range []struct{ old, new, want string }{
		{`"X","Y"`, `"X","X"`, "damaged"},
		{`"X","Y"`, `"X",""`, "damaged"},
		{`"X","Y"`, strings.Join(labels, ","), "damaged"},
		{`"X","Y"`, strings.Join(labels[1:], ","), "damaged"},
		{`"columns":1`, `"columns":2000000000`, "damaged"},
		{`"split":"en"`, `"split":"segmenter"`, "damaged"},
		{`U0:%x[0,0]\n`, strings.Repeat(`U0:%x[0,0]\n`, maxSharing+1), "limit"},
		{`%x[0,0]`, `%match[0,0,\"^\\pL{900}$\"]`, "too large"},
	} {
		var w wire.Writer
		w.Text(strings.Replace(head, c.old, c.new, 1))
		w.Text(lexicon)
		w.Texts(vocabulary)
		w.Text(segmenter)
		w.Text(tags)
		if used := allocatedBy(func() { wantError(t, errorOf(parseContents(w.Data)), c.want) }); used > 4<<20 {
			t.Errorf("refusing %.30s took %d bytes", c.new, used)
		}
	}
}
