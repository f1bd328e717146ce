package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A served is the real program, listening on a free port.
type served struct {
	*exec.Cmd
	url string
	log *bufio.Reader
}

func serve(t *testing.T, flags ...string) *served {
	s := &served{Cmd: exec.Command("tagger", append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)}
	log, logged, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer logged.Close()
	s.Stderr, s.log = logged, bufio.NewReader(log)
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.Process.Kill()
		s.Wait()
		log.Close()
	})
	line := s.nextLog()
	address, isReady := strings.CutPrefix(line, "tagger: listening on ")
	if !isReady {
		t.Fatalf("the server says %q", line)
	}
	s.url = address
	return s
}

func (s *served) nextLog() string {
	line, _ := s.log.ReadString('\n')
	return strings.TrimSpace(line)
}

// ask takes a request such as "POST /v1/tag", and pairs of a header's name and value. It holds the answer to the contract.
func (s *served) ask(t *testing.T, request, body string, headers ...string) (status int, answer string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, _ := http.NewRequestWithContext(t.Context(), method, s.url+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Errorf("%s: %v", request, err)
		return 0, ""
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err == nil {
		err = checkContract(response, data)
	}
	if err != nil {
		t.Errorf("%s: %v, in %.200s", request, err, data)
	}
	return response.StatusCode, string(data)
}

// output runs a command line of the program, and returns what it writes even if it then fails.
func output(t *testing.T, input string, args ...string) string {
	process := exec.CommandContext(t.Context(), "tagger", args...)
	process.Stdin, process.Stderr = strings.NewReader(input), t.Output()
	written, _ := process.Output()
	return string(written)
}

// trained returns the file of a model that has learnt a small corpus.
func trained(t *testing.T, corpus string, flags ...string) string {
	path := filepath.Join(t.TempDir(), "small.model")
	output(t, corpus, append([]string{"train", "-q", "-o", path}, flags...)...)
	return path
}

func TestServerAnswersAsTheCommandDoes(t *testing.T) {
	t.Parallel()
	records := []string{
		`{"id":7,"text":"张伟明天去北京市开会。\nAnna Berg 😀 paid $35 for machine translation in SO-12."}`,
		`{"text":""}`,
		`{"text":"half \ud83d"}`,
		`{"tokens":["Fly","to","Paris"]}`,
		`{"text":"` + strings.Repeat("Tom lives in Oslo. ", 5000) + `"}`, // whose answer is written in parts
	}
	for len(records) < 40 { // more than a batch
		records = append(records, fmt.Sprintf(`{"text":"Room %d"}`, len(records)))
	}
	const pattern = `--pattern=ORDER=SO-\d+`
	s := serve(t, pattern)
	for path, line := range map[string]string{
		"segment":                          "segment --to jsonl",
		"segment?search=true":              "segment --to jsonl --search",
		"tag?offsets=utf16&marginals=true": "tag --offsets utf16 --marginals",
		"tag?stage=entities&marginals=0":   "tag --stage entities",
		"entities":                         "entities " + pattern,
		"entities?types=all&marginals=1":   "entities --types all --marginals " + pattern,
		"entities?mask=true":               "entities --mask " + pattern,
		"keywords":                         "keywords",
		"keywords?top=2":                   "keywords --top 2",
	} {
		lines := output(t, strings.Join(records, "\n"), append(strings.Fields(line), "--format", "jsonl")...)
		want := strings.Split(strings.TrimSpace(strings.ReplaceAll(lines, "<stdin>:", "record:")), "\n")
		if _, got := s.ask(t, "POST /v1/"+path, records[0]); got != want[0]+"\n" {
			t.Errorf("%s: got %s, want %s", path, got, want[0])
		}
		if _, got := s.ask(t, "POST /v1/"+path, "\ufeff[\r\n"+strings.Join(records, ",\r\n")+"]\r\n"); got != "["+strings.Join(want, ",")+"]\n" {
			t.Errorf("%s: got %.1000s, want %.1000s", path, got, lines)
		}
	}
}

func TestServerGivesLemmasAndFeatures(t *testing.T) {
	t.Parallel()
	const treebank = "1\tdogs\tdog\tNOUN\t_\tNumber=Plur\t_\t_\t_\t_\n2\tran\trun\tVERB\t_\tTense=Past\t_\t_\t_\t_\n3\t.\t.\tPUNCT\t_\t_\t_\t_\t_\t_\n\n"
	s := serve(t, "-m", trained(t, treebank, "--label", "all"))
	_, got := s.ask(t, "POST /v1/tag?stage=all", `{"text":"dogs ran."}`)
	if !strings.Contains(got, `"lemma":"run"`) || !strings.Contains(got, `"feats":"Number=Plur"`) {
		t.Errorf("got %s", got)
	}
}

func TestServerRefusesBadInputAndLogsNoText(t *testing.T) {
	t.Parallel()
	const good = `{"text":"secret"}`
	long := `{"text":"` + strings.Repeat("secret ", 200_000) + `"}`
	s := serve(t, "-m", trained(t, "a/X b/Y"))
	for _, c := range []struct {
		request, body string
		status        int
		part          string
	}{
		{"POST /v1/tag", "[]", 200, "[]"},
		{"POST /v1/tag", "", 400, "not JSON"},
		{"POST /v1/tag", "secret", 400, "not JSON"},
		{"POST /v1/tag", good + "\n" + good, 400, "an array"},
		{"POST /v1/tag", strings.Repeat("[", 100_000), 400, "not JSON"},
		{"POST /v1/tag", "{\"text\":\"\xd6\xd0\"}", 400, "not UTF-8"},
		{"POST /v1/tag", `{"text":["secret"]}`, 400, "wrong type"},
		{"POST /v1/tag", `[{"txt":"secret"},1]`, 400, "record:1: "},
		{"POST /v1/tag", `{"tokens":[` + strings.Repeat(`"a",`, 10_000) + `"a"]}`, 400, "over 10000 tokens"},
		{"POST /v1/tag", long, 413, "--max-bytes"},
		{"POST /v1/tag?model=other.model", good, 400, "no parameter"},
		{"POST /v1/tag?stage=a&stage=b", good, 400, "one value"},
		{"POST /v1/tag?stage=secret", good, 400, "no stage"},
		{"POST /v1/tag?marginals=yes", good, 400, "true or false"},
		{"POST /v1/tag?offsets=%zz", good, 400, "escape"},
		{"POST /v1/keywords?top=0", good, 400, "from 1"},
		{"POST /v1/keywords", good, 422, "tags"},
		{"POST /v1/entities", good, 422, ""},
		{"POST /v1/entities?mask=true", good, 400, "add types=all"},
		{"POST /v1/entities?mask=true&types=all", `{"text":"a@example.com"}`, 200, "[EMAIL]"},
		{"POST /v1/entities?mask=true&types=all&marginals=true", good, 400, "no place"},
		{"GET /v1/tag", "", 405, "POST"},
		{"POST /healthz", good, 405, "GET"},
		{"GET /../serve.go", "", 404, "/v1/tag"},
	} {
		if status, got := s.ask(t, c.request, c.body); status != c.status || !strings.Contains(got, c.part) || !json.Valid([]byte(got)) {
			t.Errorf("%s %.40s: got %d, %.200s", c.request, c.body, status, got)
		}
	}
	if status, got := s.ask(t, "GET /", "", "Host", "proxy.test"); status != 403 || !strings.Contains(got, "--host") {
		t.Errorf("got %d, %s", status, got)
	}
	s.Process.Kill()
	if line := s.nextLog(); line != "" {
		t.Errorf("the server logs %q", line)
	}

	remedied := serve(t, "--max-bytes", "2000000", "--host", "proxy.test")
	if status, got := remedied.ask(t, "POST /v1/segment", long, "Host", "proxy.test"); status != 200 {
		t.Errorf("got %d, %s", status, got)
	}
}

// The examples of the manual go to the test's own server.
func TestServingPage(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("the examples need curl")
	}
	s := serve(t)
	examples := regexp.MustCompile("(?m)^(curl .*)\n# (.*)$").FindAllStringSubmatch(pages(t)["docs/serving.md"], -1)
	for _, example := range examples {
		line := strings.ReplaceAll(example[1], "http://127.0.0.1:8080", s.url)
		if got, err := exec.CommandContext(t.Context(), "sh", "-c", "no_proxy=127.0.0.1 "+line).Output(); string(got) != example[2]+"\n" {
			t.Errorf("%s: got %s, %v", line, got, err)
		}
	}
	if len(examples) == 0 {
		t.Error("the page shows no request")
	}
}
