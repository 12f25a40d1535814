package editor

import (
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/desktop"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// imagePath returns the file that text names, if it is a picture's path as
// terminals write it when a file is dropped on them, or else "".
func imagePath(text string) string {
	path := strings.TrimSpace(text)
	if strings.ContainsAny(path, "\r\n") {
		return ""
	}
	if unquoted := strings.Trim(path, `"'`); unquoted != path {
		path = unquoted
	} else if u, err := url.Parse(path); err == nil && u.Scheme == "file" {
		path = u.Path
	} else {
		path = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(path)
	}
	if !slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(path))) {
		return ""
	}
	return path
}

func readImage(project, path string) ([]byte, error) {
	path = repo.PathFrom(project, path)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrNotExist
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, state.MaxImage+1))
}

// Paste types a text. If that is a picture's path, the picture is attached.
func (w *Editor) Paste(text string) mode.Action {
	// A relative path is more likely a file that is being talked about than one dropped on the terminal.
	if path := imagePath(text); w.confirm == nil && (filepath.IsAbs(path) || strings.HasPrefix(path, "~/")) {
		return mode.Steps{w.Put(text), w.attachPath(path, text)}
	}
	return w.Put(text)
}

// attach stages the picture that read returns, if any. It goes through the
// queue, so that a send pressed right after it takes the picture along.
func (w *Editor) attach(read func() ([]byte, error), then mode.Action) mode.Action {
	store, attach, beside := w.Store, state.Attach{Thread: w.Thread, Seen: w.Seen}, state.Beside{Thread: w.Beside}
	return mode.Steps{w.Save(), queue.Job{
		Prepare: func() ([]state.Action, error) {
			data, err := read()
			if err != nil || data == nil {
				return nil, err
			}
			attach.Image, err = store.AddImage(data)
			return []state.Action{attach, beside}, err
		},
		Then: func(attached state.Outcomes) mode.Action {
			if len(attached) == 0 {
				return nil
			}
			return mode.Steps{mode.Say("Image attached."), then}
		},
	}}
}

func (w *Editor) images() []state.Image {
	if d := w.Snap.Drafts.Of(w.Thread); d != nil && w.confirm == nil {
		return d.Images
	}
	return nil
}

// Attached counts the images in words, or is "".
func (w *Editor) Attached() string { return w.Dim(text.Some(len(w.images()), "image")) }

func (w *Editor) detach() mode.Action {
	images := w.images()
	return mode.Act(state.Detach{Thread: w.Thread, Image: images[len(images)-1]})
}

// attachPath turns a path in the text into the picture. A path that leads nowhere stays text.
func (w *Editor) attachPath(path, typed string) mode.Action {
	project := w.Snap.Project
	return w.attach(func() ([]byte, error) {
		data, err := readImage(project, path)
		if errors.Is(err, os.ErrNotExist) {
			return nil, nil
		}
		return data, err
	}, mode.IfOpen{Mode: w, Action: func() mode.Action {
		// Within a sentence the path stays, as one of its words.
		if i := strings.LastIndex(w.Text[:w.At], typed); i >= 0 && i == w.LineStart(i) {
			w.Text = w.Text[:i] + w.Text[i+len(typed):]
			w.At -= len(typed)
		}
		return w.Save()
	}})
}

// attachClipboard takes the picture whose path is the line just typed, or else the clipboard's.
func (w *Editor) attachClipboard() mode.Action {
	if line := w.Text[w.LineStart(w.At):w.At]; imagePath(line) != "" {
		return w.attachPath(imagePath(line), line)
	}
	return w.attach(desktop.ClipboardImage, nil)
}
