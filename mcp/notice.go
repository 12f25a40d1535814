package mcp

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/gif" // For DecodeConfig, as are the two below.
	_ "image/jpeg"
	_ "image/png"
	"strings"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	// A reply whose notice is longer than maxNotice fits beside no answer. It is
	// given as its start and a file's path.
	maxNotice   = 20 << 10
	noticeStart = 2 << 10
	// The JSON tools have no wait, whose result would leave a long notice room, so theirs must fit beside any answer.
	maxJSONNotice = 4 << 10
	// Up to fewThreads unanswered threads are named.
	fewThreads = 5
	// Feedback older than this is given with its age.
	stale = 10 * time.Minute
)

// notice writes one feedback record. Without printing, it only has to be as
// long as the real one, and stores no file.
func (c *call) notice(n state.Notice, printing bool) string {
	head := "[User " + string(n.Verb)
	if n.Label != "" {
		head += " '" + line(n.Label) + "'"
	}
	head += fmt.Sprintf(" via %s] %s", n.Via, c.recordName(n))
	switch {
	case n.Verb == state.VerbAttached:
		head += " " + line(c.Store.ImagePath(n.Image))
	case n.Comment != "":
		head += " " + line(n.Place.String())
		if part := n.Place.Part(); part != "" {
			head += " (" + line(part) + ")"
		}
	case n.About != "":
		head += " (" + line(n.About) + ")"
	case n.Anchor == "" && n.Title != "":
		head += " " + line(n.Title)
	}
	switch {
	case n.Comments == 1:
		head += " (approved with 1 comment, which follows)"
	case n.Comments > 1:
		head += fmt.Sprintf(" (approved with %d comments, which follow)", n.Comments)
	case n.Gone && n.Place.Figure > 0:
		head += " (made on an earlier version of the picture, which is kept as " + line(c.Store.ImagePath(state.Image{Asset: n.Place.Picture.Asset})) + ")"
	case n.Gone:
		head += " (made on an earlier version; that text is gone)"
	}
	if n.Again {
		head += " (sent again: not yet dealt with)"
	}
	if n.Follows {
		head += " (a reply in that comment's conversation)"
	}
	if n.Step != "" {
		head += " (a reply to your step “" + line(n.Step) + "”)"
	}
	if n.Aside && !c.unbounded {
		head += " (the user is still reading: answer now, with only comments in update_threads)"
	}
	if n.AskedAgain != "" {
		head += fmt.Sprintf(" (the choice is withdrawn; asked again in %s)", c.qualify(n.Session, string(n.AskedAgain)))
	}
	if n.Corrects != "" {
		head += fmt.Sprintf(" (a correction: this replaces '%s' in %s)", line(n.InsteadOf), c.qualify(n.Session, string(n.Corrects)))
	}
	if n.Inherited || time.Since(n.At) > stale {
		head += " (" + ago(n.At) + ")"
	}
	if n.Repeat {
		head += " (repeat)"
	}
	if n.Differs != "" {
		head += " (changed since, and not approved: " + start(line(n.Differs), noticeStart) + ")"
	}
	if n.ForRound != "" {
		head += " (" + n.ForRound + ")"
	}
	if n.Verb == state.VerbReverted && n.Place.Patch != "" {
		head += "\n" + c.oldText(n.Place.Patch, printing)
	} else if (n.Comment != "" || n.Gone) && !n.Place.Whole {
		head += "\n" + quoteSource(n.Place.Excerpt())
	}
	if n.Text == "" {
		return head
	}
	if whole := head + "\n" + quote(n.Text); c.unbounded || c.size(whole) <= maxNotice && (!c.json || c.size(whole) <= maxJSONNotice) {
		return whole
	}
	return head + "\n" + start(quote(n.Text), noticeStart) + "\n" + c.restOf(n.Text, printing)
}

// oldText quotes the changes that are to be reverted. Nothing is cut from their middle, since the agent must write it again.
func (c *call) oldText(patch string, printing bool) string {
	most := maxNotice / 2
	if c.json {
		most = maxJSONNotice / 4
	}
	whole := prefixed("| ", patch)
	if c.size(whole) <= most {
		return whole
	}
	return start(whole, min(most, noticeStart)/2) + "\n" + c.restOf(patch, printing)
}

