package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/cmd/tagger/internal/server"
)

type object = map[string]any

var contract = sync.OnceValue(func() (parsed object) {
	data, err := os.ReadFile("internal/server/openapi.json")
	if err = errors.Join(err, json.Unmarshal(data, &parsed)); err != nil {
		panic(err)
	}
	return parsed
})

// member follows some names, and any references, from a part of the contract. It is nil if they lead nowhere.
func member(from any, names ...string) object {
	found, _ := from.(object)
	if target, isReference := found["$ref"].(string); isReference {
		found = member(contract(), strings.Split(target, "/")[1:]...)
	}
	if len(names) == 0 {
		return found
	}
	return member(found[names[0]], names[1:]...)
}

func list(value any) []any {
	elements, _ := value.([]any)
	return elements
}

// checkContract refuses an answer that the OpenAPI file does not describe.
func checkContract(response *http.Response, body []byte) error {
	r := response.Request
	operation := member(contract(), "paths", r.URL.Path, strings.ToLower(r.Method))
	if operation == nil && (response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusMethodNotAllowed) {
		return nil
	}
	contentType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	schema := member(operation, "responses", strconv.Itoa(response.StatusCode), "content", contentType, "schema")
	if schema == nil {
		return fmt.Errorf("the contract has no %s of the status %d", contentType, response.StatusCode)
	}
	var value any = string(body)
	if contentType == "application/json" {
		if err := json.Unmarshal(body, &value); err != nil {
			return err
		}
	}
	return checkSchema(schema, value)
}

// checkSchema is stricter than JSON Schema: an object has no member that is not listed, besides the id of a test's record.
func checkSchema(schema object, value any) error {
	var errs []error
	for _, choice := range list(schema["anyOf"]) {
		if errs = append(errs, checkSchema(member(choice), value)); errs[len(errs)-1] == nil {
			return nil
		}
	}
	kind := "null"
	switch value := value.(type) {
	case string:
		kind = "string"
	case float64:
		if kind = "number"; schema["type"] == "integer" && value == math.Trunc(value) {
			kind = "integer"
		}
		if most, isBounded := schema["maximum"].(float64); value < schema["minimum"].(float64) || isBounded && value > most {
			errs = append(errs, fmt.Errorf("%v is out of range", value))
		}
	case []any:
		kind = "array"
		for i := 0; i < len(value) && schema["items"] != nil; i++ {
			errs = append(errs, checkSchema(member(schema, "items"), value[i]))
		}
	case object:
		kind = "object"
		errs = append(errs, checkMembers(schema, value))
	}
	if schema["type"] != kind || schema["enum"] != nil && !slices.Contains(list(schema["enum"]), value) {
		errs = append(errs, fmt.Errorf("a value of type %s is no %v", kind, schema["type"]))
	}
	return errors.Join(errs...)
}

func checkMembers(schema, value object) error {
	for _, name := range list(schema["required"]) {
		if value[name.(string)] == nil {
			return fmt.Errorf("%q is missing", name)
		}
	}
	for name, inner := range value {
		if schema["properties"] == nil || name == "id" {
			continue
		}
		property := member(schema, "properties", name)
		if property == nil {
			return fmt.Errorf("%q is not in the contract", name)
		}
		if err := checkSchema(property, inner); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// Every other test of the server holds its answers to the contract. This one asks for all that the contract offers.
func TestServerDoesAllThatTheContractSays(t *testing.T) {
	t.Parallel()
	s := serve(t)
	example, _ := json.Marshal(member(contract(), "components", "requestBodies", "Records", "content", "application/json")["example"])
	tasks := map[string][]string{}
	for path, item := range member(contract(), "paths") {
		method := slices.Collect(maps.Keys(member(item)))[0]
		request := strings.ToUpper(method) + " " + path
		status, plain := s.ask(t, request, string(example))
		if status != http.StatusOK {
			t.Errorf("%s: got %d", request, status)
		}
		for _, parameter := range list(member(item, method)["parameters"]) {
			name, task := member(parameter)["name"].(string), strings.TrimPrefix(path, "/v1/")
			tasks[task] = append(tasks[task], name)
			value := member(parameter)["example"]
			if name == "stage" && task == "entities" {
				value = "upos" // which marks none, whereas the example is the default here
			}
			status, got := s.ask(t, fmt.Sprintf("%s?%s=%v", request, name, value), string(example))
			if (status == http.StatusOK) == (value == "upos") || got == plain {
				t.Errorf("%s with %s: got %d, %s", request, name, status, got)
			}
		}
	}
	if !maps.EqualFunc(tasks, server.Tasks, slices.Equal) {
		t.Errorf("the contract has %v, and the server %v", tasks, server.Tasks)
	}
}
