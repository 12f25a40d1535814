package workspace

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/secret"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	maxDocument = 8 << 20
	// head is how much of a file is read before a binary is given up on.
	head = 8 << 10
)

var errWithheld = errors.New("a binary or a secret")

// encodingError is a document in an encoding that is not read.
type encodingError struct{ error }

// readText is the only way to a document's text, so a file that has become a secret since the scan is withheld too.
func readText(dir *os.Root, name string) (string, error) {
	f, size, err := repo.OpenRegular(dir.OpenFile, name, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if size > maxDocument {
		return "", errWithheld
	}
	data := bytes.NewBuffer(make([]byte, 0, min(size, head)+bytes.MinRead))
	for _, most := range []int64{head, maxDocument} {
		n, err := data.ReadFrom(io.LimitReader(f, most))
		if err != nil {
			return "", err
		}
		decoded, err := text.Decode(data.Bytes())
		if errors.Is(err, text.ErrBinary) && isDocumentName(name) {
			return "", encodingError{err}
		}
		switch {
		case errors.Is(err, text.ErrBinary), strings.HasPrefix(decoded, "%PDF-"), n < most && secret.Is(name, data.String()):
			return "", errWithheld
		case n < most && err != nil:
			return "", encodingError{err}
		case n < most:
			return strings.ReplaceAll(decoded, "\r", "\n"), nil
		}
	}
	return "", errWithheld
}

// isDocumentName reports whether a file with a zero byte is more likely UTF-16 without its mark than a binary.
func isDocumentName(name string) bool {
	return repo.IsMarkdown(name) || slices.Contains([]string{".txt", ".rst", ".adoc", ".csv"}, strings.ToLower(path.Ext(name)))
}