// restOf stores a text that is too long for a result, and says where.
func (c *call) restOf(content string, printing bool) string {
	path := c.Store.Paths().Assets(fmt.Sprintf("%x.txt", sha256.Sum256([]byte(content))))
	if printing && state.WriteFile(path, []byte(content), 0o600) != nil {
		return "That is its start. " + cmp.Or(c.lead.Read, "`yourcall show`") + " gives more of it."
	}
	return fmt.Sprintf("That is its start. All %d bytes are in %s", len(content), line(path))
}

// recordName is a record's number and what it is about: "#3 T1.2".
func (h *host) recordName(n state.Notice) string {
	about := string(n.Thread)
	switch {
	case n.Option != "":
		about = string(n.Option)
	case n.Anchor != "":
		about += "#" + line(n.Anchor)
	case n.Comment != "":
		about += " " + line(string(n.Comment))
	}
	return strings.TrimRight(fmt.Sprintf("#%d %s", n.N, h.qualify(n.Session, about)), " /")
}

// footer is the last net: what was printed before, what is left, and the receipt.
func (c *call) footer(handover state.Handover) string {
	h := c.host
	var lines, last []string
	for _, err := range handover.Errors[:min(2, len(handover.Errors))] {
		lines = append(lines, "Warning: "+start(line(err.Error()), 600))
	}
	if len(handover.Name) > 0 {
		names := make([]string, len(handover.Name))
		for i, n := range handover.Name {
			n.Anchor = ""
			names[i] = h.recordName(n)
			if n.Thread == "" && n.Verb != state.VerbNothing {
				names[i] += " (note)"
			}
		}
		lines = append(lines, "Printed before and not confirmed: "+strings.Join(names, ", ")+". "+h.lead.Read+" has them.")
	}
	if handover.More > 0 {
		lines = append(lines, fmt.Sprintf("%d more notices did not fit, and stay due. The next call brings them.", handover.More))
	}
	if len(handover.Orphans) > 0 && h.lead.updates {
		lines = append(lines, "Left by an agent that is gone: "+h.mentions(handover.Orphans, 150)+". Updating one takes it over.")
	}
	if asked := h.mentions(handover.Asked, 200); asked != "" && len(handover.Asked) <= fewThreads {
		lines = append(lines, c.once("asked", asked, "The user has yet to answer "+asked+"."))
	}
	if len(handover.Owed) > 0 && handover.Answers() {
		lines = append(lines, c.once("owed", "explained", h.lead.Owed))
	}
	if len(handover.Asked) > 0 {
		last = append(last, fmt.Sprintf("Unanswered: %d.", len(handover.Asked)))
	}
	if len(handover.Owed) > 0 {
		last = append(last, "Owed: "+h.mentions(handover.Owed, 200)+".")
	}
	if handover.Receipt != "" {
		last = append(last, fmt.Sprintf("Pass ack=%q with the next call.", handover.Receipt))
	}
	return text.JoinLines(append(lines, strings.Join(last, " "))...)
}

func (h *host) mentions(list []state.Item, most int) string {
	return capped(lists.Map(list, func(m state.Item) string { return h.qualify(m.Session, string(m.Thread)) }), most)
}

// Notices writes the feedback of one session whole, for an agent that gets it from a command or a hook.
func Notices(store *state.Store, notices []state.Notice) string {
	if len(notices) == 0 {
		return ""
	}
	agent := store.NewAgent(state.Ref{ID: notices[0].Session}) // It only spells ids, and touches no file.
	c := &call{host: &host{Options: Options{Store: store}, agent: agent}, unbounded: true}
	return c.print(notices)
}

func (c *call) print(notices []state.Notice) string {
	return text.JoinLines(lists.Map(notices, func(n state.Notice) string { return c.notice(n, true) })...)
}

// Larger and further images are given by their paths alone.
const (
	maxInlineBytes  = 512 << 10
	maxInlineSide   = 8000
	maxInlineImages = 4
)

// images returns the small images of notices as blocks. One that a model's API
// would reject is left out, since it would take the whole result down with it.
func (h *host) images(notices []state.Notice) []protocol.Content {
	var blocks []protocol.Content
	for _, n := range notices {
		if n.Image.Asset == "" || len(blocks) == maxInlineImages {
			continue
		}
		data, mediaType, err := h.Store.ReadImage(n.Image.Asset)
		if err != nil || len(data) > maxInlineBytes {
			continue
		}
		size, _, err := image.DecodeConfig(bytes.NewReader(data))
		if mediaType == "image/webp" || err == nil && max(size.Width, size.Height) <= maxInlineSide {
			blocks = append(blocks, protocol.NewImageContent(base64.StdEncoding.EncodeToString(data), mediaType))
		}
	}
	return blocks
}
