package main

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/zh"
)

func TestTheLibraryTrainsWhatTheCommandDoes(t *testing.T) {
	for name, text := range map[string]string{
		"English tags":     "They/PRON knock/VERB at/ADP the/DET door/NOUN\n",
		"Chinese tags":     "他/PRON 在/ADP 北京/PROPN 读书/VERB\n",
		"Chinese entities": `{"text": "张伟住在上海。", "label": [[0, 2, "PER"]]}` + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			check := func(err error) {
				if err != nil {
					t.Fatal(err)
				}
			}
			process := exec.CommandContext(t.Context(), "tagger", "train", "-o", "-")
			process.Stdin = strings.NewReader(text)
			want, err := process.Output()
			check(err)
			reader, err := corpus.NewReader(strings.NewReader(text), "corpus", corpus.Options{})
			check(err)
			sentences, err := reader.ReadAll()
			check(err)
			m, err := tagger.Train(t.Context(), sentences, tagger.Options{Language: tagger.LanguageOf(sentences, zh.Language, en.Language)})
			check(err)
			var got bytes.Buffer
			_, err = m.WriteTo(&got)
			check(err)
			if !bytes.Equal(got.Bytes(), want) || m.Info().ClusterWords == 0 {
				t.Errorf("the library wrote %d bytes with %d words in clusters, and the command %d", got.Len(), m.Info().ClusterWords, len(want))
			}
		})
	}
}
