// Package imagefile tells from its bytes whether a file is a picture that a browser draws, and how large. It decodes no pixel.
package imagefile

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // For DecodeConfig, as are the three below.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"math"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	_ "golang.org/x/image/webp"
)

// A small file can ask a browser for gigabytes, so pixels have limits of their own.
const (
	maxSide   = 20_000
	maxPixels = 64_000_000
)

// SVG is the extension of the one kind that is text.
const SVG = ".svg"

var extensions = map[string]string{"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp"}

// Raster returns the extension for data that starts as a PNG, a JPEG, a GIF or a WebP does, or else "".
func Raster(data []byte) string { return extensions[http.DetectContentType(data)] }

// Named reports whether a file's name says that it is a picture.
func Named(file string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", SVG}, strings.ToLower(path.Ext(file)))
}

// Info is a picture's usual extension, and its size as it is drawn.
type Info struct {
	Extension     string
	Width, Height int
}

// Judge says what picture some bytes are. An error goes on from the file's name: "is damaged. Save it again."
func Judge(data []byte) (Info, error) {
	judge := judgeRaster
	if Raster(data) == "" {
		judge = judgeSVG
	}
	info, err := judge(data)
	if err == nil && (max(info.Width, info.Height) > maxSide || info.Width*info.Height > maxPixels) {
		return Info{}, fmt.Errorf("is %d × %d pixels, and the limit is 20,000 a side and 64 million in all. Scale it down.", info.Width, info.Height)
	}
	return info, err
}

func judgeRaster(data []byte) (Info, error) {
	size, kind, err := image.DecodeConfig(bytes.NewReader(data))
	info := Info{Raster(data), size.Width, size.Height}
	// A screenshot may be posted while it is still being written.
	unfinished := kind == "png" && !bytes.Contains(data, []byte("IEND"))
	if err != nil || unfinished || min(size.Width, size.Height) < 1 {
		return Info{}, errors.New("is damaged or cut short. Save it again.")
	}
	if kind == "jpeg" && liesOnItsSide(data) {
		info.Width, info.Height = info.Height, info.Width
	}
	return info, nil
}

// liesOnItsSide reports whether a camera has noted that its JPEG is to be given a quarter turn, as browsers then do.
func liesOnItsSide(jpeg []byte) bool {
	const headerSize, entrySize, orientation, firstTurned = 8, 12, 0x0112, 5
	_, exif, _ := bytes.Cut(jpeg[:min(len(jpeg), 64<<10)], []byte("Exif\x00\x00"))
	if len(exif) < headerSize {
		return false
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	at := int(order.Uint32(exif[4:]))
	if at+2 > len(exif) {
		return false
	}
	entries := exif[at+2 : min(len(exif), at+2+entrySize*int(order.Uint16(exif[at:])))]
	for entry := range slices.Chunk(entries, entrySize) {
		if len(entry) == entrySize && order.Uint16(entry) == orientation {
			return order.Uint16(entry[8:]) >= firstTurned
		}
	}
	return false
}

// judgeSVG reads all of the XML, since a browser draws nothing of an image that has a fault anywhere.
func judgeSVG(data []byte) (Info, error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	// Drawing programs declare entities of their own, which the decoder does not learn.
	decoder.Strict = !bytes.Contains(data, []byte("<!ENTITY"))
	var root xml.StartElement
	for {
		token, err := decoder.Token()
		if start, starts := token.(xml.StartElement); starts && root.Name.Local == "" {
			root = start.Copy()
		}
		switch {
		case root.Name.Local != "svg" && (err != nil || root.Name.Local != ""):
			return Info{}, errors.New("is not a PNG, JPEG, GIF, WebP or SVG image. Convert it to one of those.")
		case err == nil:
		case !errors.Is(err, io.EOF):
			return Info{}, fmt.Errorf("is an SVG that is not well formed (%w). Correct it.", err)
		case root.Name.Space == "":
			return Info{}, errors.New(`is an SVG that names no namespace. Add xmlns="http://www.w3.org/2000/svg".`)
		default:
			return sizeOfSVG(root), nil
		}
	}
}

// sizeOfSVG goes by the width and the height where those are in pixels, and else by the viewBox.
func sizeOfSVG(root xml.StartElement) Info {
	given := map[string]string{}
	for _, a := range root.Attr {
		given[a.Name.Local] = a.Value
	}
	boxWidth, boxHeight := 300.0, 150.0 // A browser's, for an image that says nothing.
	if box := strings.Fields(strings.ReplaceAll(given["viewBox"], ",", " ")); len(box) == 4 && pixels(box[2])*pixels(box[3]) > 0 {
		boxWidth, boxHeight = pixels(box[2]), pixels(box[3])
	}
	width, height := pixels(given["width"]), pixels(given["height"])
	switch {
	case width == 0 && height == 0:
		width, height = boxWidth, boxHeight
	case width == 0:
		width = height * boxWidth / boxHeight
	case height == 0:
		height = width * boxHeight / boxWidth
	}
	whole := func(length float64) int { return int(math.Ceil(min(length, math.MaxInt32))) }
	return Info{SVG, max(1, whole(width)), max(1, whole(height))}
}

// pixels returns 0 for a length in any other unit.
func pixels(length string) float64 {
	n, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(length), "px"), 32)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0
	}
	return max(n, 0)
}
