package server

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed page.html
	page []byte
	//go:embed openapi.json
	openAPI []byte
)

// route answers a request, or returns why not before it writes anything.
func (s *Server) route(w http.ResponseWriter, r *http.Request) error {
	if task, found := strings.CutPrefix(r.URL.Path, "/v1/"); found && Tasks[task] != nil {
		if r.Method != http.MethodPost {
			return wrongMethod(w, "POST")
		}
		return s.answer(w, r, task)
	}
	contentType, body := jsonType, openAPI
	switch r.URL.Path {
	case "/openapi.json":
	case "/healthz":
		body = []byte(`{"status":"ok"}` + "\n")
	case "/":
		contentType, body = htmlType, page
		w.Header().Set("Content-Security-Policy", pagePolicy())
	default:
		return refusef(http.StatusNotFound, "there is no such path; POST to /v1/%s", strings.Join(slices.Sorted(maps.Keys(Tasks)), ", /v1/"))
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return wrongMethod(w, "GET, HEAD")
	}
	send(w, http.StatusOK, contentType, body)
	return nil
}

func wrongMethod(w http.ResponseWriter, allowed string) error {
	w.Header().Set("Allow", allowed)
	return refusef(http.StatusMethodNotAllowed, "this path takes only %s", allowed)
}

// parameters refuses any that the task would ignore, such as a mistyped mask.
func parameters(task, query string) (url.Values, error) {
	if query == "" {
		return nil, nil
	}
	given, err := url.ParseQuery(query)
	if err != nil {
		return nil, refusal{http.StatusBadRequest, err}
	}
	for name, values := range given {
		switch {
		case !slices.Contains(Tasks[task], name):
			return nil, refusef(http.StatusBadRequest, "%s has no parameter %.40q; it takes %s", task, name, strings.Join(Tasks[task], ", "))
		case len(values) > 1 || values[0] == "":
			return nil, refusef(http.StatusBadRequest, "the parameter %s needs one value", name)
		}
	}
	return given, nil
}

// pagePolicy lets the page run its own script and style, ask this server, and nothing else.
var pagePolicy = sync.OnceValue(func() string {
	hashOf := func(element string) string {
		_, content, _ := strings.Cut(string(page), "<"+element+">")
		content, _, _ = strings.Cut(content, "</"+element+">")
		sum := sha256.Sum256([]byte(strings.ReplaceAll(content, "\r\n", "\n"))) // as a browser reads it
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; script-src " + hashOf("script") + "; style-src " + hashOf("style") +
		"; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
})
