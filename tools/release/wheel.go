package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// platforms has the wheel's tags for each target. The program is static, so any C library will do.
var platforms = map[string]string{
	"linux/amd64":   "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	"linux/arm64":   "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	"darwin/amd64":  "macosx_12_0_x86_64",
	"darwin/arm64":  "macosx_12_0_arm64",
	"windows/amd64": "win_amd64",
	"windows/arm64": "win_arm64",
}

const metadata = `Metadata-Version: 2.1
Name: seqtag
Version: %s
Summary: Words, tags, entities and keywords of Chinese and English text, and sequence labellers of your own
License: MIT; the built-in models are under CC BY-SA 4.0
Classifier: Typing :: Typed
Requires-Python: >=3.10
Description-Content-Type: text/markdown

%s`

// packWheel returns the Python package with the program in it.
func packWheel(version, platform string, program file, notices []file) (file, error) {
	files, err := readMatching("contrib/python", "", "seqtag/*.py", "seqtag/py.typed")
	if err != nil {
		return file{}, err
	}
	readme, err := os.ReadFile("contrib/python/README.md")
	if err != nil {
		return file{}, err
	}
	stem := "seqtag-" + pythonVersion(version)
	info := stem + ".dist-info/"
	description := "Wheel-Version: 1.0\nGenerator: seqtag\nRoot-Is-Purelib: false\n"
	for tag := range strings.SplitSeq(platform, ".") {
		description += "Tag: py3-none-" + tag + "\n"
	}
	files = append(files, file{"seqtag/" + program.name, program.mode, program.data})
	for _, notice := range notices {
		files = append(files, file{info + "licenses/" + strings.TrimPrefix(notice.name, "licenses/"), notice.mode, notice.data})
	}
	files = append(files,
		file{info + "METADATA", 0o644, fmt.Appendf(nil, metadata, pythonVersion(version), readme)},
		file{info + "WHEEL", 0o644, []byte(description)},
		file{info + "entry_points.txt", 0o644, []byte("[console_scripts]\ntagger = seqtag.__main__:main\n")})
	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	wheel, err := packZip(append(files, file{info + "RECORD", 0o644, append(record, info+"RECORD,,\n"...)}))
	return file{name: stem + "-py3-none-" + platform + ".whl", data: wheel}, err
}

// pythonVersion spells v1.2.3-rc.1 as 1.2.3rc1. Python has no name for other pre-releases, which become local versions.
func pythonVersion(version string) string {
	release, suffix, _ := strings.Cut(version[1:], "-")
	if suffix == "" {
		return release
	}
	if known := regexp.MustCompile(`^(alpha|beta|rc|dev)\.?0*(\d*)$`).FindStringSubmatch(suffix); known != nil {
		return release + map[string]string{"alpha": "a", "beta": "b", "rc": "rc", "dev": ".dev"}[known[1]] + cmp.Or(known[2], "0")
	}
	return release + ".dev0+" + strings.Join(regexp.MustCompile(`[a-z\d]+`).FindAllString(strings.ToLower(suffix), -1), ".")
}
