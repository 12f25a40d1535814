package mcp

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/gif" // For DecodeConfig, as are the two below.
	_ "image/jpeg"
	_ "image/png"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/yourcall-mcp/yourcall/state"
)

// Larger and further images are given by their paths alone.
const (
	maxInlineBytes  = 512 << 10
	maxInlineSide   = 8000
	maxInlineImages = 4
)

// images returns the small images of notices as blocks. One that a model's API
// would reject is left out, since it would take the whole result down with it.
func (h *host) images(notices []state.Notice) []protocol.Content {
	var blocks []protocol.Content
	for _, n := range notices {
		if n.Image.Asset == "" || len(blocks) == maxInlineImages {
			continue
		}
		data, mediaType, err := h.Store.ReadImage(n.Image.Asset)
		if err != nil || len(data) > maxInlineBytes {
			continue
		}
		size, _, err := image.DecodeConfig(bytes.NewReader(data))
		if mediaType == "image/webp" || err == nil && max(size.Width, size.Height) <= maxInlineSide {
			blocks = append(blocks, protocol.NewImageContent(base64.StdEncoding.EncodeToString(data), mediaType))
		}
	}
	return blocks
}
