package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

func (b *bench) printHeading() {
	versions := slices.Concat(b.peers.Versions, peerVersions())
	fmt.Printf("%s. %s, %s.\n\n", hardware(), runtime.Version(), strings.Join(versions, ", "))
	printCells("Work", "Runs", "Threads", "Time", "Peak", "Result", "Against", "Threads", "Time", "Peak", "Result", "Ratio", "Target")
	fmt.Println("|---|--:|--:|--:|--:|---|---|--:|--:|--:|---|---|---|")
}

func hardware() string {
	info := string(must(os.ReadFile("/proc/cpuinfo"))) + string(must(os.ReadFile("/proc/meminfo")))
	var facts []string
	for _, pattern := range []string{`model name\s*: (.*)`, `\b(avx2)\b`, `\b(avx512f)\b`} {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(info); found != nil {
			facts = append(facts, found[1])
		}
	}
	return fmt.Sprintf("%s, %s/%s, %d logical CPUs, %.0f GB", strings.Join(facts, ", "),
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), numbers(info, `MemTotal:\s*(\d+)`)[0]/(1<<20))
}

// A verdict is a measured ratio and its target, as cells of the table.
type verdict struct{ ratio, target string }

func judged(ratio, target string, met bool) verdict {
	if met {
		return verdict{ratio, target + ": met"}
	}
	return verdict{ratio, target + ": **missed**"}
}

// speed says how many times as fast we are. A peer that was cut off gives a lower bound.
func speed(ours, peer *side, target float64) verdict {
	ratio := peer.Seconds / ours.Seconds
	text := fmt.Sprintf("%.2f×", ratio)
	if peer.CutOff {
		text = "over " + text
	}
	if peer.CutOff && ratio < target {
		return verdict{text, fmt.Sprintf("%g×: undecided", target)}
	}
	return judged(text, fmt.Sprintf("%g×", target), ratio >= target)
}

// atMost judges a figure of ours as a multiple of the peer's.
func atMost(what string, ours, peer, limit float64) verdict {
	return judged(fmt.Sprintf("%s %.3f", what, ours/peer), fmt.Sprintf("%s ≤ %g", what, limit), ours/peer <= limit)
}

// ceiling judges a figure of ours by itself.
func ceiling(what string, ours, limit float64, unit string) verdict {
	return judged(fmt.Sprintf("%s %.2f %s", what, ours, unit), fmt.Sprintf("%s ≤ %g %s", what, limit, unit), ours <= limit)
}

// printLine prints a line of the table.
func (b *bench) printLine(work string, ours, peer *side, verdicts ...verdict) {
	if b.preparing {
		return
	}
	var ratios, targets []string
	for _, v := range verdicts {
		ratios = append(ratios, v.ratio)
		targets = append(targets, v.target)
	}
	printCells(work, fmt.Sprint(ours.runs), ours.cells(), peer.name, peer.cells(), strings.Join(ratios, "; "), strings.Join(targets, "; "))
}

func (s *side) cells() string {
	if s.threads == 0 { // a size, for which nothing ran
		return "| | | " + s.quality
	}
	return fmt.Sprintf("%d | %s | %s | %s", s.threads, duration(s.Seconds), megabytes(s.PeakKB), s.quality)
}

func printCells(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func duration(seconds float64) string {
	switch {
	case seconds >= 100:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds >= 0.9995:
		return fmt.Sprintf("%.3g s", seconds)
	}
	return fmt.Sprintf("%.3g ms", seconds*1000)
}

func megabytes(kb float64) string { return fmt.Sprintf("%.0f MB", kb/1024) }
