package textio

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder is unicode.BOMOverride, made to answer a very short first line at once
// and to tell when it has met bad bytes.
type decoder struct {
	transform.Transformer
	name     string
	replaces bool // bad bytes come out as U+FFFD; otherwise they pass unchanged
	started  bool
}

// CheckEncoding returns the error that NewLines would give for an encoding's name.
func CheckEncoding(name string) error {
	_, err := newDecoder(name)
	return err
}

func newDecoder(name string) (*decoder, error) {
	if name == "" {
		name = "UTF-8"
	}
	found, err := htmlindex.Get(name)
	switch {
	case err != nil || found == encoding.Replacement:
		return nil, fmt.Errorf("unknown encoding %q; try utf-8, gbk, big5, latin1, shift_jis or utf-16le", name)
	case found == unicode.UTF8:
		return &decoder{Transformer: unicode.BOMOverride(transform.Nop), name: name}, nil
	case found == simplifiedchinese.GBK:
		found = simplifiedchinese.GB18030 // GBK's own decoder corrupts four-byte characters
	}
	return &decoder{Transformer: unicode.BOMOverride(found.NewDecoder()), name: name, replaces: true}, nil
}

func (d *decoder) reader(r io.Reader) io.Reader { return transform.NewReader(r, d) }

// Transform implements transform.Transformer.
func (d *decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if !d.started && len(src) > 0 {
		// BOMOverride would wait for a third byte, but no mark holds a newline.
		atEOF = atEOF || len(src) < 3 && src[len(src)-1] == '\n'
		if mark := string(src[:min(2, len(src))]); mark == "\xff\xfe" || mark == "\xfe\xff" {
			d.name, d.replaces = "UTF-16", true
		}
	}
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	d.started = d.started || nSrc > 0
	if err == transform.ErrShortSrc && nDst > 0 {
		err = transform.ErrShortDst // or half a character would hold back the lines before it
	}
	return nDst, nSrc, err
}

// valid reports whether decoded text came from good bytes. NUL is no part of text.
func (d *decoder) valid(text string) bool {
	return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 &&
		!(d.replaces && strings.Contains(text, "\uFFFD"))
}

// encodingError reports a line with bytes that its encoding does not allow.
type encodingError struct {
	name, encoding string
	line           int
	holdsNUL       bool
	flag           string // that names this file's encoding, if any does
}

func (e encodingError) Error() string {
	remedy := "save the file as UTF-8"
	if e.flag != "" {
		remedy = "name the file's encoding with " + e.flag + " (gbk, big5, latin1, utf-16le...)"
	}
	if e.holdsNUL {
		remedy = "remove its NUL bytes, or " + remedy
	}
	return fmt.Sprintf("%s:%d: the line is not valid %s text; %s", e.name, e.line, e.encoding, remedy)
}

// WithEncodingFlag makes an error about bad bytes recommend flag in place of
// --encoding, or no flag if that is empty. Any other error is returned as it is.
func WithEncodingFlag(err error, flag string) error {
	bad, ok := errors.AsType[encodingError](err)
	if !ok {
		return err
	}
	bad.flag = flag
	return bad
}
