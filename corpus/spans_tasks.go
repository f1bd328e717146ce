package corpus

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
)

// isTask reports whether the record is of Label Studio's full export.
func (rec record) isTask() bool { return rec.kind("data") == '{' && rec["text"] == nil }

// isShortTask reports whether it is of the short one, which has a record for each annotator.
func (rec record) isShortTask() bool { return rec["annotation_id"] != nil && rec["annotator"] != nil }

func (rec record) holdsRegions(name string) bool { return rec.firstRange(name).isRegion() }

// isDeclined reports whether Prodigy's annotator gave another answer than accept.
func (rec record) isDeclined() bool { return isOneOf(rec.text("answer"), "reject ignore") }

func (rec record) isSkipped() bool { return rec.isTrue("was_cancelled") || rec.isTrue("skipped") }

// isUnfinished reports whether nobody has done a task of Label Studio.
func (rec record) isUnfinished() bool {
	if rec.isTask() {
		done, ok := rec.submissions()
		return ok && len(done) == 0
	}
	id := string(rec["annotation_id"])
	return rec.isShortTask() && (id == "null" || id == `""` || rec.isSkipped())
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

// submissions returns what annotators finished. A model's predictions are none.
func (rec record) submissions() (done []record, ok bool) {
	name := "annotations"
	if rec[name] == nil {
		name = "completions"
	}
	ok = rec[name] == nil || json.Unmarshal(rec[name], &done) == nil
	return slices.DeleteFunc(done, record.isSkipped), ok
}

// taskResults returns the ranges of a finished task.
func (r *Reader) taskResults(t *markedText) (items []jsonValue, _ error) {
	done, ok := t.rec.submissions()
	chosen := slices.IndexFunc(done, func(s record) bool { return s.isTrue("ground_truth") })
	var results []struct {
		Target string `json:"to_name"`
		Value  jsonValue
	}
	if !ok || json.Unmarshal(done[max(chosen, 0)]["result"], &results) != nil {
		return nil, t.errorf("the annotations are not as Label Studio writes them; export the project as JSON")
	}
	for _, result := range results {
		// Relations, choices and notes are results too, and a taxonomy may be of the whole text.
		value, _ := parseRecord(result.Value)
		if value["labels"] == nil && value["hypertextlabels"] == nil && value["paragraphlabels"] == nil &&
			(value["taxonomy"] == nil || value["start"] == nil) {
			continue
		}
		t.target = cmp.Or(t.target, result.Target)
		if result.Target != "" && result.Target != t.target {
			return nil, t.errorf("the task has ranges in two texts, %q and %q; give each a task of its own", t.target, result.Target)
		}
		items = append(items, result.Value)
	}
	if chosen < 0 && len(done) > 1 {
		return items, r.settle(t.errorf("the task has %d annotations and none is marked as ground truth", len(done)), "the first is used", "mark one")
	}
	return items, nil
}

// link matches what a task has in place of its text, when that was uploaded as a file.
var link = regexp.MustCompile(`^(/data/.*|(/|[a-z][-a-z0-9]*://)\S+|\S+\.txt)$`)
