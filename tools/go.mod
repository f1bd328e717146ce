module github.com/seqtag/seqtag/tools

go 1.26.0

require (
	github.com/go-ego/gse v0.80.3
	github.com/mmcloughlin/avo v0.6.0
	github.com/seqtag/seqtag v0.0.0
)

require (
	github.com/clipperhouse/uax29/v2 v2.7.0 // indirect
	github.com/vcaesar/cedar v0.20.2 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
	gonum.org/v1/gonum v0.18.0 // indirect
)

replace github.com/seqtag/seqtag => ../
