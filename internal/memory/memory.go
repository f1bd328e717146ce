// Package memory tells how much memory a program can still take.
package memory

import (
	"math"
	"os"
	"strconv"
	"strings"
)

// Available returns the bytes that the system and the container have free. It
// knows them on Linux only, and gives math.MaxInt64 elsewhere.
func Available() int64 {
	free := int64(math.MaxInt64)
	if kilobytes, ok := number("/proc/meminfo", "MemAvailable:"); ok {
		free = kilobytes << 10
	}
	if limit, ok := number("/sys/fs/cgroup/memory.max", ""); ok {
		used, _ := number("/sys/fs/cgroup/memory.stat", "anon ")
		free = min(free, limit-used)
	}
	return free
}

// number reads the first field that follows prefix at the start of a line.
func number(path, prefix string) (int64, bool) {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			field, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseInt(field, 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}
