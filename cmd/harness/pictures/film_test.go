//go:build pictures

package pictures

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// film is what some tmux panes showed, scene by scene, as pages of HTML.
type film struct {
	tm     *Terminal
	panes  []string
	scenes []scene
}

type scene struct {
	page  string
	lasts time.Duration
}

// shoot adds the panes as they are now, over a caption.
func (f *film) shoot(lasts time.Duration, caption string) {
	time.Sleep(200 * time.Millisecond) // The rest of the frame that was waited for.
	page := `<body style="margin:0"><div id="shot" style="display:inline-block;padding:14px;background:#16161e;color:#d0d0d8;` +
		`font:14px/16px 'DejaVu Sans Mono',monospace"><div style="display:flex;gap:12px">`
	for i, p := range f.panes {
		columns, rows, _ := strings.Cut(f.tm.Tmux("display", "-p", "-t", p, "#{pane_width} #{pane_height}"), " ")
		page += fmt.Sprintf(`<pre style="margin:0;font:inherit;width:%sch;height:%slh;border-left:%dpx solid #444;padding-left:%[3]dch">%s</pre>`,
			columns, rows, i, colouredHTML(f.tm.Tmux("capture-pane", "-e", "-N", "-p", "-t", p)))
	}
	page += "</div>"
	if caption != "" {
		keys := regexp.MustCompile("`(.*?)`").ReplaceAllString(html.EscapeString(caption), `<b style="padding:2px 7px;border-radius:4px;background:#d0d0d8;color:#16161e">$1</b>`)
		page += `<div style="margin-top:12px;padding:10px;text-align:center;font-size:17px;line-height:22px;background:#2a2a38">` + keys + "</div>"
	}
	f.scenes = append(f.scenes, scene{page, lasts})
}

// develop returns a scene as a PNG.
func develop(b *Tab, s scene) []byte {
	b.Do(chromedp.EmulateViewport(2000, 2000))
	b.Visit("data:text/html;charset=utf-8," + url.PathEscape(s.page))
	width, _ := strconv.ParseInt(b.Eval(`$("#shot").offsetWidth`), 10, 64)
	height, _ := strconv.ParseInt(b.Eval(`$("#shot").offsetHeight`), 10, 64)
	b.Do(chromedp.EmulateViewport(width, height))
	return screenshot(b)
}

// animate returns the scenes as a GIF. Each frame holds only the pixels that differ from the one before.
func animate(b *Tab, scenes []scene) []byte {
	var stills []image.Image
	var out gif.GIF
	for _, s := range scenes {
		still, err := png.Decode(bytes.NewReader(develop(b, s)))
		Must(b.T, err)
		stills = append(stills, still)
		out.Delay = append(out.Delay, int(s.lasts/(10*time.Millisecond)))
	}
	colours := commonestColours(stills, 255)
	withClear := append(slices.Clone(colours), color.Transparent)
	for i, still := range stills {
		frame := image.NewPaletted(still.Bounds(), withClear)
		for n := range frame.Pix {
			x, y := n%frame.Stride, n/frame.Stride
			if i > 0 && still.At(x, y) == stills[i-1].At(x, y) {
				frame.Pix[n] = uint8(len(colours))
			} else {
				frame.Pix[n] = uint8(colours.Index(still.At(x, y)))
			}
		}
		out.Image = append(out.Image, frame)
	}
	var data bytes.Buffer
	Must(b.T, gif.EncodeAll(&data, &out))
	return data.Bytes()
}

// commonestColours takes the commonest colour of each group of similar ones, so that a rare hue keeps a place.
func commonestColours(stills []image.Image, most int) color.Palette {
	counts := map[color.Color]int{}
	for _, still := range stills {
		size := still.Bounds().Size()
		for n := range size.X * size.Y {
			counts[still.At(n%size.X, n/size.X)]++
		}
	}
	var colours color.Palette
	taken := map[[3]uint32]bool{}
	for _, c := range slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int { return cmp.Compare(counts[b], counts[a]) }) {
		r, g, b, _ := c.RGBA()
		if group := [3]uint32{r >> 12, g >> 12, b >> 12}; !taken[group] && len(colours) < most {
			taken[group] = true
			colours = append(colours, c)
		}
	}
	return colours
}

// colouredHTML turns what tmux captured, in 256 colours, into spans.
func colouredHTML(screen string) string {
	var out strings.Builder
	style := map[string]string{}
	for _, m := range regexp.MustCompile(`\x1b\[([0-9;]*)m|([^\x1b]+)`).FindAllStringSubmatch(screen, -1) {
		if m[2] != "" {
			fmt.Fprintf(&out, `<span style="%s%s%s%s%s">%s</span>`, style["38"], style["48"], style["1"], style["3"], style["9"], html.EscapeString(m[2]))
			continue
		}
		for codes := strings.Split(m[1], ";"); len(codes) > 0; codes = codes[1:] {
			switch code := codes[0]; code {
			case "", "0":
				clear(style)
			case "38", "48":
				n, _ := strconv.Atoi(codes[2])
				style[code], codes = map[string]string{"38": "color:", "48": "background:"}[code]+colour256(n), codes[2:]
			case "1", "3", "9":
				style[code] = map[string]string{"1": "font-weight:bold;", "3": "font-style:italic;", "9": "text-decoration:line-through;"}[code]
			default:
				delete(style, map[string]string{"39": "38", "49": "48", "22": "1", "23": "3", "29": "9"}[code])
			}
		}
	}
	return out.String()
}

func colour256(n int) string {
	const firstCube, firstGrey = 16, 232
	if n >= firstGrey {
		return fmt.Sprintf("rgb(%d,%[1]d,%[1]d);", 8+10*(n-firstGrey))
	}
	levels := []int{0, 95, 135, 175, 215, 255}
	n = max(n-firstCube, 0)
	return fmt.Sprintf("rgb(%d,%d,%d);", levels[n/36], levels[n/6%6], levels[n%6])
}
