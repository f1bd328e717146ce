// Package memory tells how much memory a program can still take.
package memory

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
)

// Available returns the bytes that the system and every control group around the
// process have free. It knows them on Linux only, and gives a huge number elsewhere.
func Available() int64 { return available(os.DirFS("/")) }

// A hierarchy says where one version of control groups keeps its figures.
type hierarchy struct {
	controller, mount string
	limitFiles        []string
	held              [2]string // in memory.stat: the processes' own memory and tmpfs, which the kernel cannot drop
}

var hierarchies = []hierarchy{
	// Past memory.high the kernel slows a process almost to a halt.
	{"", "sys/fs/cgroup", []string{"memory.max", "memory.high"}, [2]string{"anon ", "shmem "}},
	{"memory", "sys/fs/cgroup/memory", []string{"memory.limit_in_bytes"}, [2]string{"total_rss ", "total_shmem "}},
}

// available tries each group from the process's own to the top. A container often
// has its own group mounted as the top, and the lower folders are then missing.
func available(root fs.FS) int64 {
	const unlimited = math.MaxInt64
	free := number(root, "proc/meminfo", "MemAvailable:", unlimited>>10) << 10
	for _, h := range hierarchies {
		for group, below := h.group(root), ""; below != "/"; group, below = path.Dir(group), group {
			stat := path.Join(h.mount, group, "memory.stat")
			// Version 1 also gives the limit of the groups that a container cannot see.
			limit := number(root, stat, "hierarchical_memory_limit ", unlimited)
			for _, file := range h.limitFiles {
				limit = min(limit, number(root, path.Join(h.mount, group, file), "", unlimited))
			}
			free = min(free, limit-number(root, stat, h.held[0], 0)-number(root, stat, h.held[1], 0))
		}
	}
	return max(free, 0)
}

// group returns the path of the process's control group.
func (h hierarchy) group(root fs.FS) string {
	text, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) == 3 && slices.Contains(strings.Split(fields[1], ","), h.controller) {
			return path.Join("/", fields[2])
		}
	}
	return "/"
}

// number reads the first field that follows prefix at the start of a line.
func number(root fs.FS, name, prefix string, otherwise int64) int64 {
	text, _ := fs.ReadFile(root, name)
	for line := range strings.Lines(string(text)) {
		var n int64
		if _, err := fmt.Sscanf(line, prefix+"%d", &n); err == nil {
			return n
		}
	}
	return otherwise
}
