package mcp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/swatch"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/report"
)

func (s agentServer) put(name, data string) string {
	path := filepath.Join(s.ref.Project, name)
	must(s.t, state.WriteFile(path, []byte(data), 0o600))
	return path
}

func oneThread(field, value string) string {
	quoted, _ := json.Marshal(value)
	return fmt.Sprintf(`{"threads": [{"title": "Look", %q: %s}]}`, field, quoted)
}

func TestEverySpellingOfAPathIsCopiedAndTheTextStays(t *testing.T) {
	s := serveAgent(t, "2025-06-18")
	shot := swatch.PNG(64, 48, swatch.Red)
	path := s.put("shots/my shot.png", shot)
	named := "![](shots/my shot.png) ![](./shots/my%20shot.png?raw=true) ![][ref] <img src=\"file://" + strings.ReplaceAll(path, " ", "%20") + "\">\n\n[ref]: <" + path + ">"
	lacks(t, s.call("post_threads", oneThread("body", named+"\n\n![inline]("+swatch.Data(shot)+")")), "not shown")
	must(t, os.Remove(path))
	pictures := s.session().Thread("T1").Pictures[state.InBody]
	equal(t, "pictures", strings.Join(lists.Map(pictures, state.Picture.Caption), "; "), strings.Repeat("shots/my shot.png, 64 × 48; ", 4)+"the data: image, 64 × 48")
	equal(t, "the copy", readFile(t, s.store.Paths().Assets(pictures[0].Asset)), shot)
	s.call("read_threads", `{"ids": ["T1"]}`, quote(named), "![inline](data:image/png;base64,…)")

	e, err := s.store.Export(s.ref)
	must(t, err)
	files := report.MarkdownFiles(e, "out.md")
	contains(t, string(files["out.md"]), "Picture: shots/my shot.png, 64 × 48\n\n![Picture](out-images/"+pictures[0].Asset+")", "base64,…")
	equal(t, "the exported copy", string(files["out-images/"+pictures[0].Asset]), shot)
}

func TestWhatCannotBeShownIsNamedWithItsCause(t *testing.T) {
	s := serveAgent(t, "2025-06-18")
	outside := s.put("../outside.png", swatch.PNG(4, 4, swatch.Red))
	must(t, os.Symlink(outside, filepath.Join(s.ref.Project, "link.png")))
	must(t, syscall.Mkfifo(filepath.Join(s.ref.Project, "pipe.png"), 0o600))
	s.put("fake.png", "Only words.")
	must(t, os.Truncate(s.put("huge.png", swatch.PNG(4, 4, swatch.Red)), 8<<30))
	s.put("wide.gif", "GIF89a\x30\x75\x30\x75\x00\x00\x00")
	for path, cause := range map[string]string{
		outside:          "leads outside the project",
		"../outside.png": "../outside.png leads outside the project",
		"link.png":       "link.png leads outside the project",
		"pipe.png":       "pipe.png is a pipe",
		"fake.png":       "fake.png is not a PNG, JPEG, GIF, WebP or SVG image",
		"huge.png":       "huge.png is over the limit of 10 MiB",
		"wide.gif":       "wide.gif is 30000 × 30000 pixels",
		"none.png":       "none.png is not in the project",
	} {
		s.call("post_threads", oneThread("body", "See\n![]("+path+")"), "The picture in line 2 of the body is not shown. ", cause)
		s.refuses(refusal{"post_threads", oneThread("file", path), cause})
	}
	s.call("update_threads", `{"threads": [{"id": "T1", "message": "![](https://example.com/a.png) ![](data:image/png;base64,AAAA)"}]}`,
		"line 1 of the message is not shown. https://example.com/a.png is an address, which is never fetched.", "the data: image is not a PNG")
	if _, err := os.Stat(s.store.Paths().Assets()); err == nil {
		t.Error("something was copied")
	}
}

func TestAPinsNoticeGivesThePathAndThePixel(t *testing.T) {
	s := serveAgent(t, "2025-06-18")
	s.put("shot.png", swatch.PNG(1280, 800, swatch.Red))
	s.call("post_threads", `{"threads": [{"title": "In a body", "body": "Look:\n![after](shot.png)"}, {"title": "Alone", "file": "shot.png"}]}`)
	pin := func(id state.ThreadID, in string) state.Figure {
		thread := s.session().Thread(id)
		figure := s.store.Texts.Source(s.ref.Project, thread, in).Figures()[0]
		key, err := s.store.Texts.PinOn(s.ref.Project, thread, figure.Key(), state.Position{Across: .5, Down: 1})
		must(t, err)
		s.person(state.Write{Thread: id, Anchor: key, Text: "Cut off."})
		return figure
	}
	pin("T1", state.InBody)
	first := pin("T2", state.InReview)
	s.put("shot.png", swatch.PNG(1280, 900, swatch.Green))
	s.call("update_threads", `{"threads": [{"id": "T2", "message": "Taken again."}]}`, "round 2")
	s.person(state.Look{Thread: "T2"}, state.Send{})
	s.call("wait_for_feedback", `{}`,
		"[User commented via cli] #1 T1 C1 line 2 (shot.png at x 640, y 799 of 1280 × 800 pixels)\n| ![after](shot.png)\n> Cut off.",
		"[User commented via cli] #2 T2 C1 shot.png (at x 640, y 799 of 1280 × 800 pixels) (made on an earlier version of the picture, which is kept as "+
			s.store.Paths().Assets(first.Asset)+")\n> Cut off.")
}

func TestASavedPlanLinksToCopiesOfItsPictures(t *testing.T) {
	s := serveAgent(t, "2025-06-18")
	s.put("shot.png", swatch.PNG(4, 4, swatch.Red))
	s.call("save_plan", `{"name": "look", "content": "Of shot.png: ![a](shot.png) ![b](none.png)"}`, "copied to assets/", "none.png is not in the project")
	capture(t, readFile(t, s.store.Paths().Plans("look.md")), `^Of shot\.png: !\[a\]\(assets/([0-9a-f]{64})\.png\) !\[b\]\(none\.png\)$`)
}
