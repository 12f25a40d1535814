package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// texts makes blocks of the open thread's texts.
type texts struct {
	store   *state.Texts
	snap    *state.Snapshot
	thread  *state.Thread
	view    view
	reading *reading
	blocks  *blocks
	placed  []state.Placed
}

func (x *texts) source(name string) *state.Source {
	return x.store.Source(x.snap.Project, x.thread, name)
}

func (x *texts) blockID(name string) string { return "text-" + string(x.thread.ID) + "-" + name }

// textHTML wraps a drawn text in what tells the page which version of which text its lines are of.
// Comments whose lines are not on the page stand in its strays.
func textHTML(src *state.Source, class, content string) string {
	return fmt.Sprintf(`<div class="text %s" data-in="%s" data-snapshot="%s"><div class="strays"></div>%s</div>`,
		class, src.In, src.Snapshot, content)
}

func partScope(thread state.ThreadID, name string) scope {
	if name == state.InBody {
		return scope{Thread: thread}
	}
	return scope{Thread: thread, Prefix: name + "-"}
}

// written returns the block of a body, an option's body or a message, or nil if that is empty.
func (x *texts) written(name string, option state.OptionID) *block {
	src := x.source(name)
	if strings.TrimSpace(src.Text) == "" {
		return nil
	}
	return x.blocks.add(x.blockID(name), digest(src.Snapshot, string(src.Format)), func() string {
		if src.Format == state.HTML {
			return textHTML(src, "framed", x.mockupHTML(option, src))
		}
		sc := partScope(x.thread.ID, name)
		sc.Pictures = x.gallery(src)
		drawn := drawBody(src.Text, src.Format, sc)
		return textHTML(src, "flowing", `<div class="prose">`+string(drawn.HTML)+`</div>`)
	})
}

// about returns the blocks of the nth option's description and of its pros and cons, which are one text in two places.
func (x *texts) about(n int, o *state.Option) (description, points *block) {
	src := x.source(state.InOptionText(n))
	line := 0
	lines := func(start, text string) string {
		span := body.Span{First: line + 1, Last: line + 1 + strings.Count(text, "\n")}
		line = span.Last
		return fmt.Sprintf(start, linesAttributes(span)) + string(codeSpans(text))
	}
	if o.Description != "" {
		html := lines(`<p class="typed"%s>`, strings.TrimRight(body.WithoutData(o.Description), "\r\n")) + "</p>"
		html += part("pictures", lists.Map(src.Figures(), x.figure))
		description = x.blocks.add(x.blockID(src.In), digest(src.Snapshot, html), func() string { return textHTML(src, "flowing", html) })
	}
	list := ""
	for _, pro := range o.Pros {
		list += lines(`<li><p class="pro"%s><span class="sr">For: </span>`, pro) + "</p></li>"
	}
	for _, con := range o.Cons {
		list += lines(`<li><p class="con"%s><span class="sr">Against: </span>`, con) + "</p></li>"
	}
	if list != "" {
		list = `<ul class="points">` + list + `</ul>`
		points = x.blocks.add(x.blockID(src.In+"-points"), digest(src.Snapshot, list), func() string { return textHTML(src, "flowing", list) })
	}
	return description, points
}

// location returns the block of the lines that the thread names, or of why they cannot be shown.
func (x *texts) location(src *state.Source) *block {
	shown := src.Excerpt()
	var commented []body.Span
	for _, p := range x.placed {
		if p.Now.In == state.InLocation && !p.Gone() && (!covers(shown, p.Now.From) || !covers(shown, p.Now.To)) {
			commented = append(commented, body.Span{First: p.Now.From, Last: p.Now.To})
		}
	}
	shown = src.Excerpt(commented...)
	return x.blocks.add(x.blockID(src.In), digest(src.Snapshot, src.Note, fmt.Sprint(shown, src.Named)), func() string {
		content := aside(src.Note)
		if len(shown) > 0 {
			content += numberedHTML(src.Text, src.Path, shown, src.Named)
		}
		return textHTML(src, "listed", content)
	})
}

// fix returns the block of the fix's diff, which is nil while it is being read.
func (x *texts) fix(src *state.Source) *block {
	if src != nil && src.Note == "" {
		return x.files(src, nil).Block
	}
	sentence := "Reading the fix…"
	if src != nil {
		sentence = src.Note
	}
	return x.blocks.add(x.blockID(state.InFix), digest(sentence), func() string { return aside(sentence) })
}

// changes returns the block of what the agent changed in the body and the choices, or nil if that is nothing.
func (x *texts) changes(c changesSince, mockups mockupViews) *block {
	pictures := c.Pictures
	if len(c.ReviewPictures) > 0 && !x.source(state.InReview).IsPicture() {
		pictures = slices.Concat(pictures, c.ReviewPictures)
	}
	if c.Body == nil && c.Offer == nil && len(pictures) == 0 {
		return nil
	}
	var revised string
	if labels := mockups.Revised(); len(labels) > 0 {
		revised = "The agent revised the mock-up of " + strings.Join(labels, " and of ") + ". Switch between Before and After to compare."
	}
	if c.Mockups[state.InBody] != nil {
		c.Body = nil // A mock-up is judged as it is drawn, and not by its HTML.
	}
	return x.blocks.add(x.blockID("changes"), digest(fmt.Sprint(c.of)), func() string {
		return string(changeHTML(c.Wording)+changeHTML(c.Body)) + x.comparedHTML(pictures...) + aside(revised)
	})
}

func (x *texts) documentScope(src *state.Source) scope {
	return scope{Thread: x.thread.ID, Document: true, Pictures: x.gallery(src)}
}

// document returns the block of a file under review.
func (x *texts) document(src *state.Source) *block {
	return x.blocks.add(x.blockID(src.In), digest(src.Snapshot, src.Note), func() string {
		if src.Text == "" {
			return textHTML(src, "listed", aside(src.Note))
		}
		if src.Format != state.Markdown {
			return textHTML(src, "listed whole", numberedHTML(src.Text, src.Path, nil, nil))
		}
		drawn := drawBody(src.Text, src.Format, x.documentScope(src))
		return part("document", struct {
			Headings []heading
			Text     template.HTML
		}{drawn.Headings, template.HTML(textHTML(src, "flowing", `<div class="prose">`+string(drawn.HTML)+`</div>`))})
	})
}

// revised returns the block of a Markdown document with what has changed in it.
func (x *texts) revised(src *state.Source, changes state.Changes) *block {
	// These are no part of its version: a new comment is made on what shows, and must move nothing.
	var commented []body.Span
	for _, p := range lists.Where(x.placed, func(p state.Placed) bool { return p.Now.In == src.In }) {
		commented = append(commented, body.Span{First: cmp.Or(p.Now.From, p.Under), Last: max(p.Now.To, p.Under)})
	}
	earlier := changes.EarlierReview
	return x.blocks.add(x.blockID(src.In), digest(src.Snapshot, earlier.Snapshot), func() string {
		drawn, differs := revisedHTML(earlier.Text, src.Text, commented, x.documentScope(src))
		if !differs {
			drawn = aside("It is drawn as before. Only its source has changed:") + string(changeHTML(changes.Review[0]))
		}
		return textHTML(src, "flowing", fmt.Sprintf(`<div data-path="%s" data-earlier="%s">%s</div>`, pathInPage(src.Path), earlier.Snapshot, drawn))
	})
}
