package web_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"image"
	"image/draw"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// diagramThreads returns a thread for each of our own diagrams, and for each under YOURCALL_CASES.
func diagramThreads(t *testing.T) (threads []Object) {
	own, _ := filepath.Glob("testdata/diagrams/*.mmd")
	others, _ := filepath.Glob(filepath.Join(os.Getenv("YOURCALL_CASES"), "mermaid", "*.mmd"))
	for _, path := range append(own, others...) {
		threads = append(threads, Object{"title": filepath.Base(path), "format": "mermaid", "body": ReadFile(t, path)})
	}
	return threads
}

func emulate(b *Tab, media, scheme string) {
	b.T.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(b.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media, Features: features})
	Must(b.T, err)
}

func decode(b *Tab, expression string, into any) {
	b.T.Helper()
	Must(b.T, json.Unmarshal([]byte(b.Eval("JSON.stringify("+expression+")")), into))
}

func pixels(b *Tab) *image.RGBA {
	b.T.Helper()
	shot, err := chromedp.Call(b.Ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	Must(b.T, err)
	return decodePNG(b.T, shot.Data)
}

func decodePNG(t *testing.T, data []byte) *image.RGBA {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(data))
	Must(t, err)
	// Millions of pixels are read, and image.Image's At allocates for each.
	plain := image.NewRGBA(picture.Bounds())
	draw.Draw(plain, plain.Bounds(), picture, image.Point{}, draw.Src)
	return plain
}

// saved presses a diagram's button for SVG or PNG, and returns the file.
func saved(b *Tab, format string) []byte {
	b.T.Helper()
	data, err := base64.StdEncoding.DecodeString(b.Eval(`new Promise(resolve => {
		HTMLAnchorElement.prototype.click = function () { this.download || HTMLElement.prototype.click.call(this) };
		URL.createObjectURL = blob => Object.assign(new FileReader(), {onload: e => resolve(e.target.result.split(",")[1])}).readAsDataURL(blob);
		$("[aria-label='Save as ` + format + `']").click();
	})`))
	Must(b.T, err)
	return data
}

// area is a part of a picture, and rgb a colour, from 0 to 1.
type (
	area struct{ X, Y, Width, Height float64 }
	rgb  [3]float64
)

func colourAt(picture *image.RGBA, x, y float64) rgb {
	c := picture.RGBAAt(int(x), int(y))
	return rgb{float64(c.R) / 0xff, float64(c.G) / 0xff, float64(c.B) / 0xff}
}

func (c rgb) distance(other rgb) float64 {
	return math.Abs(c[0]-other[0]) + math.Abs(c[1]-other[1]) + math.Abs(c[2]-other[2])
}

func (c rgb) contrast(other rgb) float64 {
	luminance := func(c rgb) (sum float64) {
		for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
			sum += weight * max(c[i]/12.92, math.Pow((c[i]+0.055)/1.055, 2.4))
		}
		return sum + 0.05
	}
	return max(luminance(c)/luminance(other), luminance(other)/luminance(c))
}

// mean returns the colour of one cell of a grid over an area.
func (a area) mean(picture *image.RGBA, column, row, columns, rows int) (mean rgb) {
	const samples = 24
	for i := range samples * samples {
		x, y := float64(column)+(float64(i%samples)+0.5)/samples, float64(row)+(float64(i/samples)+0.5)/samples
		for channel, value := range colourAt(picture, a.X+a.Width*x/float64(columns), a.Y+a.Height*y/float64(rows)) {
			mean[channel] += value / (samples * samples)
		}
	}
	return mean
}

// unlikeness compares an area of the screen with the same in a saved file.
// It is 0 for the same picture, and 1 for blank paper. Cells of 12 pixels forgive how each was smoothed.
func unlikeness(screen *image.RGBA, shown area, file *image.RGBA, whole area) float64 {
	paper := colourAt(screen, shown.X-4, shown.Y-4)
	columns, rows := int(shown.Width/12), int(shown.Height/12)
	var wrong, ink float64
	for i := range columns * rows {
		seen := shown.mean(screen, i%columns, i/columns, columns, rows)
		wrong += seen.distance(whole.mean(file, i%columns, i/columns, columns, rows))
		ink += seen.distance(paper)
	}
	return wrong / ink
}

// inFile returns where a picture of that size is in a file that was drawn at that scale.
func inFile(size area, scale float64) area {
	const margin = 12
	return area{margin * scale, margin * scale, size.Width * scale, size.Height * scale}
}

