package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// linesAttributes makes an element stand for those lines of its text: the cursor stops on it, and it takes comments.
func linesAttributes(lines body.Span) string {
	if lines.Last > lines.First {
		return fmt.Sprintf(` data-from="%d" data-to="%d"`, lines.First, lines.Last)
	}
	return fmt.Sprintf(` data-from="%d"`, lines.First)
}

// fencedCodeHTML draws the code in a body. If it takes comments, first is the body's line that it starts on.
func fencedCodeHTML(h *syntax.Highlighter, code body.Code, first int) string {
	class := "code"
	if code.Prose {
		class += " wrapped"
	}
	lines := highlight(h, code.Text, code.Language)
	content := strings.Join(lines, "\n")
	if first > 0 {
		class += " lined"
		for i, line := range lines {
			lines[i] = `<span class="line"` + linesAttributes(body.Line(first+i)) + `>` + line
		}
		content = strings.Join(lines, "\n</span>") + "</span>"
	}
	return fmt.Sprintf(`<pre class="%s" tabindex="0"><code>%s</code></pre>`, class, content)
}

// runLength is how many rows of a long listing the browser lays out together, and skips while they are out of view.
const runLength = 100

// writeRuns writes rows in runs of runLength.
func writeRuns(out *strings.Builder, rows []string) {
	for run := range slices.Chunk(rows, runLength) {
		fmt.Fprintf(out, `<span class="run" style="--rows:%d">%s</span>`, len(run), strings.Join(run, ""))
	}
}

// numberedHTML draws a file's lines with their numbers: those of shown, or with none all of them.
func numberedHTML(content, path string, shown, named []body.Span) string {
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n"), "\n")
	if shown == nil {
		shown = []body.Span{{First: 1, Last: len(lines)}}
	}
	var out strings.Builder
	digits := len(fmt.Sprint(shown[len(shown)-1].Last))
	fmt.Fprintf(&out, `<pre class="code numbered" tabindex="0" style="--digits:%d"><code>`, digits)
	h := new(syntax.Highlighter)
	for i, span := range shown {
		if i > 0 {
			out.WriteString(`<span class="line hunk-header">⋯` + "\n</span>")
		}
		rows := highlight(h, strings.Join(lines[span.First-1:span.Last], "\n")+"\n", path)
		for j, row := range rows {
			class, n := "line", span.First+j
			if covers(named, n) {
				class += " named"
			}
			rows[j] = fmt.Sprintf("<span class=\"%s\"%s>%s\n</span>", class, linesAttributes(body.Line(n)), row)
		}
		writeRuns(&out, rows)
	}
	return out.String() + "</code></pre>"
}

func covers(spans []body.Span, line int) bool {
	return slices.ContainsFunc(spans, func(s body.Span) bool { return s.First <= line && line <= s.Last })
}

// highlight returns code as HTML, line by line. A final newline starts no line.
func highlight(h *syntax.Highlighter, code, languageOrPath string) []string {
	lines := strings.Split(strings.TrimSuffix(code, "\n"), "\n")
	drawn := make([]string, len(lines))
	for i, tokens := range h.Lines(lines, languageOrPath) {
		drawn[i] = tokensHTML(tokens)
	}
	return drawn
}

// tokensHTML draws one line. Changed tokens that are neighbours share a mark.
func tokensHTML(tokens []syntax.Token) string {
	var b strings.Builder
	for i, token := range tokens {
		if token.Changed && (i == 0 || !tokens[i-1].Changed) {
			b.WriteString("<mark>")
		}
		text := template.HTMLEscapeString(token.Text)
		if token.Kind != syntax.Plain {
			text = `<span class="tok-` + string(token.Kind) + `">` + text + `</span>`
		}
		b.WriteString(text)
		if token.Changed && (i == len(tokens)-1 || !tokens[i+1].Changed) {
			b.WriteString("</mark>")
		}
	}
	return b.String()
}
