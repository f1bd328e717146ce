package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const jsonlShape = `write each line as {"text": "...", "tokens": [{"text": "...", "label": "..."}]}`

type jsonToken struct {
	Text  string  `json:"text"`
	Label *string `json:"label"`
	Start *int    `json:"start"`
	End   *int    `json:"end"`
}

func (r *Reader) readJSONL(s *Sentence) error {
	for {
		line, err := r.nextLine(s)
		if err != nil || isBlank(line) {
			return err
		}
		if err := s.parseJSON(line, r.options.Input); err != nil {
			return r.lines.Errorf("%w", err)
		}
		switch {
		case s.Len() > 0 || r.options.Input:
			return nil
		case strings.TrimSpace(s.Text) != "":
			return r.lines.Errorf("the line has text but no tokens; %s", jsonlShape)
		}
		*s = Sentence{Format: s.Format, File: s.File}
	}
}

func (s *Sentence) parseJSON(line string, labelsOptional bool) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(line), &members); errors.As(err, new(*json.SyntaxError)) {
		return fmt.Errorf("the line is not JSON (%v); %s", err, jsonlShape)
	}
	if members["text"] == nil && members["tokens"] == nil {
		return fmt.Errorf(`the line is not an object with "text" or "tokens"; %s`, jsonlShape)
	}
	var tokens []jsonToken
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var err error
		switch name {
		case "text":
			err = json.Unmarshal(members[name], &s.Text)
		case "tokens":
			err = json.Unmarshal(members[name], &tokens)
		case "probability", "nbest", "entities": // stale once the sentence is written again
		default:
			s.rows = append(s.rows, string(appendJSONString(nil, name))+":"+string(members[name]))
		}
		if err != nil {
			return fmt.Errorf("%q is of the wrong type; %s", name, jsonlShape)
		}
	}
	if err := s.takeTokens(tokens, labelsOptional); err != nil {
		return err
	}

	// encoding/json replaces half a surrogate pair without saying so.
	replaced := func(text string) bool { return strings.Contains(text, "\uFFFD") }
	if (replaced(s.Text) || slices.ContainsFunc(s.Words, replaced)) &&
		!replaced(line) && !strings.Contains(strings.ToLower(line), `\ufffd`) {
		return errors.New(`a \u escape is half of a surrogate pair; write the whole character`)
	}
	return nil
}

func (s *Sentence) takeTokens(tokens []jsonToken, labelsOptional bool) error {
	labelled := slices.ContainsFunc(tokens, func(t jsonToken) bool { return t.Label != nil })
	for t, token := range tokens {
		if token.Text == "" {
			return fmt.Errorf("token %d has no text; %s", t+1, jsonlShape)
		}
		s.Words = append(s.Words, token.Text)
		switch {
		case token.Label != nil && *token.Label != "":
			s.Labels = append(s.Labels, *token.Label)
		case labelled && labelsOptional:
			s.Labels = append(s.Labels, unannotated)
		case labelled:
			return fmt.Errorf("the token %.60q has no label; label every token", token.Text)
		}
		if s.Text != "" && token.Start != nil && token.End != nil {
			span := Span{*token.Start, *token.End}
			if !holds(s.Text, span, token.Text) {
				return fmt.Errorf(`the token %.60q is not at %d to %d in "text"; count offsets in bytes of UTF-8, or leave them out`,
					token.Text, span.Start, span.End)
			}
			s.Spans = append(s.Spans, span)
		}
	}
	if len(s.Spans) != s.Len() {
		s.Spans = locate(s.Words, s.Text)
	}
	return nil
}

func appendJSONL(dst []byte, s *Sentence, labels []string, tagging *Tagging) ([]byte, error) {
	for t, word := range s.Words {
		if word == "" || labels != nil && labels[t] == "" {
			return nil, s.faultf(t, "token %d or its label is empty, which cannot be written", t+1)
		}
	}
	text, spans := s.placed()
	var marginals *marginalWriter
	if labels != nil && tagging != nil && tagging.Marginals != nil {
		marginals = newMarginalWriter(tagging)
	}

	dst = appendJSONString(append(dst, `{"text":`...), text)
	dst = append(dst, `,"tokens":[`...)
	for t, word := range s.Words {
		dst = appendJSONString(append(appendComma(dst, t), `{"text":`...), word)
		if labels != nil {
			dst = appendJSONString(append(dst, `,"label":`...), labels[t])
		}
		dst = appendOffsets(dst, spans[t])
		if marginals != nil {
			dst = marginals.appendMembers(dst, t, labels[t])
		}
		dst = append(dst, '}')
	}
	dst = append(dst, ']')
	if tagging != nil {
		dst = appendReadings(dst, tagging)
		dst = appendEntities(dst, tagging.Entities, text, spans)
	}
	if s.Format == JSONL {
		for _, member := range s.rows {
			dst = append(append(dst, ','), member...)
		}
	}
	return append(dst, "}\n"...), nil
}

func appendReadings(dst []byte, tagging *Tagging) []byte {
	if len(tagging.Readings) > 0 && tagging.hasProbabilities() {
		dst = appendJSONNumber(append(dst, `,"probability":`...), tagging.Readings[0].Probability)
	}
	if !tagging.Ranked {
		return dst
	}
	dst = append(dst, `,"nbest":[`...)
	for rank, reading := range tagging.Readings {
		dst = append(appendComma(dst, rank), `{"labels":[`...)
		for t, label := range reading.Labels {
			dst = appendJSONString(appendComma(dst, t), label)
		}
		dst = append(appendJSONNumber(append(dst, `],"probability":`...), reading.Probability), '}')
	}
	return append(dst, ']')
}

func appendEntities(dst []byte, entities []Entity, text string, spans []Span) []byte {
	if entities == nil {
		return dst
	}
	dst = append(dst, `,"entities":[`...)
	for i, entity := range entities {
		span := Span{spans[entity.First].Start, max(spans[entity.First].End, spans[entity.Last].End)}
		dst = appendJSONString(append(appendComma(dst, i), `{"text":`...), text[span.Start:span.End])
		dst = appendJSONString(append(dst, `,"type":`...), entity.Type)
		dst = append(appendOffsets(dst, span), '}')
	}
	return append(dst, ']')
}

func appendOffsets(dst []byte, span Span) []byte {
	dst = strconv.AppendInt(append(dst, `,"start":`...), int64(span.Start), 10)
	return strconv.AppendInt(append(dst, `,"end":`...), int64(span.End), 10)
}

// appendComma separates element i of a list from the one before.
func appendComma(dst []byte, i int) []byte {
	if i > 0 {
		return append(dst, ',')
	}
	return dst
}

func appendJSONNumber(dst []byte, x float64) []byte { return strconv.AppendFloat(dst, x, 'g', -1, 64) }

// appendJSONString quotes s several times faster than encoding/json, and passes
// invalid UTF-8 through to be refused instead of replacing it.
func appendJSONString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		case c == "\u2028"[0] && (strings.HasPrefix(s[i:], "\u2028") || strings.HasPrefix(s[i:], "\u2029")):
			// Some programs break lines at these two.
			dst = append(dst, '\\', 'u', '2', '0', '2', hex[s[i+2]&15])
			i += 2
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
