package render

import (
	"image/color"
	"math"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// contrastRatio is WCAG's.
func contrastRatio(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))
}

func TestWordsAreLegible(t *testing.T) {
	for theme, background := range map[Theme]color.Color{dark: color.Gray{Y: 0x28}, {}: color.White} {
		words := map[string]color.Color{"accent": theme.Color(Accent)}
		for _, hue := range []string{"red", "orange", "yellow", "grey", "green", "teal", "blue", "purple", "pink"} {
			words[hue] = theme.Hue(hue)
		}
		for name, c := range words {
			if _, ok := c.(color.RGBA); !ok || contrastRatio(c, background) < 4.5 || contrastRatio(c, theme.Color(Selection)) < 3.5 {
				t.Errorf("%+v: %s is too weak", theme, name)
			}
		}
	}
}

func TestInksStayApartIn256Colours(t *testing.T) {
	for _, theme := range []Theme{dark, {}} {
		seen := map[ansi.IndexedColor]ink{}
		for i := Accent; int(i) < len(palette); i++ {
			c := ansi.Convert256(theme.Color(i))
			r, g, b, _ := c.RGBA()
			if grey := i == Muted || i == Faint || i == Selection; grey != (r == g && g == b) || seen[c] != 0 {
				t.Errorf("%+v: ink %d becomes colour %d (also ink %d)", theme, i, c, seen[c])
			}
			seen[c] = i
		}
	}
}
