package web

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// diffWriter draws the parts of a diff. Each row names its line: data-position is
// the line's place in the diff's text, and data-old and data-new are its numbers.
// The stylesheet draws those numbers, so they are not copied with the code.
type diffWriter struct {
	out  strings.Builder
	code *syntax.Highlighter
}

// commitHTML draws each file of a patch under a title, which stands for its header.
func commitHTML(patch string) template.HTML {
	w := &diffWriter{code: new(syntax.Highlighter)}
	for _, f := range diff.Parse(patch).Files {
		w.file(f)
	}
	return template.HTML(w.out.String())
}

// changesHTML draws what differs between two texts, or nothing if they are the same.
func changesHTML(before, after string) template.HTML {
	w := &diffWriter{code: new(syntax.Highlighter)}
	for _, f := range diff.Compare("before", "after", before, after).Files {
		w.listing(func() { w.hunks(f, f.Hunks...) })
	}
	return template.HTML(w.out.String())
}

// fencedDiffHTML draws the diff in a body's fence. Its headers are the author's words, so they show as written.
func fencedDiffHTML(code *syntax.Highlighter, source string) string {
	w := &diffWriter{code: code}
	w.listing(func() {
		for _, f := range diff.Parse(source).Files {
			w.asWritten(f.Notes...)
			w.asWritten(f.Header...)
			w.hunks(f, f.Hunks...)
		}
	})
	return w.out.String()
}

func (w *diffWriter) file(f *diff.File) {
	var notes strings.Builder
	for _, l := range f.Notes {
		notes.WriteString(l.Text + "\n")
	}
	if text := strings.Trim(notes.String(), "\n"); text != "" {
		fmt.Fprintf(&w.out, `<p class="diff-notes">%s</p>`, template.HTMLEscapeString(text))
	}
	if len(f.Header) > 0 {
		w.title(f)
	}
	if len(f.Hunks) > 0 {
		w.listing(func() { w.hunks(f, f.Hunks...) })
	}
}

func (w *diffWriter) title(f *diff.File) {
	fmt.Fprintf(&w.out, `<p class="diff-title" data-position="%d">`, f.Header[0].Position)
	fmt.Fprintf(&w.out, `<code>%s</code>`, template.HTMLEscapeString(f.Title()))
	if remark := f.Remark(); remark != "" {
		fmt.Fprintf(&w.out, ` <span class="diff-remark">%s</span>`, template.HTMLEscapeString(remark))
	}
	if f.Added > 0 {
		fmt.Fprintf(&w.out, ` <span class="diff-added">+%d</span>`, f.Added)
	}
	if f.Removed > 0 {
		fmt.Fprintf(&w.out, ` <span class="diff-removed">−%d</span>`, f.Removed)
	}
	w.out.WriteString("</p>")
}

func (w *diffWriter) listing(writeRows func()) {
	w.out.WriteString(`<pre class="code diff" tabindex="0"><code>`)
	writeRows()
	w.out.WriteString("</code></pre>")
}

// hunks writes some of a file's hunks. They line up with its others.
func (w *diffWriter) hunks(f *diff.File, hunks ...*diff.Hunk) {
	oldDigits, newDigits := f.Digits()
	for _, h := range hunks {
		fmt.Fprintf(&w.out, `<span class="hunk" style="--old-digits:%d;--new-digits:%d">`, oldDigits, newDigits)
		if h.Header != nil {
			w.asWritten(*h.Header)
		}
		for i, tokens := range w.code.Hunk(h, f.Path()) {
			w.row(h.Lines[i], tokens)
		}
		w.out.WriteString("</span>")
	}
}

func (w *diffWriter) asWritten(lines ...diff.Line) {
	for _, l := range lines {
		w.row(l, []syntax.Token{{Text: l.Text}})
	}
}

var rowClasses = [...]string{
	diff.Note: "line", diff.FileHeader: "line file-header", diff.HunkHeader: "line hunk-header",
	diff.Context: "line", diff.Added: "line added", diff.Removed: "line removed", diff.NoNewline: "line no-newline",
}

func (w *diffWriter) row(l diff.Line, tokens []syntax.Token) {
	fmt.Fprintf(&w.out, `<span data-position="%d"`, l.Position)
	if l.Old > 0 {
		fmt.Fprintf(&w.out, ` data-old="%d"`, l.Old)
	}
	if l.New > 0 {
		fmt.Fprintf(&w.out, ` data-new="%d"`, l.New)
	}
	sign := l.Sign
	if l.Kind == diff.Context && sign == "" {
		sign = " "
	}
	fmt.Fprintf(&w.out, ` class="%s">%s%s`, rowClasses[l.Kind], sign, tokensHTML(tokens))
	w.out.WriteString("\n</span>")
}
