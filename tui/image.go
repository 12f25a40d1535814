package tui

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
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

// attach stages the picture that read returns, if any. It goes through the
// queue, so that a send pressed right after it takes the picture along.
func (w *writing) attach(m *model, read func() ([]byte, error), then func(*model)) {
	m.saveText()
	store, thread := m.Store, w.Thread
	m.enqueue(queue.Job{
		Prepare: func() ([]state.Action, error) {
			data, err := read()
			if err != nil || data == nil {
				return nil, err
			}
			image, err := store.AddImage(data)
			return []state.Action{state.Attach{Thread: thread, Image: image}}, err
		},
		Then: func(o *state.Outcome) {
			if o != nil {
				m.say("Image attached.")
				then(m)
			}
		},
	})
}

func (w *writing) images(m *model) []state.Image {
	if d := m.snap.Drafts.Of(w.Thread); d != nil && w.confirm == nil {
		return d.Images
	}
	return nil
}

func (w *writing) detach(m *model) {
	if images := w.images(m); len(images) > 0 {
		m.do(state.Detach{Thread: w.Thread, Image: images[len(images)-1]})
	}
}

// attachPasted turns a path in the text into the picture. A path that leads nowhere stays text.
func (w *writing) attachPasted(m *model, path, text string) {
	project := m.snap.Project
	w.attach(m, func() ([]byte, error) {
		data, err := readImage(project, path)
		if errors.Is(err, os.ErrNotExist) {
			return nil, nil
		}
		return data, err
	}, func(m *model) {
		// Within a sentence the path stays, as one of its words.
		if i := strings.LastIndex(w.Text[:w.At], text); i >= 0 && i == w.LineStart(i) && m.editor() == w {
			w.Text, w.At = w.Text[:i]+w.Text[i+len(text):], w.At-len(text)
			m.saveText()
		}
	})
}

// attachClipboard takes the picture whose path is the line just typed, or else the clipboard's.
func (w *writing) attachClipboard(m *model) {
	if line := w.Text[w.LineStart(w.At):w.At]; imagePath(line) != "" {
		w.attachPasted(m, imagePath(line), line)
		return
	}
	w.attach(m, clipboardImage, func(*model) {})
}

func clipboardImage() ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	for _, tool := range [][]string{
		{"wl-paste", "--no-newline", "--type", "image/png"},
		{"xclip", "-selection", "clipboard", "-target", "image/png", "-out"},
		{"pngpaste", "-"},
		{"osascript", "-e", "the clipboard as «class PNGf»"},
		{"powershell.exe", "-NoProfile", "-Command", "$i = Get-Clipboard -Format Image; $o = New-Object IO.MemoryStream; " +
			"$i.Save($o, [Drawing.Imaging.ImageFormat]::Png); [BitConverter]::ToString($o.ToArray()).Replace('-', '')"},
	} {
		cmd := exec.CommandContext(ctx, tool[0], tool[1:]...)
		cmd.WaitDelay = time.Second
		if data, err := cmd.Output(); err == nil && len(data) > 0 {
			// The last two print the picture in hexadecimal.
			if decoded, err := hex.DecodeString(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(string(data)), "«data PNGf"), "»")); err == nil {
				data = decoded
			}
			return data, nil
		}
	}
	return nil, errors.New("No image could be read from the clipboard (Linux needs wl-paste or xclip). Paste the image's path instead.")
}
