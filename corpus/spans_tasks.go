package corpus

import (
	"cmp"
	"encoding/json"
	"slices"
)

// isTask reports whether the record is of Label Studio's full export.
func (rec record) isTask() bool { return rec.kind("data") == '{' && rec["text"] == nil }

// isShortTask reports whether it is of the short one, which has a record for each annotator.
func (rec record) isShortTask() bool { return rec["annotation_id"] != nil && rec["annotator"] != nil }

func (rec record) holdsRegions(name string) bool { return rec.firstRange(name).isRegion() }

// isDeclined reports whether Prodigy's annotator gave another answer than accept.
func (rec record) isDeclined() bool { return isOneOf(rec.text("answer"), "reject ignore") }

// isUnfinished reports whether a short task was skipped, or is of no annotator.
func (rec record) isUnfinished() bool {
	id := string(rec["annotation_id"])
	return rec.isShortTask() && (id == "null" || id == `""` || rec.isTrue("was_cancelled") || rec.isTrue("skipped"))
}

// sharedTask returns what the records of several annotators of one text have in common, or "".
func (rec record) sharedTask() string {
	if !rec.isShortTask() {
		return string(rec["_task_hash"])
	}
	if rec["id"] == nil {
		return ""
	}
	task := string(rec["id"]) // with the text, since joined exports may repeat an id
	for _, name := range []string{"text", "data", "content"} {
		task += string(rec[name])
	}
	return task
}

// A submission is one annotator's work on a task. A model's predictions are none.
type submission struct {
	Cancelled   bool `json:"was_cancelled"`
	Skipped     bool
	GroundTruth bool `json:"ground_truth"`
	Result      []struct {
		Target string `json:"to_name"`
		Value  jsonValue
	}
}

// taskResults returns the ranges of a task, or nil if nobody finished it.
func (r *Reader) taskResults(t *markedText) ([]jsonValue, error) {
	var done []submission
	for _, name := range []string{"completions", "annotations"} {
		if t.rec[name] != nil && json.Unmarshal(t.rec[name], &done) != nil {
			return nil, t.errorf("%q is not as Label Studio writes it; export the project as JSON", name)
		}
	}
	done = slices.DeleteFunc(done, func(s submission) bool { return s.Cancelled || s.Skipped })
	if len(done) == 0 {
		return nil, nil
	}
	chosen := slices.IndexFunc(done, func(s submission) bool { return s.GroundTruth })
	items := []jsonValue{}
	for _, result := range done[max(chosen, 0)].Result {
		// Relations, choices and notes are results too, and a taxonomy may be of the whole text.
		var has struct{ Labels, HyperTextLabels, ParagraphLabels, Taxonomy, Start jsonValue }
		_ = json.Unmarshal(result.Value, &has) // what is no object has none of them
		if has.Labels == nil && has.HyperTextLabels == nil && has.ParagraphLabels == nil && (has.Taxonomy == nil || has.Start == nil) {
			continue
		}
		t.target = cmp.Or(t.target, result.Target)
		if result.Target != "" && result.Target != t.target {
			return nil, t.errorf("the task has ranges in two texts, %q and %q; give each a task of its own", t.target, result.Target)
		}
		items = append(items, result.Value)
	}
	if chosen < 0 && len(done) > 1 {
		fault := t.errorf("the task has %d annotations and none is marked as ground truth", len(done))
		return items, r.settle(fault, "the first is used", "mark one")
	}
	return items, nil
}

// link matches what a task has in place of its text, when that was uploaded as a file.
var link = lazily(`^(/data/.*|(/|[a-z][-a-z0-9]*://)\S+|\S+\.txt)$`)
