package page

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// A terminal draws no picture here. The pane gives each one's name and size, and the browser has the rest.

const pictureMark = "▣ "

func (s *Page) pictureRow(prefix, words string) {
	if words != "" {
		s.Hanging(prefix+s.Accent(pictureMark), words, look.Plain)
	}
}

// picture adds a picture that is under review, with its pins.
func (s *Page) picture(src *state.Source) {
	first := len(s.Lines)
	caption := src.Pictures[0].Caption()
	s.pictureRow("", caption)
	if s.cache != nil {
		s.Words("  ", s.Keys().Sprintf("Press {browser} to see it in the browser, where a click makes a pin."), s.Dim)
	}
	s.mark(&Part{Address: Address{Kind: OnLines, In: src.In, Path: src.Path}, Text: caption, ShowsPicture: true}, first)
	s.weave("", new(block), s.Comments.In[src.In])
}

// changedPictures names those that have changed since the person looked, which no line of a text shows.
func (s *Page) changedPictures() {
	for _, c := range s.Changes.pictures {
		s.Words("", fmt.Sprintf("The picture %s has changed since you looked.", c.After.Name()), s.Warn)
	}
}

// filePictures returns what to say of each picture among a diff's files, by its path. No page waits for them to be read.
func (s *Page) filePictures(t *state.Thread, in string, files []*Listing) map[string]string {
	first := slices.IndexFunc(files, func(l *Listing) bool { return l.IsPicture })
	if first < 0 {
		return nil
	}
	texts, project, src, earlier := s.maker.Texts, s.Snap.Project, s.Source(in), files[first].Earlier
	key := cacheKey{kind: "pictures " + in, text: src.Snapshot}
	if earlier != nil {
		key.detail = earlier.Snapshot
	}
	partial := s.Partial
	sizes, _ := fetch(s, key, later, func() (map[string]string, int) {
		sizes := map[string]string{}
		for _, l := range files {
			if c, is := texts.FilePictures(project, t, src, earlier, l.File); is {
				sizes[l.Path] = c.Sizes()
			}
		}
		return sizes, 200 * len(sizes)
	})
	s.Partial = partial
	return sizes
}
