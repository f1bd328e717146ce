package template_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// expand prints the attributes that some templates give each word.
func expand(text string, r template.Resources, words ...string) {
	templates, err := template.Parse(text, "example")
	if err == nil {
		err = templates.CheckResources(r)
	}
	if err != nil {
		log.Fatal(err)
	}
	expander := templates.NewExpander(r, template.WordTags{})
	expander.Load([]layer.Column{new(layer.Builder).Column(words)})
	for t, word := range words {
		line := word
		for i := range templates.List {
			line += " " + expander.Attribute(&templates.List[i], t)
		}
		fmt.Println(line)
	}
}

func ExampleParse() {
	expand("U0:%shape[0,0]\nU1:%lower.suffix[1,0,2]", template.Resources{}, "They", "KNOCK")
	// Output:
	// They U0:Xx U1:ck
	// KNOCK U0:X U1:_B+1
}

func ExampleNewGazetteer() {
	names, err := template.NewGazetteer([]lexicon.Entry{{Word: "New York", Label: "LOC"}}, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	expand("U0:%gazetteer[0,0]", template.Resources{Gazetteer: names}, "in", "new", "york")
	// Output:
	// in U0:O
	// new U0:B-LOC
	// york U0:E-LOC
}

// The start of a Brown path names a wider class.
func Example_clusters() {
	clusters, err := features.ReadClusters(strings.NewReader("0110\toslo\t12\n0111\tspain\t9\n"), "paths", "")
	if err != nil {
		log.Fatal(err)
	}
	expand("U0:%cluster[0,0]\nU1:%cluster.prefix[0,0,3]", template.Resources{Clusters: clusters}, "Oslo", "or", "Spain")
	// Output:
	// Oslo U0:0110 U1:011
	// or U0:? U1:?
	// Spain U0:0111 U1:011
}
