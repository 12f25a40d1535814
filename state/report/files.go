package report

import (
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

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
