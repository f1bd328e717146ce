package corpus

import (
	"cmp"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

func (r *Reader) readSlash(s *Sentence) error {
	tokens, err := r.nextTokens(s)
	for len(tokens) > 0 && isLineID(tokens[0]) {
		tokens = tokens[1:]
		if len(tokens) == 0 && !r.options.Input {
			tokens, err = r.nextTokens(s)
		}
	}
	n := len(tokens)
	if n == 0 {
		return err
	}
	if r.tagMark == "" {
		r.tagMark = r.chooseTagMark()
	}
	cells := make([]string, 2*n)
	s.Words, s.Labels = cells[:n:n], cells[n:]

	compound := -1 // the token that may have opened "[中央/n 电视台/n]nt"
	untagged := 0
	for t, token := range tokens {
		word, label, ok := splitTag(token, r.tagMark)
		if !ok {
			if !r.options.Input {
				return r.untaggedToken(token)
			}
			word, label = token, unannotated
			untagged++
		}
		s.Words[t], s.Labels[t] = strings.ReplaceAll(word, `\/`, "/"), label
		if len(word) > 1 && word[0] == '[' {
			compound = t
		}
		if compound >= 0 && closesCompound(label) {
			s.Words[compound] = s.Words[compound][1:]
			s.Labels[t], _, _ = strings.Cut(label, "]")
			compound = -1
		}
	}
	if untagged == n {
		s.Labels = nil
	}
	return nil
}

// chooseTagMark returns the slash, unless the current line of a corpus and those that
// have arrived after it use another mark.
func (r *Reader) chooseTagMark() string {
	arrived := r.lines.Peek(0)
	if r.options.Input {
		return "/"
	}
	return cmp.Or(newSample(r.lines.Text()+"\n"+arrived[:min(len(arrived), sampleBytes)]).tagMark(), "/")
}

func (r *Reader) untaggedToken(token string) error {
	if isPennMark(token) {
		return r.lines.Errorf("%.60q is of the Penn Treebank's layout, where a sentence runs over several lines; "+
			"remove the bare brackets and the lines of =, and put each sentence on one line", token)
	}
	return r.lines.Errorf("%w", option.Errorf("%.60q has no tag; write it as word%sTAG, or name the file's format with %v",
		token, r.tagMark, option.Named("Format")))
}

// isPennMark knows the brackets around noun phrases and the rules between paragraphs.
func isPennMark(token string) bool {
	return token == "[" || token == "]" || len(token) > 2 && strings.Trim(token, "=") == "" || strings.HasPrefix(token, "*x*")
}

// splitTag cuts a token at its last mark, unless the tag is itself that mark.
func splitTag(token, mark string) (word, label string, ok bool) {
	at := strings.LastIndex(token, mark)
	if at+len(mark) == len(token) && at > 0 && strings.HasSuffix(token[:at], mark) {
		at -= len(mark)
	}
	if at < 1 || at+len(mark) == len(token) {
		return "", "", false
	}
	return token[:at], token[at+len(mark):], true
}

func closesCompound(label string) bool {
	return strings.IndexByte(label, ']') > 0 && strings.IndexByte(label, '[') < 0
}

// lineID is what starts each line of the People's Daily corpus.
var lineID = lazily(`^\d{8}-\d\d-\d{3}-\d{3}/m$`)

func isLineID(token string) bool {
	return strings.HasSuffix(token, "/m") && lineID().MatchString(token)
}