func TestADiagramIsLegibleAndIsSavedAsItLooksInBothThemes(t *testing.T) {
	t.Parallel()
	threads := diagramThreads(t)
	w := NewWorld(t)
	_, b := w.Browse(threads...)
	b.NeedLibraries()
	// A file has no tags. The window is without the canvas's own shadows.
	b.Eval(`document.head.append(Object.assign(document.createElement("style"), {
		textContent: ".node-id .part-name, .wordless text { visibility: hidden } .canvas { background: none !important }"}))`)
	for _, scheme := range []string{"light", "dark"} {
		emulate(b, "", scheme)
		for i, thread := range threads {
			name := fmt.Sprint(thread["title"], " in ", scheme)
			open(b, i+1)
			b.Until(`$("[data-state=drawn]")`)
			var shown, size area
			decode(b, `(({width, height}) => ({width, height}))($(".canvas > svg").viewBox.baseVal)`, &size)
			// Far below its own size, a picture's thin lines are smoothed into other greys than a file's.
			b.Do(chromedp.EmulateViewport(1400, max(760, int64(0.7*size.Height))))
			b.Eval(`($(".controls .window").click(), $("[aria-label='Fit the diagram']").click())`)
			decode(b, `$(".canvas > svg").getBoundingClientRect()`, &shown)
			screen := pixels(b)
			const mostUnlike = 0.2
			off := unlikeness(screen, shown, decodePNG(t, saved(b, "PNG")), inFile(size, 2))
			t.Logf("%s: the PNG is off by %.3f", name, off)
			if off > mostUnlike {
				t.Errorf("%s: the PNG differs from the screen by %.2f", name, off)
			}
			svg := string(saved(b, "SVG"))
			Lacks(t, svg, "var(", "color(", "oklch(")
			// A missing word is too few pixels for the comparison to notice.
			Contains(t, html.UnescapeString(svg), textsShow(b, name)...)
			if thread["title"] == "numbered.mmd" {
				path := filepath.Join(w.UserDir, scheme+".svg")
				w.Write(path, svg)
				if off := unlikeness(screen, shown, pixels(b.Another("file://"+path)), inFile(size, 1)); off > mostUnlike {
					t.Errorf("%s: the SVG by itself differs from the screen by %.2f", name, off)
				}
				_, err := chromedp.Call(b.Ctx, page.BringToFront, cdp.Empty{})
				Must(t, err)
			}
			if thread["title"] == "pie.mmd" {
				slicesDiffer(b, name, screen)
			}
		}
	}
}

// textsShow holds each text's colour against the commonest pixel that lies behind it, and returns the texts.
func textsShow(b *Tab, name string) (words []string) {
	b.T.Helper()
	var texts []struct {
		Words string
		Box   area
		Ink   rgb
	}
	decode(b, `$$(".canvas :is(text, tspan):not(.node-id, .node-id *, :has(tspan))").filter(text => text.textContent.trim()).map(text => {
		const pen = new OffscreenCanvas(1, 1).getContext("2d");
		pen.fillStyle = getComputedStyle(text).fill;
		pen.fillRect(0, 0, 1, 1);
		return {words: text.textContent, box: text.getBoundingClientRect(), ink: [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3).map(n => n / 255)};
	})`, &texts)
	if len(texts) == 0 {
		b.T.Errorf("%s has no text", name)
	}
	b.Eval(`$(".canvas").classList.add("wordless")`)
	behind := pixels(b)
	for _, text := range texts {
		words = append(words, text.Words)
		if text.Box.Width == 0 {
			b.T.Errorf("%s hides %q", name, text.Words)
		}
		counts := map[rgb]int{}
		var ground rgb
		for i := range 27 {
			seen := colourAt(behind, text.Box.X+text.Box.Width*float64(1+i%9)/10, text.Box.Y+text.Box.Height*float64(2+i/9)/6)
			if counts[seen]++; counts[seen] > counts[ground] {
				ground = seen
			}
		}
		if ratio := text.Ink.contrast(ground); ratio < 4.5 {
			b.T.Errorf("%s: %q has a contrast of %.1f", name, text.Words, ratio)
		}
	}
	return words
}

func slicesDiffer(b *Tab, name string, screen *image.RGBA) {
	b.T.Helper()
	var labels []area
	decode(b, `$$(".m-slice").map(label => label.getBoundingClientRect())`, &labels)
	var seen []rgb
	for _, label := range labels {
		slice := colourAt(screen, label.X+label.Width/2, label.Y-2)
		for _, other := range seen {
			if slice.distance(other) < 0.2 {
				b.T.Errorf("%s has the slices %.2f and %.2f", name, slice, other)
			}
		}
		seen = append(seen, slice)
	}
	if len(seen) != 6 {
		b.T.Errorf("%s has %d slices", name, len(seen))
	}
}
