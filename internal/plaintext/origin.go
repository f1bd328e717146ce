// Package plaintext takes out of a text what a reader would not notice, such as soft
// hyphens and the breaks of wrapped lines, and leads back to the text as it was given.
package plaintext

import (
	"sort"
	"strings"

	"github.com/seqtag/seqtag/internal/layer"
)

// An Origin leads from a text that it has edited back to the source. The zero value
// has edited nothing.
type Origin struct{ gaps []gap }

// A gap is a place in the edited text before which, in all, so many bytes were dropped.
type gap struct{ at, dropped int }

// Moved reports whether any offset differs from that in the source.
func (o *Origin) Moved() bool { return len(o.gaps) > 0 }

// InSource returns the place in the source of a span that is not empty.
func (o *Origin) InSource(s layer.Span) layer.Span {
	return layer.Span{Start: o.byteInSource(s.Start), End: o.byteInSource(s.End-1) + 1}
}

func (o *Origin) byteInSource(offset int) int {
	if n := sort.Search(len(o.gaps), func(i int) bool { return o.gaps[i].at > offset }); n > 0 {
		return offset + o.gaps[n-1].dropped
	}
	return offset
}

// A finder returns the first stretch of text to replace from a place on, which is
// empty if there is none, and a replacement that is no longer.
type finder func(text string, from int) (old layer.Span, replacement string)

func (o *Origin) edit(source string, find finder) string {
	o.gaps = o.gaps[:0]
	old, replacement := find(source, 0)
	if old.End == old.Start {
		return source
	}
	var edited strings.Builder
	edited.Grow(len(source))
	copied := 0
	for ; old.End > old.Start; old, replacement = find(source, copied) {
		edited.WriteString(source[copied:old.Start])
		at := edited.Len() + min(len(replacement), 1) // so that both ends of a replacement lead to the old ones
		edited.WriteString(replacement)
		copied = old.End
		o.gaps = append(o.gaps, gap{at, copied - edited.Len()})
	}
	edited.WriteString(source[copied:])
	return edited.String()
}
