package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func (b *bench) chineseJob(m method) job {
	score := func(path string) string {
		if m == tags {
			untagged := regexp.MustCompile(`/[A-Za-z]+(\s)`).ReplaceAll(must(os.ReadFile(path)), []byte("$1"))
			check(os.WriteFile(path, untagged, 0o644))
		}
		return "PKU " + describeF1(b.pkuF1(readWords(path)))
	}
	if m == entities {
		score = countEntities
	}
	return job{"zh", m, b.wikipedia("zh", math.MaxInt), b.corpusPath(pkuText), score}
}

func (b *bench) segment() {
	j, jieba := b.chineseJob(words), b.rustWorker("jieba-rs")
	b.compare("Segmenting Chinese", timesAsFast(2), b.current().does(j),
		peerDoes(j, "jieba-rs `cut`", jieba, "cut"),
		peerDoes(j, "jieba-rs `cut` with its HMM", jieba, "cut-hmm"),
		peerDoes(j, "Vaporetto", b.rustWorker("vaporetto"), b.vaporettoModel()))
}

func (b *bench) vaporettoModel() string {
	worker, labelled := b.rustWorker("vaporetto"), b.modelLabelled()
	return prepared(b, "vaporetto-trained", nil, []string{worker, labelled}, func(path string) {
		output(worker, "train", labelled, path)
	})
}

func (b *bench) segmentAndTag() {
	j := b.chineseJob(tags)
	b.compare("Segmenting and tagging Chinese", timesAsFast(1.5), b.current().does(j),
		peerDoes(j, "jieba-rs `tag` with its HMM", b.rustWorker("jieba-rs"), "tag-hmm"))
}

func (b *bench) againstBuiltIn(work string, flags ...string) {
	j := b.chineseJob(words)
	builtIn := b.current().does(j)
	builtIn.name = "the built-in segmenter alone"
	b.compare(work, timesAsFast(0.8), b.current().does(j, flags...), builtIn)
}

func (b *bench) ownSegmenter() {
	model, corpus := b.segmenter, b.corpusPath(peoplesDaily)
	if model == "" {
		model = prepared(b, "peoples-daily-segmenter", nil, []string{b.tagger(), corpus}, func(path string) {
			output(b.tagger(), "train", "--quiet", "--task", "segment", "--encoding", "gbk", "-o", path, corpus)
		})
	}
	b.againstBuiltIn("A segmenter trained on People's Daily", "--model", model)
}

// dictionary is a sample of THUOCL's terms and names.
func (b *bench) dictionary() {
	const entries = 100_000
	lists := must(filepath.Glob(b.corpusPath("lexicons/thuocl/THUOCL_*.txt")))
	dictionary := prepared(b, "dictionary", entries, lists, func(path string) {
		distinct, chineseWord := map[string]bool{}, regexp.MustCompile(`^\p{Han}+$`)
		for _, list := range lists {
			for field := range strings.FieldsSeq(string(must(os.ReadFile(list)))) {
				if chineseWord.MatchString(field) {
					distinct[field] = true
				}
			}
		}
		terms := slices.Sorted(maps.Keys(distinct))
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
		check(os.WriteFile(path, []byte(strings.Join(terms[:entries], "\n")+"\n"), 0o644))
	})
	b.againstBuiltIn("Segmenting with a dictionary of 100,000 entries", "--dict", dictionary)
}
