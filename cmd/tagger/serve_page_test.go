//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var screenshot = flag.String("screenshot", "", "write a picture of the page to this `file`")

// A browser is one tab of headless Chromium, driven by its DevTools protocol over a pair of pipes.
type browser struct {
	*testing.T
	commands io.Writer
	messages *bufio.Reader
	session  string
	lastID   int
	events   []message
}

type message struct {
	ID             int
	Method         string
	Params, Result object
	Error          any
}

func openBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the page is tested in chromium, which is not on the path")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	process := exec.CommandContext(ctx, path, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server", "--remote-debugging-pipe",
		"--host-resolver-rules=MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		process.Args = append(process.Args, "--no-sandbox")
	}
	itsInput, commands, _ := os.Pipe()
	messages, itsOutput, _ := os.Pipe()
	process.ExtraFiles = []*os.File{itsInput, itsOutput}
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	itsInput.Close()
	itsOutput.Close()
	t.Cleanup(func() {
		cancel()
		process.Wait()
		commands.Close()
		messages.Close()
	})
	b := &browser{T: t, commands: commands, messages: bufio.NewReader(messages)}
	tab := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": tab, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", object{})
	}
	return b
}

// await returns the next message that is wanted, and keeps the events before it.
func (b *browser) await(isWanted func(message) bool) message {
	for {
		data, err := b.messages.ReadBytes(0)
		var m message
		if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil || m.Error != nil {
			b.Fatalf("the browser says %q, %v", data, err)
		}
		if b.events = append(b.events, m); isWanted(m) {
			return m
		}
	}
}

func (b *browser) call(method string, parameters object) object {
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": parameters}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	data, _ := json.Marshal(command)
	b.commands.Write(append(data, 0))
	return b.await(func(m message) bool { return m.ID == b.lastID }).Result
}

func (b *browser) visit(url string) {
	b.events = nil
	b.call("Page.navigate", object{"url": url})
	if isLoad := func(m message) bool { return m.Method == "Page.loadEventFired" }; !slices.ContainsFunc(b.events, isLoad) {
		b.await(isLoad)
	}
}

// evaluate returns the value of some JavaScript, printed.
func (b *browser) evaluate(expression string) string {
	result := b.call("Runtime.evaluate", object{"expression": expression, "awaitPromise": true, "returnByValue": true})
	if result["exceptionDetails"] != nil {
		b.Fatalf("%s: %v", expression, result)
	}
	return fmt.Sprint(member(result, "result")["value"])
}

func (b *browser) want(expression, want string) {
	b.Helper()
	if got := b.evaluate(expression); got != want {
		b.Errorf("%s: got %q, want %q", expression, got, want)
	}
}

func (b *browser) awaitAnswers() {
	b.evaluate(`new Promise(function check(done) { document.querySelector("main").ariaBusy == "false" ? done() : setTimeout(check, 20, done) })`)
}

func (b *browser) paste(text string) {
	b.evaluate(`document.querySelector("textarea").focus(); document.querySelector("textarea").select()`)
	b.call("Input.insertText", object{"text": text})
	b.awaitAnswers()
}

// texts is JavaScript for the text of the elements that a selector matches.
func texts(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent).join("|")`, selector)
}

func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), serve(t)
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 760, "height": 520, "deviceScaleFactor": 1, "mobile": false})
	b.visit(s.url)
	b.awaitAnswers()
	if *screenshot != "" {
		picture, _ := base64.StdEncoding.DecodeString(b.call("Page.captureScreenshot", object{})["data"].(string))
		overwrite(t, *screenshot, picture)
	}

	b.paste("😀 张伟在北京读书。")
	b.want(texts("#words bdi"), "😀|张伟|在|北京|读书|。")
	b.want(texts("#entities"), "😀 张伟PER在北京LOC读书。")
	b.want(`new Set([...document.querySelectorAll("#entities .item")].map(e => getComputedStyle(e).backgroundColor)).size`, "2")
	b.want(texts("#keywords")+`.includes("北京")`, "true")

	const markup = `<img src=x onerror="document.title='run'"> Anna <b>Berg</b> &amp; </script><script>document.title='run'</script>`
	b.paste(markup)
	b.want(texts("#words bdi")+`.replaceAll("|", "")`, strings.ReplaceAll(markup, " ", ""))
	b.want(`document.title + document.querySelectorAll("main :is(img, b, script)").length`, "seqtag0")
	for _, event := range b.events {
		url, _ := member(event.Params, "request")["url"].(string)
		isOutward := url != "" && !strings.HasPrefix(url, s.url+"/") && !strings.HasPrefix(url, "data:")
		if isOutward || event.Method == "Log.entryAdded" || event.Method == "Runtime.exceptionThrown" {
			t.Errorf("%s: %v", event.Method, event.Params)
		}
	}

	// In this model "a" is surely X, and any other token is as likely to have the label that looks like markup.
	model := t.TempDir() + "/model.txt"
	overwrite(t, model, []byte("version: 100\ncost-factor: 1\nmaxid: 2\nxsize: 1\n\n<i>\nX\n\nU0:%x[0,0]\n\n0 U0:a\n\n0\n9\n"))
	b.visit(serve(t, "-m", model).url)
	b.paste("a b")
	b.want(texts("#words .item"), "aX|b<i> 50%")
	b.want(texts(".doubtful bdi"), "b")
	b.want(texts("#keywords .note")+`.includes("tags")`, "true")

	// Another site cannot read an answer, even by pointing its own name at the server.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "other") }))
	defer other.Close()
	const ask = `fetch(%q, {method: "POST", body: '{"text":"a"}'}).then(r => r.status, () => "blocked")`
	b.visit(other.URL)
	b.want(fmt.Sprintf(ask, s.url+"/v1/tag"), "blocked")
	b.visit(strings.Replace(s.url, "127.0.0.1", "rebound.test", 1))
	b.want(fmt.Sprintf(ask, "/v1/tag"), "403")
}
