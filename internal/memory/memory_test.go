package memory

import (
	"testing"
	"testing/fstest"
)

func TestTheTightestLimitHolds(t *testing.T) {
	for name, c := range map[string]struct {
		groups string
		files  map[string]string
		want   int64
	}{
		"no limit": {"0::/a\n", map[string]string{"a/memory.max": "max\n"}, 1024},
		"v2 root":  {"0::/\n", map[string]string{"memory.max": "900\n", "memory.stat": "anon_thp 7\nanon 100\n"}, 800},
		"v2 parent": {"0::/a/b/c\n", map[string]string{
			"a/b/c/memory.max": "max\n", "a/b/memory.max": "700\n", "a/memory.max": "900\n", "a/memory.stat": "anon 300\n",
			"other/memory.max": "1\n",
		}, 600},
		"v1 nested": {"5:cpu:/other\n4:blkio,memory:/job\n0::/\n", map[string]string{
			"memory/memory.limit_in_bytes":     "9223372036854771712\n",
			"memory/job/memory.limit_in_bytes": "500\n", "memory/job/memory.stat": "rss 1\ntotal_rss 50\n",
		}, 450},
		"v2 high":  {"0::/a\n", map[string]string{"a/memory.max": "max\n", "a/memory.high": "500\n", "a/memory.stat": "anon 100\n"}, 400},
		"v2 over":  {"0::/\n", map[string]string{"memory.high": "500\n", "memory.stat": "anon 600\n"}, 0},
		"v2 tmpfs": {"0::/\n", map[string]string{"memory.max": "900\n", "memory.stat": "anon 100\nfile 700\nshmem_thp 9\nshmem 300\n"}, 500},
		"v1 hidden parent, and tmpfs": {"4:memory:/pod/1f\n", map[string]string{
			"memory/memory.limit_in_bytes": "9223372036854771712\n",
			"memory/memory.stat":           "shmem 1\nhierarchical_memory_limit 600\ntotal_cache 400\ntotal_rss 50\ntotal_shmem 200\n",
		}, 350},
		"v1 container": {"4:memory:/docker/1f\n", map[string]string{"memory/memory.limit_in_bytes": "300\n"}, 300},
	} {
		root := fstest.MapFS{
			"proc/meminfo":     {Data: []byte("MemTotal: 9 kB\nMemAvailable:   1 kB\n")},
			"proc/self/cgroup": {Data: []byte(c.groups)},
		}
		for file, text := range c.files {
			root["sys/fs/cgroup/"+file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := available(root); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
