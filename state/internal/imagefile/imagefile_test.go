package imagefile

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/swatch"
)

func TestAPictureIsJudgedByItsContent(t *testing.T) {
	var photo, animation bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 30)), nil); err != nil {
		t.Fatal(err)
	}
	if err := gif.Encode(&animation, image.NewGray(image.Rect(0, 0, 4, 3)), nil); err != nil {
		t.Fatal(err)
	}
	const turned = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	const svg = `<svg xmlns="http://www.w3.org/2000/svg" `
	png := swatch.PNG(64, 48, swatch.Red)
	for _, c := range []struct{ data, want string }{
		{png, "{.png 64 48}"},
		{photo.String(), "{.jpg 40 30}"},
		{photo.String()[:2] + turned + photo.String()[2:], "{.jpg 30 40}"},
		{animation.String(), "{.gif 4 3}"},
		{"RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00\x00\x00\x63\x00\x00\x31\x00\x00", "{.webp 100 50}"},
		{"\uFEFF<?xml version=\"1.0\" encoding=\"iso-8859-1\"?><!-- a -->" + svg + `width="20px" height="10.5"/>`, "{.svg 20 11}"},
		{svg + `width="100%" viewBox="0,0 640 480"/>`, "{.svg 640 480}"},
		{svg + `height="30" viewBox="0 0 20 10"/>`, "{.svg 60 30}"},
		{svg + `width="NaN"/>`, "{.svg 300 150}"},
		{svg + `width="1e30" height="1e30"/>`, "the limit is 20,000 a side"},
		{svg + `><g></svg>`, "not well formed"},
		{`<svg width="1"/>`, "names no namespace"},
		{`<html><svg/></html>`, "is not a PNG"},
		{"", "is not a PNG"},
		{png[:len(png)-20], "cut short"},
		{"GIF89a\x30\x75\x30\x75\x00\x00\x00", "is 30000 × 30000 pixels"},
		{"GIF89a\x28\x23\x28\x23\x00\x00\x00", "is 9000 × 9000 pixels"},
	} {
		info, err := Judge([]byte(c.data))
		if got := fmt.Sprint(info, err); !strings.Contains(got, c.want) {
			t.Errorf("%.60q is %s, want %s", c.data, got, c.want)
		}
	}
}
