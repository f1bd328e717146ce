package corpus

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Tools pass the members of what they import through to their export, so a record may
// have several texts and several lists of ranges. One of each is the annotator's.

const spansShape = `write each line as {"text": "...", "entities": [{"start": 0, "end": 4, "text": "Anna", "type": "PER"}]}`

// displaced is where a record's own "entities" go when we write ours.
const displaced = "input_entities"

// findText sets the text, and returns its member's name. Other records had it under shown.
func (t *markedText) findText(shown string) (name string, err error) {
	members := t.rec
	if t.rec.isTask() {
		members = t.rec.object("data")
	}
	isStudio := t.rec.isTask() || t.rec.isShortTask()
	names := []string{"text"}
	if isStudio || members.kind("text") != '"' {
		names = t.possibleTexts(members)
	}
	preferred := []string{t.target, shown, "text", "data", "content"}
	switch i := slices.IndexFunc(preferred, func(name string) bool { return slices.Contains(names, name) }); {
	case i >= 0:
		name = preferred[i]
	case len(names) == 1 && (isStudio || hasRanges(*t) && !lacksQuote(t.annotations[0])):
		name = names[0]
	default:
		return "", t.errorf(`the object has no "text"; give that name to the text that was annotated`)
	}
	t.setText(members.text(name))
	isQuoted := func(a annotation) bool { return !lacksQuote(a) && strings.Contains(a.text, a.quote) }
	if isStudio && hasRanges(*t) && !isQuoted(t.annotations[0]) && link().MatchString(t.text) {
		return "", t.errorf("the text is missing: %.80q only says where Label Studio found it; put that file's contents in its place", t.text)
	}
	return name, nil
}

func (t *markedText) setText(text string) {
	t.text = text
	for i := range t.annotations {
		t.annotations[i].text = text
	}
}

// possibleTexts names the members that are strings, or those of them that the quotes fit.
func (t *markedText) possibleTexts(members record) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(members)), func(name string) bool {
		return members.kind(name) != '"' || isOneOf(name, "id annotator annotation_id created_at updated_at")
	})
	if len(names) < 2 || slices.ContainsFunc(t.annotations, lacksQuote) {
		return names
	}
	fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		t.setText(members.text(name))
		return firstFit(t.annotations, allCountings).misfit != nil
	})
	if len(fitting) == 0 {
		return names
	}
	return fitting
}

