package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	connections = 64
	reloads     = 12
	memoryLooks = 5 * reloads
)

// A loadRun is what came of one spell of requests.
type loadRun struct {
	answered, failed atomic.Int64
	reloaded         int
	residentKB       []float64
	cpuSeconds       float64
}

func (b *bench) server() {
	var bodies [][]byte
	for line := range strings.Lines(string(must(os.ReadFile(b.wikipedia("zh", 2e6))))) {
		for sentence := range strings.SplitAfterSeq(strings.TrimSpace(line), "。") {
			if sentence != "" {
				bodies = append(bodies, must(json.Marshal(map[string]string{"text": sentence})))
			}
		}
	}
	dictionary := b.scratch("server-words.txt")
	check(os.WriteFile(dictionary, []byte("青禾云盘 PROPN\n"), 0o644))
	var failed, growth float64 // our worst
	sideOf := func(name string, isOurs bool, command ...string) *side {
		var run *loadRun
		return &side{
			name: name, threads: runtime.NumCPU(),
			run: func() sample {
				run = b.underLoad(bodies, isOurs, command)
				const quarter = memoryLooks / 4
				if failed += float64(run.failed.Load()); isOurs {
					growth = max(growth, median(run.residentKB[3*quarter:])/median(run.residentKB[quarter:2*quarter]))
				}
				return sample{Seconds: b.load.Seconds() / float64(run.answered.Load()), PeakKB: slices.Max(run.residentKB)}
			},
			judge: func(s sample) string {
				return fmt.Sprintf("%.0f requests/s, each %.0f µs of CPU, %d reloads",
					1/s.Seconds, 1e6*run.cpuSeconds/float64(run.answered.Load()), run.reloaded)
			},
		}
	}
	ours := sideOf("seqtag", true, b.tagger(), "serve", "--listen", "127.0.0.1:0", "-m", "../tagger/zh/zh.model", "--dict", dictionary)
	echo := sideOf("echo", false, b.worker("echo"))
	b.race(ours, echo)
	b.printLine(fmt.Sprintf("server, %d connections for %v", connections, b.load), ours, echo,
		speed(ours, echo, 0.5), ceiling("errors", failed, 0, "requests"), atMost("late memory", growth, 1, 1.2))
}

// underLoad starts a server, and keeps it busy for b.load.
func (b *bench) underLoad(bodies [][]byte, isReloaded bool, command []string) *loadRun {
	server := exec.Command(command[0], command[1:]...)
	log := bufio.NewReader(must(server.StderrPipe()))
	check(server.Start())
	first := strings.TrimSpace(must(log.ReadString('\n')))
	_, address, isListening := strings.Cut(first, "listening on http://")
	if !isListening {
		server.Process.Kill()
		check(fmt.Errorf("the server says %q", first))
	}

	run := new(loadRun)
	start := time.Now()
	var clients sync.WaitGroup
	for i := range connections {
		clients.Go(func() {
			if run.ask(address, bodies, i*len(bodies)/connections, start.Add(b.load)) != nil {
				run.failed.Add(1)
			}
		})
	}
	for look := range memoryLooks {
		if isReloaded && look%(memoryLooks/reloads) == 0 {
			check(server.Process.Signal(syscall.SIGHUP))
		}
		time.Sleep(time.Until(start.Add(b.load * time.Duration(look+1) / memoryLooks)))
		status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid)))
		run.residentKB = append(run.residentKB, numbers(string(status), `VmRSS:\s*(\d+)`)[0])
	}
	clients.Wait()
	check(server.Process.Kill())
	run.reloaded = bytes.Count(must(io.ReadAll(log)), []byte("reloaded"))
	_ = server.Wait() // it was killed
	run.cpuSeconds = (server.ProcessState.UserTime() + server.ProcessState.SystemTime()).Seconds()
	return run
}

// ask sends one body after another on one connection. It is leaner than http.Client, whose cost would hide the servers'.
func (run *loadRun) ask(address string, bodies [][]byte, next int, until time.Time) error {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer connection.Close()
	check(connection.SetDeadline(until.Add(30 * time.Second)))
	responses := bufio.NewReader(connection)
	var answer bytes.Buffer
	for ; time.Now().Before(until); next++ {
		body := bodies[next%len(bodies)]
		if _, err := fmt.Fprintf(connection, "POST /v1/tag HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s", address, len(body), body); err != nil {
			return err
		}
		response, err := http.ReadResponse(responses, nil)
		if err != nil {
			return err
		}
		answer.Reset()
		if _, err := answer.ReadFrom(response.Body); err != nil || response.StatusCode != http.StatusOK || answer.Len() < len(body) {
			run.failed.Add(1)
			continue
		}
		run.answered.Add(1)
	}
	return nil
}
