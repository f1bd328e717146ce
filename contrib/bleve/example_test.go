package seqbleve_test

import (
	"fmt"
	"log"

	"github.com/blevesearch/bleve/v2"

	seqbleve "github.com/seqtag/seqtag/contrib/bleve"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

func Example() {
	m := bleve.NewIndexMapping()
	err := seqbleve.Configure(m, seqbleve.Options{Dictionary: []tokenize.Entry{{Word: "青禾云盘"}}})
	if err != nil {
		log.Fatal(err)
	}
	m.DefaultMapping.AddFieldMappingsAt("body", seqbleve.TextField()...)
	index, err := bleve.NewMemOnly(m)
	if err != nil {
		log.Fatal(err)
	}
	defer index.Close()
	if err := index.Index("1", map[string]string{"body": "照片都存在青禾云盘里"}); err != nil {
		log.Fatal(err)
	}

	request := bleve.NewSearchRequest(seqbleve.NewQuery("青禾云盘"))
	request.Highlight = bleve.NewHighlight()
	result, err := index.Search(request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Hits[0].Fragments["body"][0])
	// Output: 照片都存在<mark>青禾云盘</mark>里
}
