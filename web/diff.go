package web

import (
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"
)

// diffHTML colours a patch, or the loose lines with + and - that models write.
func diffHTML(patch string) template.HTML {
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(patch, "\r\n", "\n"), "\n"), "\n")
	kinds := make([]string, len(lines))
	drawn := make([]string, len(lines))
	for i, line := range lines {
		kinds[i], drawn[i] = lineKind(lines, i), template.HTMLEscapeString(line)
	}
	run := func(from int, kind string) (n int) {
		for from+n < len(kinds) && kinds[from+n] == kind {
			n++
		}
		return n
	}
	for i := 0; i < len(lines); i++ {
		// Lines that were replaced one for one also show which words differ.
		removed := run(i, "removed")
		if removed > 0 && run(i+removed, "added") == removed {
			for j := i; j < i+removed; j++ {
				drawn[j], drawn[j+removed] = markChange(lines[j], lines[j+removed])
			}
		}
		i += removed
	}
	var b strings.Builder
	b.WriteString(`<pre class="code diff" tabindex="0"><code>`)
	for i, line := range drawn {
		b.WriteString(`<span class="` + strings.TrimSpace("line "+kinds[i]) + `">` + line + "\n</span>")
	}
	b.WriteString("</code></pre>")
	return template.HTML(b.String())
}

func lineKind(lines []string, i int) string {
	switch line := lines[i]; {
	case strings.HasPrefix(line, "diff --git "):
		return "file"
	case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "index "),
		// A removed SQL comment starts with --- too; a header comes as a pair.
		strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "),
		strings.HasPrefix(line, "+++ ") && i > 0 && strings.HasPrefix(lines[i-1], "--- "):
		return "hunk"
	case strings.HasPrefix(line, "+"):
		return "added"
	case strings.HasPrefix(line, "-"):
		return "removed"
	}
	return ""
}

// markChange escapes a removed line and the added one, and marks what lies between the words that both start and end with.
func markChange(removed, added string) (string, string) {
	a, b := words(removed[1:]), words(added[1:])
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	join := func(w []string) string { return template.HTMLEscapeString(strings.Join(w, "")) }
	alike := strings.TrimSpace(join(a[:head])+join(a[len(a)-tail:])) != ""
	draw := func(sign string, w []string) string {
		middle := join(w[head : len(w)-tail])
		if alike && middle != "" {
			middle = "<mark>" + middle + "</mark>"
		}
		return sign + join(w[:head]) + middle + join(w[len(w)-tail:])
	}
	return draw("-", a), draw("+", b)
}

// words splits s into words and single other characters.
func words(s string) (list []string) {
	for s != "" {
		n := strings.IndexFunc(s, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
		if n < 0 {
			n = len(s)
		} else if n == 0 {
			_, n = utf8.DecodeRuneInString(s)
		}
		list, s = append(list, s[:n]), s[n:]
	}
	return list
}

// trimGitHeaders drops the lines of git's file headers that only repeat the first.
func trimGitHeaders(patch string) string {
	var b strings.Builder
	inHeader := false
	for line := range strings.Lines(patch) {
		inHeader = strings.HasPrefix(line, "diff --git ") || inHeader && !strings.HasPrefix(line, "@@")
		if kind, _, _ := strings.Cut(line, " "); !inHeader || kind != "index" && kind != "---" && kind != "+++" {
			b.WriteString(line)
		}
	}
	return strings.Replace(b.String(), "\n\ndiff --git ", "\ndiff --git ", 1)
}
