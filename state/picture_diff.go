package state

import (
	"cmp"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/imagefile"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// A round of files has the bytes of its pictures already, so they are copied to assets/ only for a pin or an export.

// MayBePicture reports, without reading it, whether a diff's file is worth asking [Texts.FilePictures] about.
func MayBePicture(f *diff.File) bool {
	return imagefile.Named(f.Path()) && cmp.Or(f.NewMode, f.OldMode) != repo.Symlink
}

// FilePictures returns a file's picture before and after, and whether it is one. F is one of src's files
// or, if earlier is not nil, of what has changed since that round. It reads the pictures the first time.
func (ts *Texts) FilePictures(project string, t *Thread, src, earlier *Source, f *diff.File) (PictureChange, bool) {
	if src.Diff == nil || !MayBePicture(f) {
		return PictureChange{}, false
	}
	var c PictureChange
	switch {
	case f.OldPath == "" || f.OldID == f.NewID:
	case earlier != nil && earlier.File(f.OldPath) != nil:
		c.Before = ts.fileFigure(project, t, earlier, f.OldPath, false)
	default:
		c.Before = ts.fileFigure(project, t, src, f.ID(), true)
	}
	if f.NewPath != "" {
		c.After = ts.fileFigure(project, t, src, f.ID(), false)
	}
	return c, c.Before.Path != "" || c.After.Path != ""
}

// fileSidePicture names one side of a diff's file. A stored patch lists its pictures by that, since it has no bytes of them.
func fileSidePicture(id string, old bool) string {
	if old {
		return "old:" + id
	}
	return "new:" + id
}

// newSides reads the pictures among the uncommitted changes of a work tree, for a patch. Git has only their old sides.
func (c *copier) newSides(root string, files []*diff.File) (pictures []Picture) {
	for _, f := range files {
		if f.NewPath == "" || !MayBePicture(f) {
			continue
		}
		p := c.address(fromProject(root, f.NewPath))
		p.Address, p.Path = fileSidePicture(f.ID(), false), f.NewPath
		pictures = append(pictures, p)
	}
	return pictures
}

// fileFigure returns the picture on one side of a diff's file. It has no Path if there is none to be had.
func (ts *Texts) fileFigure(project string, t *Thread, src *Source, id string, old bool) Figure {
	f := src.File(id)
	if f == nil {
		return Figure{}
	}
	path, content := f.NewPath, f.NewID
	if old {
		path, content = f.OldPath, f.OldID
	}
	p, listed := PictureAt(src.Pictures, fileSidePicture(id, old))
	if listed == 0 && path != "" && content != "" && (src.files != nil || src.In == InFix) {
		p = ts.filePicture(project, t, src, path, content)
	}
	place := Place{In: src.In, Snapshot: src.Snapshot, Path: strings.ToValidUTF8(id, "\uFFFD"), Old: old, Whole: true, Figure: 1}
	figure := Figure{Picture: p, place: place}
	if listed == 0 {
		figure.content = content
	}
	return figure
}

func (ts *Texts) filePicture(project string, t *Thread, src *Source, path, content string) Picture {
	const size = 300
	return ts.pictures.Of(content+path, size, func() Picture {
		data, ok := src.fileContent(project, t, content)
		p, err := pictureOf(path, []byte(data))
		if !ok {
			err = notFound("%s is over the limit of 10 MiB, or is no longer stored. Scale it down.", path)
		}
		if err != nil {
			p.Why = err.Error()
		}
		p.Path = path
		return p
	})
}

func (src *Source) fileContent(project string, t *Thread, content string) (string, bool) {
	if src.files != nil {
		return src.files.Content(content)
	}
	return repo.Blob(cmp.Or(t.Repository, project), content, MaxImage)
}

// InDiff reports whether the picture's bytes come from [Texts.ReadFigure], and not from assets/.
func (f Figure) InDiff() bool { return f.content != "" }

// ReadFigure returns the bytes and the media type of a diff's picture, given its [Figure.Key].
func (ts *Texts) ReadFigure(project string, t *Thread, key string) (data []byte, mediaType string, err error) {
	c, err := parseKey(key)
	if err != nil {
		return nil, "", err
	}
	if src := ts.versionOf(project, t, c.Place); src != nil {
		if f := ts.figureAt(project, t, src, c.Place); f.Asset != "" && f.InDiff() {
			if content, ok := src.fileContent(project, t, f.content); ok {
				return []byte(content), MediaType(f.Asset), nil
			}
		}
	}
	return nil, "", notFound("%s has no such picture. Reload the page.", t.ID)
}

// exportPictures returns those of some files of a diff, and adds their bytes to the export.
func (th thinner) exportPictures(t *Thread, src *Source, files []*diff.File) (pictures []Picture) {
	for _, f := range files {
		c, _ := th.texts.FilePictures(th.Project, t, src, nil, f)
		for _, side := range []Figure{c.Before, c.After} {
			if side.Path == "" {
				continue
			}
			side.Address = fileSidePicture(f.ID(), side.place.Old)
			pictures = append(pictures, side.Picture)
			if side.InDiff() && side.Asset != "" && th.Assets[side.Asset] == nil {
				data, _ := src.fileContent(th.Project, t, side.content)
				th.Assets[side.Asset] = []byte(data)
			}
		}
	}
	return pictures
}

// FilePictures is [Texts.FilePictures] for a file of what [Export.Reviewed] returns.
func (e *Export) FilePictures(t *Thread, src *Source, f *diff.File) (PictureChange, bool) {
	return new(Texts).FilePictures(e.Project, t, src, nil, f)
}
