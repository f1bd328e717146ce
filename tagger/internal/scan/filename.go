package scan

import (
	"strings"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// maxFileNameLen bounds the look-ahead for an extension from each word.
const maxFileNameLen = 64

// fileNameEnd returns the end of a name such as report-v2.pdf, Node.js, .NET, 3.x,
// java.util.regex or the fmt.Println of fmt.Println(x) at i, or i if there is none.
func fileNameEnd(text string, i int) int {
	at := skip(text, i, ascii.IsAlnum)
	if at == i {
		return bareExtensionEnd(text, i)
	}
	end, dottedWords := i, 0
	numbered := isASCIIDigit(text[i]) // 1.install.2.restart is a list
	for at-i < maxFileNameLen && isOneOf(byteAt(text, at), "._-") && ascii.IsAlnum(byteAt(text, at+1)) {
		next := skip(text, at+1, ascii.IsAlnum)
		if part := text[at+1 : next]; text[at] == '.' {
			numbered = numbered || isASCIIDigit(part[0])
			if len(part) > 1 && isASCIILower(part[0]) {
				dottedWords++
			}
			isCall := byteAt(text, next) == '(' && isASCIILower(text[at-1])
			isSeries := part == "x" && isASCIIDigit(text[at-1])
			if !numbered && (dottedWords >= 2 || isCall) || isSeries || isFileExtension(part) && isSuffixOf(text[i:at], part) {
				end = next
			}
		}
		at = next
	}
	if end == i {
		return i
	}
	return alnumEnd(text, withMarks(text, end))
}

// bareExtensionEnd returns the end of a .doc or .NET at i that follows no Latin word or stop, or i.
func bareExtensionEnd(text string, i int) int {
	if text[i] != '.' || !afterSpace(text, i) && !IsHan(runeBefore(text, i)) {
		return i
	}
	end := alnumEnd(text, i+1)
	suffix := text[i+1 : end]
	if strings.EqualFold(suffix, "net") || isFileExtension(suffix) && (afterSpace(text, i) || isASCIILower(suffix[0])) {
		return end
	}
	return i
}

// isSuffixOf reports whether the case of an extension or a domain lets it end a
// name. In Stop.Go and 1.SQL a sentence or an item begins after the period.
func isSuffixOf(stem, suffix string) bool {
	return isASCIILower(suffix[0]) || !isCapitalised(suffix) && !isListNumber(stem)
}

func isListNumber(word string) bool {
	return (len(word) == 1 || len(word) == 2) && skip(word, 0, isASCIIDigit) == len(word)
}

func isFileExtension(s string) bool {
	var l lowered
	switch string(l.of(s)) {
	case "doc", "docx", "xls", "xlsx", "ppt", "pptx", "pdf", "rtf", "txt", "md", "csv", "tsv", "json", "jsonl", "xml", "epub",
		"yaml", "yml", "toml", "ini", "cfg", "conf", "log", "htm", "html", "css", "js", "jsx", "ts", "tsx", "vue", "php", "asp",
		"jsp", "py", "ipynb", "rb", "rs", "go", "mod", "cpp", "hpp", "cs", "kt", "java", "jar", "sh", "sql", "db",
		"jpg", "jpeg", "png", "gif", "svg", "bmp", "webp", "psd", "mp3", "mp4", "wav", "avi", "mov", "mkv",
		"zip", "tar", "gz", "rar", "7z", "iso", "exe", "msi", "apk", "dmg", "deb", "rpm", "dll", "dat", "tmp", "bak", "vcf":
		return true
	}
	return false
}
