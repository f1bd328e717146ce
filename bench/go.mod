module github.com/seqtag/seqtag/bench

go 1.26.0

require (
	github.com/jdkato/prose/v2 v2.0.0
	github.com/jdkato/prose/v3 v3.3.1
	github.com/seqtag/seqtag v0.0.0
)

require (
	github.com/clipperhouse/uax29/v2 v2.7.0 // indirect
	github.com/deckarep/golang-set v1.7.1 // indirect
	github.com/mingrammer/commonregex v1.0.1 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
	gonum.org/v1/gonum v0.18.0 // indirect
	gopkg.in/neurosnap/sentences.v1 v1.0.6 // indirect
)

replace github.com/seqtag/seqtag => ../
