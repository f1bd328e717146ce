package corpus

import (
	"cmp"
	"encoding/json"
	"strings"
)

var (
	jsonScalar = lazily(`"(?:[^"\\]|\\.)*"(?:\s*:)?|-?\d[\d.eE+-]*`)
	dataInName = lazily(`@|\d{7}`)
)

// Rewritten returns the sentence's JSON record with another text, and without tokens or
// ranges. rewrite replaces each string and number of the other members, and each name that
// holds an address or a long number. A number that it changes becomes a string.
func (s *Sentence) Rewritten(text string, rewrite func(string) (string, error)) (string, error) {
	var firstErr error
	members := jsonScalar().ReplaceAllStringFunc(string(s.appendOtherMembers(nil)), func(scalar string) string {
		literal, isName := strings.CutSuffix(scalar, ":")
		old := literal
		if literal[0] == '"' {
			firstErr = cmp.Or(firstErr, json.Unmarshal([]byte(literal), &old))
		}
		if isName && !dataInName().MatchString(old) {
			return scalar
		}
		rewritten, err := rewrite(old)
		firstErr = cmp.Or(firstErr, err)
		if rewritten == old {
			return scalar
		}
		return string(appendJSONString(nil, rewritten)) + scalar[len(literal):]
	})
	if firstErr != nil {
		return "", firstErr
	}
	return `{"text":` + string(appendJSONString(nil, text)) + strings.TrimSuffix(members, "\n"), nil
}
