package web

import (
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// diffWriter draws the parts of a diff. A row's data-old and data-new are its
// numbers, which the stylesheet draws, so that they are not copied with the code.
type diffWriter struct {
	out  strings.Builder
	code *syntax.Highlighter
	// place returns the attributes by which a row takes comments. It is nil where none does.
	place func(diff.Line) string
	// position, unless it is nil, returns what the bar says in a hunk. Those are counted from 1, as they are written.
	position func(hunk int) string
	written  int
	split    bool
}

// filesHTML draws files for reading only, each under a title that stands for its header.
func filesHTML(files []*diff.File, picturesHTML func(*diff.File) string) template.HTML {
	w := new(diffWriter)
	for _, f := range files {
		w.code = new(syntax.Highlighter)
		w.out.WriteString(string(notesHTML(f)))
		if len(f.Header) > 0 {
			fmt.Fprintf(&w.out, `<p class="diff-title">%s</p>`, fileTitleHTML(f))
		}
		w.out.WriteString(picturesHTML(f))
		if len(f.Hunks()) > 0 {
			w.listing(func() { w.hunks(f, f.Narrow(state.UsualContext, nil)...) })
		}
	}
	return template.HTML(w.out.String())
}

// changeHTML draws a comparison of two short texts, without the numbers, which are of no file.
func changeHTML(f *diff.File) template.HTML {
	if f == nil {
		return ""
	}
	w := &diffWriter{code: new(syntax.Highlighter)}
	w.out.WriteString(`<pre class="code diff change"><code>`)
	for i, h := range f.Narrow(state.UsualContext, nil) {
		if i > 0 {
			w.asWritten(diff.Line{Kind: diff.HunkHeader, Text: "⋯"})
		}
		w.hunk(f, &diff.Hunk{Lines: h.Lines}, 0, 0)
	}
	return template.HTML(w.out.String() + "</code></pre>")
}

// patchHTML draws the lines of a [state.Place.Patch], which may have been cut.
func patchHTML(patch string) template.HTML {
	w := new(diffWriter)
	for row := range strings.SplitSeq(patch, "\n") {
		kind := diff.Note
		switch {
		case strings.HasPrefix(row, "+"):
			kind = diff.Added
		case strings.HasPrefix(row, "-"):
			kind = diff.Removed
		}
		w.asWritten(diff.Line{Kind: kind, Text: row})
	}
	return template.HTML(`<pre class="code diff change patch"><code>` + w.out.String() + "</code></pre>")
}

// fencedDiffHTML draws the diff in a body's fence. Its headers are the author's words, so they show as written.
// If it takes comments, first is the body's line that it starts on.
func fencedDiffHTML(code *syntax.Highlighter, source string, first int) string {
	w := &diffWriter{code: code}
	if first > 0 {
		w.place = func(l diff.Line) string { return linesAttributes(body.Line(first + l.Position - 1)) }
	}
	w.listing(func() {
		for _, f := range diff.Parse(source).Files {
			w.asWritten(f.Notes...)
			w.asWritten(f.Header...)
			w.hunks(f, f.Hunks()...)
		}
	})
	return w.out.String()
}

// notesHTML draws what stands before a file's header, such as a commit's subject.
func notesHTML(f *diff.File) template.HTML {
	var notes strings.Builder
	for _, l := range f.Notes {
		notes.WriteString(l.Text + "\n")
	}
	text := strings.Trim(notes.String(), "\n")
	if text == "" {
		return ""
	}
	return template.HTML(`<p class="diff-notes">` + template.HTMLEscapeString(text) + `</p>`)
}

func fileTitleHTML(f *diff.File) template.HTML {
	title := `<code>` + template.HTMLEscapeString(f.Title()) + `</code>`
	if remark := f.Remark(); remark != "" {
		title += ` <span class="diff-remark">` + template.HTMLEscapeString(remark) + `</span>`
	}
	return template.HTML(title) + countsHTML(f.Added, f.Removed)
}

func countsHTML(added, removed int) template.HTML {
	counts := ""
	if added > 0 {
		counts += fmt.Sprintf(` <span class="diff-added">+%d</span>`, added)
	}
	if removed > 0 {
		counts += fmt.Sprintf(` <span class="diff-removed">−%d</span>`, removed)
	}
	return template.HTML(counts)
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
		w.hunk(f, h, oldDigits, newDigits)
	}
}

func (w *diffWriter) hunk(f *diff.File, h *diff.Hunk, oldDigits, newDigits int) {
	w.written++
	position := ""
	if w.position != nil {
		position = ` data-position="` + w.position(w.written) + `"`
	}
	fmt.Fprintf(&w.out, `<span class="hunk" style="--old-digits:%d;--new-digits:%d"%s>`, oldDigits, newDigits, position)
	if h.Header != nil {
		w.asWritten(*h.Header)
	}
	tokens := w.code.Hunk(h, f.Path())
	var rows []string
	if w.split {
		rows = w.pairs(h.Lines, tokens)
	} else {
		for i, l := range h.Lines {
			rows = append(rows, w.row(l, tokens[i]))
		}
	}
	writeRuns(&w.out, rows)
	w.out.WriteString("</span>")
}

// pairs returns a hunk's rows side by side: each run of removed lines beside the added ones that follow it.
func (w *diffWriter) pairs(lines []diff.Line, tokens [][]syntax.Token) []string {
	var rows, left, right []string
	endRun := func() {
		const blank = `<span class="line blank"></span>`
		for len(left) < len(right) {
			left = append(left, blank)
		}
		for len(right) < len(left) {
			right = append(right, blank)
		}
		for i := range left {
			rows = append(rows, `<span class="pair">`+left[i]+right[i]+`</span>`)
		}
		left, right = nil, nil
	}
	for i, l := range lines {
		switch {
		case l.Kind == diff.Context:
			endRun()
			left, right = []string{new(diffWriter).row(l, tokens[i])}, []string{w.row(l, tokens[i])}
			endRun()
		case l.Kind == diff.Removed, l.Kind == diff.NoNewline && len(left) > 0 && len(right) == 0:
			if len(right) > 0 {
				endRun()
			}
			left = append(left, w.row(l, tokens[i]))
		default:
			right = append(right, w.row(l, tokens[i]))
		}
	}
	endRun()
	return rows
}

func (w *diffWriter) asWritten(lines ...diff.Line) {
	for _, l := range lines {
		w.out.WriteString(w.row(l, []syntax.Token{{Text: l.Text}}))
	}
}

var rowClasses = [...]string{
	diff.Note: "line", diff.FileHeader: "line file-header", diff.HunkHeader: "line hunk-header",
	diff.Context: "line", diff.Added: "line added", diff.Removed: "line removed", diff.NoNewline: "line no-newline",
}

func (w *diffWriter) row(l diff.Line, tokens []syntax.Token) string {
	attributes := ""
	if w.place != nil {
		attributes = w.place(l)
	}
	if l.Old > 0 {
		attributes += ` data-old="` + strconv.Itoa(l.Old) + `"`
	}
	if l.New > 0 {
		attributes += ` data-new="` + strconv.Itoa(l.New) + `"`
	}
	sign := l.Sign
	if l.Kind == diff.Context && sign == "" {
		sign = " "
	}
	return `<span` + attributes + ` class="` + rowClasses[l.Kind] + `">` + sign + tokensHTML(tokens) + "\n</span>"
}
