package tagger

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/modelfile"
)

func contentsOf(file []byte) []byte {
	return file[modelfile.HeaderBytes : len(file)-modelfile.ChecksumBytes]
}

// parseContents forges a valid checksum.
func parseContents(contents []byte, version uint32) (*Tagger, error) {
	return Parse(string(modelfile.Seal(append(make([]byte, modelfile.HeaderBytes), contents...), version)), wordLength)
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
	const text = "a b 他在北京大学。l'a"
	s := &corpus.Sentence{Words: []string{"a", "北京", "b"}, Attributes: [][]corpus.Attribute{{{Name: "size", Value: 2}}, nil, nil}}
	withDict := m.WithDict(dictionaryOf("北京\tA", "京", "a b\tX"))
	m.Tag(text)
	withDict.Search(text)
	withDict.Analyze(text, Query{Marginals: true, Entities: true, Stages: []string{"labels"}})
	m.WithoutScheme().Entities(text)
	if all, err := m.WithStage(AllColumns); err == nil {
		all.Analyze("Kediler uyudu.", Query{})
	}
	m.Label(s, Query{NBest: 3, Marginals: true, Entities: true})
	m.Explain(s, 1)
	m.Expand(s)
	m.Strongest(2)
	m.Transitions()
	m.Info()
	m.Export(io.Discard)
	if words, _ := (Language{Load: func() (*Tagger, error) { return m, nil }}).Lexicon(); words != nil {
		words.With(nil)
	}
}

func seedFiles() (files [][]byte) {
	english, chinese := slash("a/B-X b/I-X c/O", "c/O a/B-X"), slash("他/A 在/B 北京/A", "北京/A 大学/B")
	words := train(chinese, Options{Lexicon: smallLexicon(), Templates: wordAndMoves + "U1:%lextag[0,0]\n", L1: 0.3})
	lists := Options{Templates: "U0:%gazetteer[0,0]\nU1:%cluster[0,0]\n", Gazetteer: gazetteer("a b\tX"), Clusters: clusters("a 1\n"), MinWeight: 0.01}
	for _, m := range []*Tagger{
		train(english, Options{Templates: "U0:%x[0,0]\nU1:%lower[-1,0]/%tags[0,0]\nU2:%x[2,0]\nU3:%x[-2,0]\nB\nB1:%x[0,0]\n"}),
		train(english, Options{Templates: wordAndMoves, Features: []Feature{wordLength}}),
		train(english, lists),
		train(english, Options{Templates: "U0:%x[-2,0]/%x[-1,0]\nU1:%x[1,0]/%x[2,0]\nU2:%x[2,0]\nU3:%x[-2,0]\nB\n", MinWeight: 0.01}),
		train(english, Options{Method: HMM, Order: 1}),
		train(english, Options{Method: HMM, Smoothing: new(0.0)}),
		train(chinese, Options{Method: HMM}),
		train(chinese, Options{Task: TaskSegment, Templates: wordAndMoves}),
		words,
		train(slash("他/O 在/O 北京/B-X"), Options{Init: words, Reads: "labels", Templates: "U0:%x[0,1]\nB\n"}),
		train(splitCharacters(chinese), Options{Templates: wordAndMoves}),
		train(parseCorpus(attributeCorpus, corpus.Options{Format: corpus.CRFsuite}), Options{}),
		train(agreeing(1, 60), Options{Templates: "U0:%suffix[0,0,1]\nB\n", Iterations: 1}),
		train(testdata("tr.conllu")[:3], Options{Label: AllColumns, Templates: "U0:%fold.ending[0,0]%fold.stemtags[0,0]\n"}),
	} {
		files = append(files, bytesOf(m))
	}
	for _, name := range []string{"attributes", "functions", "hmm2", "hmm-segmenter", "macros"} {
		files = append(files, must(os.ReadFile("testdata/v1/"+name+".model")))
	}
	return files
}

func versionOf(file []byte) uint32 { return binary.LittleEndian.Uint32(file[len(modelfile.Magic):]) }

func checkForged(t *testing.T, contents []byte, version uint32) {
	var m *Tagger
	var err error
	used := allocatedBy(func() {
		if m, err = parseContents(contents, version); err == nil {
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
	Train(context.Background(), slash("a/A 北京/B"), Options{Init: m, Threads: 1})
	saved := bytesOf(m)
	again, err := Parse(string(saved), wordLength)
	if version == modelfile.Version && (err != nil || !bytes.Equal(bytesOf(again), saved)) {
		t.Fatalf("the model changed when it was saved again: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range seedFiles() {
		f.Add(contentsOf(file), versionOf(file) == 1)
	}
	f.Fuzz(func(t *testing.T, contents []byte, isVersion1 bool) {
		checkForged(t, contents, map[bool]uint32{true: 1, false: modelfile.Version}[isVersion1])
	})
}

// A fuzzer seldom leaves the offsets of a file intact, so this changes a few bytes in place.
func TestAlteredBytesBehindAValidChecksum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, file := range seedFiles() {
		for range map[bool]int{true: 5, false: 60}[testing.Short() || versionOf(file) == 1] {
			contents := slices.Clone(contentsOf(file))
			for range 1 + r.IntN(3) {
				contents[r.IntN(len(contents))] = []byte{0, 0x7f, 0xff, byte(r.IntN(256))}[r.IntN(4)]
			}
			checkForged(t, contents, versionOf(file))
		}
	}
}

func TestInconsistentContentsAreRefused(t *testing.T) {
	contents := contentsOf(bytesOf(train(slash("an/X ox/Y"), Options{Templates: wordAndMoves})))
	end := 4 + int(binary.LittleEndian.Uint32(contents))
	directory, arrays := string(contents[4:end]), contents[wire.Align(end):]
	manifest := wire.NewReader(directory, "").Text()
	var labels []string
	for i := range MaxLabels + 1 {
		labels = append(labels, fmt.Sprintf(`"%d"`, i))
	}
	stored := func(text string) string {
		var w wire.Writer
		w.Text(text)
		return string(w.Data)
	}
	for _, c := range []struct{ in, old, new, want string }{
		{manifest, `"X","Y"`, `"X","X"`, "damaged"},
		{manifest, `"X","Y"`, `"X",""`, "damaged"},
		{manifest, `"X","Y"`, strings.Join(labels, ","), "damaged"},
		{manifest, `"X","Y"`, strings.Join(labels[1:], ","), "damaged"},
		{manifest, `"english rules"`, `"segmenter"`, "damaged"},
		{manifest, `"word labels"`, `"parser"`, "later release"},
		{manifest, `"method"`, `"inputs":[1],"method"`, "damaged"},
		{manifest, `"list":[0,1]`, `"list":[1]`, "damaged"},
		{wordAndMoves, "U0:%x[0,0]\n", strings.Repeat("U0:%x[0,0]\n", 66), "limit"},
		{wordAndMoves, `%x[0,0]`, `%match[0,0,"^\pL{900}$"]`, "too large"},
		{wordAndMoves, `%x[0,0]`, `%lextag[0,0]`, "damaged"},
	} {
		changed := strings.Replace(directory, stored(c.in), stored(strings.Replace(c.in, c.old, c.new, 1)), 1)
		forged := append(binary.LittleEndian.AppendUint32(nil, uint32(len(changed))), changed...)
		forged = slices.Concat(forged, make([]byte, wire.Align(len(forged))-len(forged)), arrays)
		if used := allocatedBy(func() { wantError(t, errorOf(parseContents(forged, modelfile.Version)), c.want) }); used > 4<<20 {
			t.Errorf("refusing %.30s took %d bytes", c.new, used)
		}
	}
}
