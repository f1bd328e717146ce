// Command buildmodels rebuilds the built-in models from open data: the teachers
// label raw text, and then each stage is trained. docs/reference/models.md says where to get the data.
//
//	go run -C tools ./buildmodels -corpora DIR -lac DIR -cache DIR -python FILE [TARGET...]
package main

import (
	"flag"
	"log"
	"path/filepath"
	"strings"
)

func main() {
	var b build
	flag.StringVar(&b.corpora, "corpora", "", "the folder of open corpora")
	flag.StringVar(&b.cache, "cache", "", "a folder for the teachers' labels and the trained stages")
	flag.StringVar(&b.lac, "lac", "", "the folder of LAC's segmenter")
	flag.StringVar(&b.python, "python", "python", "the Python of the environment in teachers/environment.yml")
	flag.StringVar(&b.unihan, "unihan", "/usr/share/unicode/Unihan_Variants.txt.bz2", "Unihan's table of variants")
	out := flag.String("out", "../tagger", "the folder that holds the packages zh, en, large, gse and keywords")
	flag.Parse()
	log.SetFlags(0)
	if b.corpora == "" || b.cache == "" || b.lac == "" {
		log.Fatal("usage: buildmodels -corpora DIR -lac DIR -cache DIR [-python FILE] [-unihan FILE] [-out DIR] [TARGET...]")
	}
	targets := flag.Args()
	if len(targets) == 0 {
		targets = []string{"zh-large", "en-large", "zh", "en", "gse", "idf"}
	}
	for _, target := range targets {
		switch target {
		case "zh-large", "en-large":
			language := strings.TrimSuffix(target, "-large")
			b.trainAdapter(language, filepath.Join(*out, "large", language+".safetensors"))
		case "zh":
			check(b.chinese().Save(filepath.Join(*out, "zh", "zh.model")))
		case "en":
			check(b.english().Save(filepath.Join(*out, "en", "en.model")))
		case "gse":
			check(writeGseWords(filepath.Join(*out, "gse", "simplified.txt.gz")))
		case "idf":
			check(b.writeIDF(*out))
		default:
			log.Fatalf("%q is not zh-large, en-large, zh, en, gse or idf", target)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