// rangeLists names the members that hold ranges, by their name or by their first item.
func (rec record) rangeLists() (names []string) {
	for name, value := range rec {
		first := firstElement(value)
		isList := first == '[' || first == '{'
		if isOneOf(name, "label labels entities ents spans annotation annotations "+displaced) && (isList || first == ']') ||
			name == "label" && rec.kind(name) == '{' || isList && !holdsNoRanges(name) && rec.firstRange(name).isLabelled() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func holdsNoRanges(name string) bool {
	return isOneOf(name, "tokens relations Comments comments predictions nbest sents wanted found")
}

func (rec record) firstRange(name string) jsonRange {
	var items [1]jsonValue
	_ = json.Unmarshal(rec[name], &items) // any other value has no first item
	first, _ := parseRange(items[0])
	return first
}

// hasPredictions reports whether "entities" is as we write it.
func (rec record) hasPredictions() bool {
	if firstElement(rec["entities"]) == ']' {
		return rec["relations"] == nil
	}
	first := rec.firstRange("entities")
	return first.Start != nil && first.Type != nil && first.Text != ""
}

// annotatorsLists returns those of rangeLists that the tool which wrote the record fills.
func (rec record) annotatorsLists() []string {
	lists := rec.rangeLists()
	only := func(keep func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(lists), func(name string) bool { return !keep(name) })
	}
	switch {
	case rec.text("answer") == "accept":
		return only(func(name string) bool { return name == "spans" })
	case rec.isShortTask():
		return only(rec.holdsRegions)
	case len(lists) < 2:
		return lists
	}
	lists = only(func(name string) bool { return name != "entities" || !rec.hasPredictions() })
	doccano := only(func(name string) bool {
		return name == "label" && firstElement(rec[name]) != '{' || strings.HasSuffix(name, "entities") && rec["relations"] != nil
	})
	if rec["id"] != nil && len(doccano) > 0 {
		return doccano
	}
	return lists
}

// listedRanges returns the items of the member that is the annotation.
func (t *markedText) listedRanges() (items []jsonValue, err error) {
	rec := t.rec
	lists := rec.annotatorsLists()
	switch {
	case len(lists) == 0 && !rec.isShortTask():
		return nil, t.checkUnmarked()
	case len(lists) > 1 && count(lists, rec.holdsRegions) < len(lists): // Label Studio has a list for each set of labels
		return nil, t.errorf("both %q and %q hold ranges; remove the one that is not the annotation", lists[0], lists[1])
	}
	for _, name := range lists {
		var more []jsonValue
		if json.Unmarshal(rec[name], &more) != nil {
			return nil, t.addCLUENER(rec[name])
		}
		items = append(items, more...)
		t.isPredicted = name == "entities" && rec.hasPredictions()
	}
	return items, nil
}

// checkUnmarked refuses to take a record for one with no entities if it may have some.
func (t *markedText) checkUnmarked() error {
	if t.rec.kind("label") != 0 || t.rec.kind("labels") != 0 {
		return t.errorf("the label is of the whole text, not of ranges in it; %s", spansShape)
	}
	for _, name := range slices.Sorted(maps.Keys(t.rec)) {
		first := firstElement(t.rec[name])
		mayHoldRanges := (first == '[' || first == '{') && !holdsNoRanges(name) || t.rec.object(name).rangeLists() != nil ||
			isOneOf(name, "entities spans annotation annotations") && t.rec.kind(name) != 0
		if mayHoldRanges && t.rec["answer"] == nil {
			return t.errorf("%q may hold the ranges, in a form that is not known; remove it if it does not, or else %s", name, spansShape)
		}
	}
	return nil
}

// addCLUENER reads {"type": {"quote": [[first, last]]}}, whose ends are inclusive.
func (t *markedText) addCLUENER(value jsonValue) error {
	var types map[string]map[string][][2]int
	if json.Unmarshal(value, &types) != nil || types[""] != nil {
		return t.errorf(`"label" is not of the form {"type": {"text": [[first, last]]}}; %s`, spansShape)
	}
	for _, label := range slices.Sorted(maps.Keys(types)) {
		for _, quote := range slices.Sorted(maps.Keys(types[label])) {
			for _, ends := range types[label][quote] {
				a := annotation{location: t.location, label: label, start: ends[0], end: ends[1] + 1, quote: quote}
				t.annotations = append(t.annotations, a)
			}
		}
	}
	return nil
}

// A jsonRange is an item of a list of ranges, with the members of every tool.
type jsonRange struct {
	Start, End  *wholeNumber
	StartOffset *wholeNumber `json:"start_offset"` // Doccano
	EndOffset   *wholeNumber `json:"end_offset"`
	StartIndex  *wholeNumber `json:"start_idx"` // CMeEE, whose quote is Entity
	EndIndex    *wholeNumber `json:"end_idx"`
	Entity      any
	Text        string
	Label, Type any
	Labels      []any      // Label Studio
	Taxonomy    [][]string // paths in its tree of labels
	Answer      string     // Prodigy
	TokenStart  *int       `json:"token_start"`
}

// A wholeNumber may be written 3.0, as pandas does.
type wholeNumber int

// UnmarshalJSON implements json.Unmarshaler.
func (n *wholeNumber) UnmarshalJSON(data []byte) error {
	number, err := strconv.Atoi(strings.TrimSuffix(string(data), ".0"))
	*n = wholeNumber(number)
	return err
}

func parseRange(item jsonValue) (f jsonRange, ok bool) {
	var form any = &f
	if firstElement(item) != 0 {
		form = &[]any{&f.Start, &f.End, &f.Label}
	}
	err := json.Unmarshal(item, form)
	f.Start, f.End = cmp.Or(f.StartOffset, f.StartIndex, f.Start), cmp.Or(f.EndOffset, f.EndIndex, f.End)
	return f, err == nil && f.Start != nil && f.End != nil
}

func (f jsonRange) isLabelled() bool {
	return f.Start != nil && (f.Label != nil || f.Type != nil || f.isRegion())
}

// isRegion reports whether the range is Label Studio's.
func (f jsonRange) isRegion() bool { return f.Labels != nil || f.Taxonomy != nil }

func (f jsonRange) labels() []any {
	if f.Label != nil {
		return []any{f.Label}
	}
	if !f.isRegion() {
		return []any{f.Type}
	}
	labels := f.Labels
	for _, path := range f.Taxonomy {
		labels = append(labels, strings.Join(path, "."))
	}
	return labels
}

// addRange adds an annotation for each label of an item.
func (r *Reader) addRange(t *markedText, item jsonValue) error {
	f, ok := parseRange(item)
	if entity, _ := f.Entity.(string); ok && f.StartIndex != nil {
		f.Text = cmp.Or(f.Text, entity)
		ok = f.Text != "" // only that shows whether the end is included, as it is in the first version of CMeEE
		if int(*f.End-*f.Start)+1 == utf8.RuneCountInString(f.Text) {
			*f.End++
		}
	}
	if !ok {
		oneLine := strings.Join(strings.Fields(string(item)), " ")
		return t.errorf("%.80s is not a range with a whole number for its start and end; %s", oneLine, spansShape)
	}
	a := annotation{location: t.location, label: "range", start: int(*f.Start), end: int(*f.End), quote: f.Text}
	switch labels := f.labels(); {
	case f.Answer == "reject" || f.Answer == "ignore":
		r.warn(t.errorf("a range was not accepted, so it is left out"))
		return nil
	case len(labels) == 0:
		r.warn(t.errorf("%v was given no label, so it is left out", a))
	case f.TokenStart != nil || t.rec["answer"] != nil:
		a.usualUnit = Chars
	case f.Type != nil:
		a.usualUnit = Bytes
	}
	for _, label := range f.labels() {
		if number, ok := label.(float64); ok {
			return t.errorf("%v has the number %v for a label, and the file has no name for it; export the labels as text", a, number)
		}
		name, _ := label.(string)
		labelled := a
		labelled.label = strings.TrimSpace(name)
		if labelled.label == "" {
			return t.errorf("%v has no label; %s", a, spansShape)
		}
		t.annotations = append(t.annotations, labelled)
	}
	return nil
}
