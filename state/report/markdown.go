// Package report writes what came of threads for people to read: the log, and exports as Markdown. It does no I/O.
package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Markdown returns the export as a document. Its images are links into assetDir.
func Markdown(e *state.Export, assetDir string) string {
	w := &writer{Export: e, assetDir: assetDir, ids: true}
	return w.document(e.Title())
}

// Record returns a decision record: the same document without what means
// nothing outside the session, such as ids.
func Record(e *state.Export, assetDir string) string {
	w := &writer{Export: e, assetDir: assetDir, single: len(e.Threads) == 1}
	if w.single {
		return w.document(e.Threads[0].Title)
	}
	return w.document("Decisions: " + e.Title())
}

// writer writes GitHub's Markdown, a block at a time.
type writer struct {
	*state.Export
	assetDir string
	// ids is for an export, and single for a record whose one thread is the document.
	ids, single bool
	blocks      []string
}

func (w *writer) add(blocks ...string) {
	for _, b := range blocks {
		if b != "" {
			w.blocks = append(w.blocks, b)
		}
	}
}

func (w *writer) heading(level int, text string) {
	w.add(strings.Repeat("#", level) + " " + inline(text))
}

func (w *writer) document(title string) string {
	w.heading(1, title)
	w.add(fmt.Sprintf("%s, %s", inline(cmp.Or(w.Label, filepath.Base(w.Project))), w.Updated.Local().Format(time.DateOnly)))
	w.add(w.body(w.Summary, state.Markdown, 1))
	if len(w.Threads) > 1 {
		rows := []string{"| Question | Outcome |", "|---|---|"}
		for _, t := range w.Threads {
			outcome, _ := t.Outcome()
			rows = append(rows, fmt.Sprintf("| %s | %s |", tableCell(w.title(t)), tableCell(outcome)))
		}
		w.add(strings.Join(rows, "\n"))
	}
	for _, t := range w.Threads {
		w.thread(t)
	}
	if len(w.Notes) > 0 {
		w.heading(2, "Notes")
	}
	for _, n := range w.Notes {
		w.add("**User**, " + w.when(n.At))
		w.said(n.Text, nil, n.Images)
	}
	return text.Visible(strings.Join(w.blocks, "\n\n") + "\n")
}

func (w *writer) title(t *state.Thread) string {
	if w.ids {
		return string(t.ID) + " " + t.Title
	}
	return t.Title
}

func (w *writer) when(at time.Time) string {
	if w.ids {
		return at.Local().Format("2006-01-02 15:04 MST")
	}
	return at.Local().Format(time.DateOnly)
}

func (w *writer) thread(t *state.Thread) {
	level := 1
	if !w.single {
		level++
		w.heading(level, w.title(t))
	}
	var facts []string
	fact := func(name string, values ...string) {
		if value := strings.Join(values, ", "); value != "" {
			facts = append(facts, "- "+name+": "+inline(value))
		}
	}
	if outcome, decided := t.Outcome(); decided {
		fact("**Decision**", outcome)
	} else {
		fact("**Outcome**", outcome)
	}
	if w.ids {
		fact("Status", strings.ToLower(t.Lane().String()))
		fact("Quick replies", t.QuickReplies...)
	}
	fact("Asked by", t.AskedBy...)
	if c := t.Team.Automatic; c.Decision != "" {
		fact("Answered automatically by "+string(c.Decision), c.Answer)
	}
	if c := t.Team.Followed; c.Decision != "" {
		fact("Followed "+string(c.Decision), c.Answer)
	}
	fact("Tags", t.Tags...)
	fact("Location", t.Location)
	fact("Commit", t.Commit)
	if t.Reviews() {
		fact("Review of", t.Review.Name(), text.Count(t.LastRound(), "round"))
	}
	w.add(strings.Join(facts, "\n"))
	// The heading also ends the list above, which a body that starts with one would continue.
	if state.TrimText(t.Body) != "" {
		w.heading(level+1, "Context")
		w.add(w.body(t.Body, t.Format, level+1))
		w.pictures(t.Pictures[state.InBody])
	}
	w.walkthrough(t, level+1)
	w.review(t, level+1)
	if len(t.Options) > 0 {
		w.heading(level+1, "Options")
	}
	for i, o := range t.Options {
		w.option(o, level+2)
		w.pictures(slices.Concat(t.Pictures[state.InOptionText(i+1)], t.Pictures[state.InOption(i+1)]))
	}
	if len(t.Conversation()) > 0 {
		w.heading(level+1, "Discussion")
	}
	for i, m := range t.Conversation() {
		who := map[state.Side]string{state.PersonSide: "**User**", state.AgentSide: "**" + inline(cmp.Or(m.From, "Agent")) + "**"}[m.By]
		w.add(strings.TrimSpace(who+" "+inline(t.Doing(m))) + ", " + w.when(m.At))
		w.said(m.Text, m.Comments, m.Images)
		w.pictures(t.PicturesOf(i))
	}
}

func (w *writer) walkthrough(t *state.Thread, level int) {
	if len(t.Steps()) > 0 {
		w.heading(level, "Walkthrough")
	}
	for i, s := range t.Steps() {
		w.add(fmt.Sprintf("**Step %d**, %s", i+1, inline(s.Place.String())))
		w.said(s.Text, nil, nil)
	}
}

