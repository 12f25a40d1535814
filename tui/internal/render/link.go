package render

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

// hyperlink returns the sequence that makes text a link to an address, or "" if that may not be followed.
func hyperlink(address string) string {
	const longest = 2000 // Terminals drop a longer one, and each row of a link repeats it.
	if len(address) > longest || !body.Followable(address) {
		return ""
	}
	var printable strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' {
			fmt.Fprintf(&printable, "%%%02X", c)
		} else {
			printable.WriteByte(c)
		}
	}
	// By the id, a terminal knows the rows of a wrapped link to be one.
	return ansi.SetHyperlink(printable.String(), fmt.Sprintf("id=%x", crc32.ChecksumIEEE([]byte(address))))
}

// ImageWord stands in brackets for a picture.
const ImageWord = "image"

// pictureAt returns what to show in place of a picture's address.
func (o Options) pictureAt(address string) string {
	if p, n := state.PictureAt(o.Pictures, address); n > 0 && (p.Asset != "" || !body.Followable(address)) {
		return p.Caption()
	}
	return address
}

// whereTo returns the address and the title to show after a link's words, or "" if the words say it all.
func whereTo(words, address, title string) string {
	const longestData = 48
	if address == words {
		address = ""
	}
	if kind, _, ok := strings.Cut(address, ";base64,"); ok && strings.HasPrefix(kind, "data:") && len(address) > longestData {
		address = kind + ";base64,…"
	}
	if title != "" {
		return strings.TrimSpace(address + ` "` + title + `"`)
	}
	return address
}
