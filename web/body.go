package web

import (
	"crypto/sha256"
	"encoding/hex"
	"html/template"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

// scope is where a body stands. Outside a thread nothing takes a comment.
type scope struct {
	Thread state.ThreadID
	// Prefix starts the anchors of an option's body or a message, which would otherwise clash with the thread's.
	Prefix string
	// Document is set for a file under review, whose lines were wrapped for an editor and not for the page.
	Document bool
	// Pictures is nil where none is drawn.
	Pictures gallery
}

// digest names a text. The page leaves an element alone while its data-keep stays the same.
func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// drawnBody is a Markdown or Mermaid body as HTML.
type drawnBody struct {
	HTML     template.HTML
	Headings []heading
	Diagrams bool
}

// heading is an entry of a document's outline.
type heading struct {
	Level, Line int
	Label       string
}

func drawBody(source string, format state.Format, sc scope) drawnBody {
	if strings.TrimSpace(source) == "" {
		return drawnBody{}
	}
	if body.FormatOf(source, body.Format(format)) == body.Mermaid {
		lines := body.Span{First: 1, Last: strings.Count(strings.TrimRight(source, "\r\n"), "\n") + 1}
		return drawnBody{HTML: template.HTML(diagramHTML(source, lines, body.Parts(source, body.Mermaid), sc)), Diagrams: true}
	}
	return drawMarkdown(source, sc)
}

// summaryHTML saves drawing a session's summary again for each key that is typed beside it.
func (s *server) summaryHTML(summary string) template.HTML {
	html, ok := s.summaries.Get(summary)
	if !ok {
		html = drawBody(summary, state.Markdown, scope{}).HTML
		s.summaries.Add(summary, html)
	}
	return html
}
