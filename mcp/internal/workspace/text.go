package workspace

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/yourcall-mcp/yourcall/state/secret"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	maxDocument = 8 << 20
	// head is how much of a file is read before a binary is given up on.
	head = 8 << 10
)

var errWithheld = errors.New("a binary or a secret")

// readText is the only way to a document's text, so a file that has become a secret since the scan is withheld too.
func readText(dir *os.Root, name string) (string, error) {
	// Without O_NONBLOCK, a pipe that has taken the file's place would hang the open.
	f, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxDocument {
		return "", errWithheld
	}
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), head)+bytes.MinRead))
	for _, most := range []int64{head, maxDocument} {
		n, err := data.ReadFrom(io.LimitReader(f, most))
		if err != nil {
			return "", err
		}
		decoded, err := text.Decode(data.Bytes())
		if errors.Is(err, text.ErrBinary) || strings.HasPrefix(decoded, "%PDF-") {
			break
		}
		if n < most {
			if secret.Is(name, data.String()) {
				break
			}
			return strings.ReplaceAll(fromWindows(decoded), "\r", "\n"), nil
		}
	}
	return "", errWithheld
}

// fromWindows reads the bytes that are not UTF-8 as Windows-1252.
//
// Deprecated: The guess is promised for the workspace alone. Give it no other caller.
func fromWindows(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			r = charmap.Windows1252.DecodeByte(text[i])
		}
		b.WriteRune(r)
	}
	return b.String()
}
