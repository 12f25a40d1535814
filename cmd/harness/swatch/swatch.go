// Package swatch makes the pictures that tests post. It imports nothing of the program, so any package's tests can use it.
package swatch

import (
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"strings"
)

// The colours that tests tell apart.
var (
	Red   = color.RGBA{R: 0xff, A: 0xff}
	Green = color.RGBA{G: 0xff, A: 0xff}
	Blue  = color.RGBA{B: 0xff, A: 0xff}
)

// PNG returns the bytes of a picture that is all one colour.
func PNG(width, height int, c color.Color) string {
	var out strings.Builder
	_ = png.Encode(&out, image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{c})) // Writing to memory cannot fail.
	return out.String()
}

// Data returns a PNG as a data: address.
func Data(picture string) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(picture))
}
