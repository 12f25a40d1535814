package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// givenPictures are those of the texts that a [Post] or an [Update] gives.
type givenPictures struct {
	from *copier
	// byText has each text under both formats, since which it has is settled only under the lock.
	byText map[givenText][]Picture
	// ofMessage are apart, since a message may repeat the body's words and must not renew its pictures.
	ofMessage []Picture
}

type givenText struct {
	words  string
	format Format
}

// pictures reads those that a body and some options name.
func (r reader) pictures(options []OptionChange, words string) givenPictures {
	texts := []string{words}
	for _, o := range options {
		texts = append(texts, o.Body, o.Description)
	}
	given := givenPictures{from: r.copier, byText: map[givenText][]Picture{}}
	for _, words := range texts {
		if words == "" || len(words) > MaxText { // Applying refuses that.
			continue
		}
		words = strings.ToValidUTF8(words, "\uFFFD")
		for _, format := range []Format{Markdown, HTML} {
			given.byText[givenText{words, format}] = r.copier.text(words, format)
		}
		given.byText[givenText{words, Mermaid}] = nil
	}
	return given
}

// updatePictures reads those of what an update gives anew. The body counts too if only its format is new.
func (r reader) updatePictures(u *Update, t *Thread) givenPictures {
	words, format := t.written(InBody)
	if u.Body != nil {
		words = *u.Body
	} else if u.Format == "" || strings.EqualFold(string(u.Format), string(format)) {
		words = ""
	}
	given := r.pictures(u.Options, words)
	if len(u.Message) <= MaxText {
		given.ofMessage = r.copier.text(TrimText(u.Message), Markdown)
	}
	return given
}

// repeatsMessage reports whether the message would show the same pictures as the agent's last one.
func (g givenPictures) repeatsMessage(t *Thread) bool {
	last := lastIndex(t.Messages, func(m Message) bool { return m.By == AgentSide })
	return withPictures("", t.Pictures[InMessage(last+1)]) == withPictures("", g.ofMessage)
}

// takePictures gives each text that the change has given the pictures that it names now, and warns of those that are not shown.
// Another picture is a rewrite, though the words be the same. Old is the thread before the change.
func (c *changing) takePictures(t, old *Thread, read *fromDisk) {
	names := []string{InBody}
	for i, o := range t.Options {
		if !t.Converged() || !old.Converged() || o.Status == Selected {
			names = append(names, InOptionText(i+1), InOption(i+1))
		}
	}
	if len(t.Messages) > len(old.Messages) {
		names = append(names, InMessage(len(t.Messages)))
	}
	var unshown []string
	for _, name := range names {
		words, format := t.written(name)
		part, n := splitSourceName(name)
		if part == inOptionText {
			words = t.Options[n-1].Description
		}
		pictures, given := read.pictures.byText[givenText{words, format}]
		if part == inMessage {
			pictures, given = read.pictures.ofMessage, true
		}
		if !given && words != "" {
			continue
		}
		if t.setPictures(name, pictures) && part != inMessage {
			t.Rev = max(t.Rev, old.Rev+1)
		}
		c.keepPictures(read.pictures.from, pictures)
		unshown = append(unshown, notShown(textName(name), pictures)...)
	}
	if s := read.subject; s != nil {
		_, pictures := cutPictures(s.content)
		unshown = append(unshown, notShown(s.review.Name(), pictures)...)
	}
	read.warnings = slices.Concat(read.warnings, fewWarnings(unshown))
}

// textName is what a result calls one of a thread's own texts.
func textName(name string) string {
	switch part, n := splitSourceName(name); {
	case part == inMessage:
		return "the message"
	case n > 0:
		return fmt.Sprint("option ", n)
	}
	return "the body"
}

func notShown(where string, pictures []Picture) (warnings []string) {
	for _, p := range pictures {
		if p.Asset == "" {
			warnings = append(warnings, fmt.Sprintf("The picture in line %d of %s is not shown. %s", p.Line, where, p.Why))
		}
	}
	return warnings
}

func fewWarnings(unshown []string) []string {
	const most = 10
	if len(unshown) <= most+1 {
		return unshown
	}
	return append(unshown[:most], fmt.Sprintf("%d more pictures are not shown.", len(unshown)-most))
}

// unshownInDiff names the pictures of a diff's new round that the person will not see.
func (ts *Texts) unshownInDiff(project string, t *Thread) (warnings []string) {
	src := ts.Source(project, t, InReview)
	if src.Diff == nil {
		return nil
	}
	for _, f := range lists.Where(src.Diff.Files, MayBePicture) {
		if why := ts.fileFigure(project, t, src, f.ID(), false).Why; why != "" {
			warnings = append(warnings, "A picture in the diff is not shown. "+why)
		}
	}
	return fewWarnings(warnings)
}

// summaryWarnings say what the person will not see of a session's summary.
func summaryWarnings(summary string) []string {
	warnings := body.Undrawable(summary, body.Markdown, "the summary")
	if len(body.Images(summary, body.Markdown)) > 0 {
		warnings = append(warnings, "The summary shows no pictures. Put them in a thread.")
	}
	return warnings
}

// CopyPictures returns Markdown whose pictures lead into a folder, the copies for that folder by their names, and a warning for each that has none.
func (a *Agent) CopyPictures(project, words, folder string) (linked string, copies map[string][]byte, warnings []string) {
	from := newCopier(a.rootsIn(project))
	pictures := from.text(words, Markdown)
	copies = map[string][]byte{}
	var links []string
	for _, p := range pictures {
		if p.Asset == "" || p.Path == "" {
			continue
		}
		copies[p.Asset] = []byte(from.data[p.Asset])
		// These are what can stand around an address. Elsewhere the path is one of the plan's words.
		for _, around := range [][2]string{{"](", ")"}, {"](", " "}, {"<", ">"}, {"]: ", ""}, {`src="`, `"`}, {"src='", "'"}} {
			links = append(links, around[0]+p.Address+around[1], around[0]+folder+"/"+p.Asset+around[1])
		}
	}
	return strings.NewReplacer(links...).Replace(words), copies, fewWarnings(notShown("the plan", pictures))
}
