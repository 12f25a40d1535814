package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// The pictures that a text names are copied when it is posted, and are part of that version of it. So the same words with
// another picture have another snapshot, and rounds, holds, approvals and comments need no rule of their own for that.

// Picture is an image that a text names, or that is a file under review, as it was when it was read.
type Picture struct {
	// Address is how the text names it, and Line where it first does. A data: address is only a hash.
	Address string `json:"address,omitempty"`
	Line    int    `json:"line,omitempty"`
	// Path is the file that it was copied from, from the project if it lies there.
	Path string `json:"path,omitempty"`
	// Asset is the copy's name under assets/. Without one, Why says why it is not shown, and what to do.
	Asset  string `json:"asset,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	Why    string `json:"why,omitempty"`

	unknown
}

const (
	dataScheme = "data:"
	maxAddress = 4096
)

func isData(address string) bool {
	return strings.EqualFold(address[:min(len(address), len(dataScheme))], dataScheme)
}

// storedAddress returns the [Picture.Address] for one in a text.
func storedAddress(address string) string {
	if isData(address) || len(address) > maxAddress {
		return dataScheme + fingerprint(address)
	}
	return address
}

// Name is what a picture is called: its path, if it came from a file.
func (p Picture) Name() string {
	if isData(p.Address) {
		return "the data: image"
	}
	return cmp.Or(p.Path, clip(p.Address))
}

// Size is its width and its height, as in "1280 × 800".
func (p Picture) Size() string { return fmt.Sprintf("%d × %d", p.Width, p.Height) }

// Caption is the picture's name and size. For one that is not shown it is the cause, without the advice to the agent.
func (p Picture) Caption() string {
	if p.Asset != "" {
		return text.OneLine(p.Name()) + ", " + p.Size()
	}
	cause := p.Why
	if end := strings.LastIndex(cause, ". "); end >= 0 {
		cause = cause[:end+1]
	}
	return "Not shown: " + cause
}

// Label is the caption, which for an exported diff's picture says which side it is.
func (p Picture) Label() string {
	if p.Address == fileSidePicture(p.Path, true) {
		return p.Caption() + " (before)"
	}
	return p.Caption()
}

// PicturesOf returns those of the message at an index of [Thread.Conversation].
func (t *Thread) PicturesOf(index int) []Picture {
	if len(t.Pictures) == 0 {
		return nil
	}
	conversation := t.Conversation()
	if conversation[index].By != AgentSide {
		return nil
	}
	// Asides stand among the messages there, and none of them is the agent's.
	earlier := len(lists.Where(conversation[:index], func(m Message) bool { return m.By == AgentSide }))
	for i, m := range t.Messages {
		if m.By != AgentSide {
			continue
		}
		if earlier == 0 {
			return t.Pictures[InMessage(i+1)]
		}
		earlier--
	}
	return nil
}

// picturesMark parts a snapshot's words from the list of their pictures. No document has a zero byte.
const picturesMark = "\x00pictures:"

// withPictures returns a version of a text as its snapshot holds it.
func withPictures(words string, pictures []Picture) string {
	if len(pictures) == 0 && !strings.Contains(words, picturesMark) {
		return words
	}
	list, _ := json.Marshal(pictures) // It has nothing that JSON cannot hold.
	return words + picturesMark + string(list)
}

// cutPictures undoes [withPictures].
func cutPictures(version string) (words string, pictures []Picture) {
	if strings.IndexByte(version, 0) < 0 { // Searching backwards is many times slower, and this runs for each comment.
		return version, nil
	}
	at := strings.LastIndex(version, picturesMark)
	if at < 0 || json.Unmarshal([]byte(version[at+len(picturesMark):]), &pictures) != nil {
		return version, nil
	}
	// A snapshot may have come with an import, and an asset's name becomes a path.
	if slices.ContainsFunc(pictures, func(p Picture) bool { return p.Asset != "" && !isAsset(p.Asset) }) {
		return version, nil
	}
	return version[:at], pictures
}

// writtenVersion is [Thread.written] with the text's pictures.
func (t *Thread) writtenVersion(name string) (string, Format) {
	words, format := t.written(name)
	return withPictures(words, t.Pictures[name]), format
}

// IsPicture reports whether the source is a picture under review, which has no words.
func (src *Source) IsPicture() bool {
	return src.Text == "" && src.Diff == nil && len(src.Pictures) == 1
}

// PictureAt returns the one of a text's pictures that has an address, and its number. That is 0 if the text was stored without it.
func PictureAt(pictures []Picture, address string) (Picture, int) {
	if len(pictures) == 0 {
		return Picture{}, 0
	}
	address = storedAddress(address)
	i := slices.IndexFunc(pictures, func(p Picture) bool { return p.Address == address })
	if i < 0 {
		return Picture{}, 0
	}
	return pictures[i], i + 1
}

// setPictures gives one of a thread's texts its pictures, and reports whether they differ from those that it had.
func (t *Thread) setPictures(name string, pictures []Picture) bool {
	if withPictures("", t.Pictures[name]) == withPictures("", pictures) {
		return false
	}
	all := map[string][]Picture{name: pictures}
	for other, kept := range t.Pictures {
		if other != name {
			all[other] = kept
		}
	}
	maps.DeleteFunc(all, func(_ string, list []Picture) bool { return len(list) == 0 })
	t.Pictures = all
	if len(all) == 0 {
		t.Pictures = nil
	}
	return true
}

// dropMessagePictures is for a thread that starts again without its messages.
func (t *Thread) dropMessagePictures() {
	for name := range t.Pictures {
		if part, _ := splitSourceName(name); part == inMessage {
			t.setPictures(name, nil)
		}
	}
}

// PictureChange is a picture that has changed while its text goes on naming it. In a diff either side may have no Name.
type PictureChange struct{ Before, After Figure }

// Sizes says what a diff's picture measures, as in "1280 × 800 → 1280 × 900", or why a side is not shown.
func (c PictureChange) Sizes() string {
	var sides []string
	for _, f := range []Figure{c.Before, c.After} {
		if f.Asset != "" {
			sides = append(sides, f.Size())
		} else if f.Why != "" {
			sides = append(sides, f.Caption())
		}
	}
	return strings.Join(slices.Compact(sides), " → ")
}

// changedPictures compares two versions of one text.
func changedPictures(before, now *Source) (changes []PictureChange) {
	for i, p := range now.Pictures {
		if was, n := PictureAt(before.Pictures, p.Address); n > 0 && was.Asset != p.Asset && !isData(p.Address) {
			changes = append(changes, PictureChange{before.figure(n), now.figure(i + 1)})
		}
	}
	return changes
}

// comparePictures adds the pictures that have changed in t since it was as in old, which may be nil.
// A mock-up's are left out, since all of that has a before and an after.
func (ts *Texts) comparePictures(c *Changes, old, t *Thread) {
	if c.EarlierReview != nil && c.EarlierReview.Diff == nil {
		c.ReviewPictures = changedPictures(c.EarlierReview, ts.roundSource(t, t.Round()))
	}
	if old == nil || len(old.Pictures) == 0 {
		return
	}
	for _, name := range t.rewrittenSince(old, t.writtenSources()) {
		before, now := ts.Source("", old, name), ts.Source("", t, name)
		if before.Text != "" && now.Format != HTML {
			c.Pictures = append(c.Pictures, changedPictures(before, now)...)
		}
	}
}