// review writes the round that was answered.
func (w *writer) review(t *state.Thread, level int) {
	if !t.Reviews() {
		return
	}
	round := t.AnsweredVersion()
	src := cmp.Or(w.Reviewed(t), new(state.Source))
	content := src.Text
	if src.Missing() && len(round.LeftOut) == 0 {
		return
	}
	w.heading(level, "Reviewed")
	for _, note := range t.RecordNotes() {
		w.add(inline(note))
	}
	switch {
	case content == "":
	case t.Review.Diff != "":
		w.add(fenced("diff", state.TrimText(content)))
	case t.Review.IsMarkdown():
		w.add(w.body(content, state.Markdown, level))
	default:
		w.add(fenced(state.Slug(filepath.Ext(t.Review.File)), state.TrimText(content)))
	}
	w.pictures(src.Pictures)
	for _, line := range round.LeftOut {
		w.add("Left out: " + inline(text.OneLine(line)))
	}
}

// fenced returns a block of code that nothing in it can end.
func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += fence
	}
	return fence + language + "\n" + code + "\n" + fence
}

func (w *writer) option(o state.Option, level int) {
	if w.ids {
		o.Label = string(o.ID) + " " + o.Label
	}
	w.heading(level, o.Label)
	if verdict := o.Verdict(); verdict != "" {
		w.add("**" + verdict + ".**")
	}
	w.said(o.Reason, nil, nil)
	w.add(w.body(o.Description, state.Markdown, level))
	var points []string
	for _, pro := range o.Pros {
		points = append(points, "- Pro: "+inline(pro))
	}
	for _, con := range o.Cons {
		points = append(points, "- Con: "+inline(con))
	}
	w.add(strings.Join(points, "\n"), w.body(o.Body, o.Format, level))
}

func (w *writer) said(text string, comments []state.Comment, images []state.Image) {
	quote := func(text string) {
		if text = w.body(text, state.Markdown, 4); text != "" {
			w.add(strings.ReplaceAll("> "+strings.ReplaceAll(text, "\n", "\n> "), "> \n", ">\n"))
		}
	}
	quote(text)
	for _, c := range comments {
		if c.Anchor != "" {
			w.add("On " + cmp.Or(inline(c.About), "“"+inline(c.Anchor)+"”") + ":")
		} else {
			w.add(fmt.Sprintf("%s, %s at %s:", c.ID, c.Verb(), inline(c.Target())))
			if c.Place.Excerpt() != "" || !c.Place.Whole {
				w.add(fenced("", c.Place.Excerpt()))
			}
		}
		if pinned := c.Place.Picture; pinned.Asset != "" {
			w.add(w.link("The picture as it was pinned", pinned.Asset))
		}
		if c.Kind == state.Suggestion {
			w.add("In its place:", fenced("", c.Text))
		} else {
			quote(c.Text)
		}
		if c.Reply != "" {
			w.add("The agent's reply:")
			quote(c.Reply)
		}
	}
	for _, image := range images {
		if image.URL != "" { // A link, since loading the picture would tell its host.
			w.add("Image: <" + strings.NewReplacer("<", "%3C", ">", "%3E").Replace(image.URL) + ">")
		} else {
			w.add("!" + w.link("Attached image", image.Asset))
		}
	}
}

func (w *writer) link(label, asset string) string {
	return "[" + label + "](" + (&url.URL{Path: filepath.Join(w.assetDir, asset)}).String() + ")"
}

// pictures writes a text's, after it. In the text itself they stay words, since nothing there may load.
func (w *writer) pictures(pictures []state.Picture) {
	for _, p := range pictures {
		w.add("Picture: " + inline(p.Label()))
		if p.Asset != "" {
			w.add("!" + w.link("Picture", p.Asset))
		}
	}
}

// body returns a text as Markdown that stays inside a section of that level.
func (w *writer) body(source string, format state.Format, level int) string {
	if source = state.TrimText(strings.ReplaceAll(source, "\r\n", "\n")); source == "" {
		return ""
	}
	source = body.WithoutData(source)
	if body.FormatOf(source, body.Format(format)) != body.Markdown {
		return fenced(string(format), source)
	}
	if strings.Contains(source, "(thread:") {
		source = state.ThreadLink().ReplaceAllStringFunc(source, w.sectionLink)
	}
	return body.Embed(source, level)
}

// sectionLink points a link to a thread at its heading, by the id that GitHub gives that.
func (w *writer) sectionLink(link string) string {
	label, name, _ := strings.Cut(link, "thread:")
	t := w.Thread(state.ThreadID(name))
	if t == nil {
		return link
	}
	return label + "#" + body.GitHubAnchor(w.title(t))
}

func tableCell(text string) string { return strings.ReplaceAll(inline(text), "|", `\|`) }

// inline returns one line of text, to follow something else on its line.
func inline(text string) string { return body.EmbedLine(text) }

// MarkdownFiles returns the export as a Markdown file of that name, and its images in a folder beside it,
// by their paths from the file's directory. The links are relative, so the files can be committed anywhere.
func MarkdownFiles(e *state.Export, name string) map[string][]byte {
	folder := ImageFolder(name)
	files := map[string][]byte{name: []byte(Markdown(e, folder))}
	for asset, data := range e.Assets {
		files[folder+"/"+asset] = data
	}
	return files
}

// ImageFolder returns where the images of a Markdown export go: review-images for review.md.
func ImageFolder(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + "-images"
}
