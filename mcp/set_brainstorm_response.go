package mcp

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"mime"
	"path/filepath"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// response is all that the person sent in a session, in the shape that brainstorm-mcp gave it.
type response struct {
	Selections []members `json:"selections"`
	Comments   []comment `json:"comments"`
	Images     []members `json:"images"`
	At         time.Time `json:"submitted_at"`
}

type comment struct {
	Section any    `json:"section_id"`
	Text    string `json:"text"`
}

// statusOf goes by what the person sent. Eliminating an option is not yet an answer.
func statusOf(session *state.Session) string {
	switch {
	case len(session.Notes) > 0 || slices.ContainsFunc(session.Threads, func(t *state.Thread) bool { return t.AskedAgain == "" && !t.Answered().IsZero() }):
		return "submitted"
	case !session.Closed.IsZero():
		return "expired"
	}
	return "pending"
}

func runGetSessionResponse(c *call) (reply, error) {
	session, err := c.brainstormSession()
	if err != nil {
		return reply{}, err
	}
	r := reply{data: members{"status": statusOf(session), "timestamp": nil, "response": nil}}
	switch r.data["status"] {
	case "pending":
		return reply{data: r.data, text: "No answer yet. This is not approval."}, nil
	case "expired":
		return reply{data: r.data, text: "The session was closed without an answer. This is not approval."}, nil
	}
	sent := c.responseOf(session)
	if whole := encode(sent); len(whole) > maxAnswer {
		path := c.Store.Paths().Assets(fmt.Sprintf("%x.json", sha256.Sum256([]byte(whole))))
		if err := state.WriteFile(path, []byte(whole), 0o600); err != nil {
			return reply{}, fmt.Errorf("The response is too long for a result, and cannot be written to a file: %w.", err)
		}
		sent.shrink()
		r.text = "The response is cut short. All of it is in " + line(path)
	}
	r.data["timestamp"], r.data["response"] = sent.At, sent
	return r, nil
}

func (c *call) responseOf(session *state.Session) *response {
	r := &response{Selections: []members{}, Comments: []comment{}, Images: []members{}}
	add := func(at time.Time, text string, images []state.Image) {
		if at.After(r.At) {
			r.At = at
		}
		if text != "" {
			r.Comments = append(r.Comments, comment{nil, text})
		}
		for _, image := range images {
			r.Images = append(r.Images, c.describeImage(image))
		}
	}
	for _, t := range session.Threads {
		answer := t.Answer()
		for _, m := range t.Messages {
			if m.By != state.PersonSide {
				continue
			}
			add(m.At, m.Text, m.Images)
			for _, on := range m.Comments {
				r.Comments = append(r.Comments, comment{cmp.Or(on.Anchor, on.Where()), on.InWords()})
			}
			for _, value := range m.Choices {
				id := value
				if o := t.Option(state.OptionID(value)); o != nil {
					id = cmp.Or(o.Node, value)
				}
				if answer.Has(value) {
					r.Selections = append(r.Selections, members{"option_id": id, "label": t.Label(value)})
				}
			}
		}
	}
	for _, n := range session.Notes {
		add(n.At, n.Text, n.Images)
	}
	return r
}

func (c *call) describeImage(image state.Image) members {
	if image.Asset == "" {
		return members{"source_type": "url", "name": image.URL, "url": image.URL}
	}
	return members{"source_type": "upload", "name": image.Asset, "path": c.Store.ImagePath(image), "media_type": mime.TypeByExtension(filepath.Ext(image.Asset))}
}

// shrink makes the response fit a result, and leave room for notices: it shortens texts, and then lists.
func (r *response) shrink() {
	for most := maxAnswer / 4; len(encode(r)) > maxAnswer/2; most /= 2 {
		for i := range r.Comments {
			r.Comments[i].Text = text.Cut(r.Comments[i].Text, max(most, 200))
		}
		r.Selections, r.Comments, r.Images = r.Selections[:min(most, len(r.Selections))], r.Comments[:min(most, len(r.Comments))], r.Images[:min(most, len(r.Images))]
	}
}
