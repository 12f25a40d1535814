package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/glamour/v2/styles"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// ProseStyle is a glamour style that the person chose. The zero value is the pane's own palette.
type ProseStyle struct{ dark, light *glamour.StyleConfig }

// LoadProseStyle returns the built-in style of that name, or else the one in that
// JSON file. With an error, or with no name, it returns the pane's own.
func LoadProseStyle(name string) (ProseStyle, error) {
	switch builtIn := styles.DefaultStyles[name]; {
	case name == "":
		return ProseStyle{}, nil
	case name == "auto":
		return ProseStyle{&styles.DarkStyleConfig, &styles.LightStyleConfig}, nil
	case builtIn != nil:
		return ProseStyle{builtIn, builtIn}, nil
	}
	own, err := readStyle(name)
	if err != nil {
		return ProseStyle{}, fmt.Errorf("The Markdown style %q %w. Correct GLAMOUR_STYLE or the setting markdown_style.", name, err)
	}
	return ProseStyle{own, own}, nil
}

// readStyle's error completes a sentence that starts with the file's name.
func readStyle(path string) (*glamour.StyleConfig, error) {
	const largest = 1 << 20
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		names := strings.Join(slices.Sorted(maps.Keys(styles.DefaultStyles)), ", ")
		return nil, fmt.Errorf("is neither a file nor one of auto, %s", names)
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return nil, errors.New("is not a regular file of at most 1 MiB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	source, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	var s glamour.StyleConfig
	if err := json.Unmarshal([]byte(source), &s); err != nil {
		return nil, fmt.Errorf("is not glamour's JSON: %w", err)
	}
	// A look may have a template, which glamour reads only when it draws.
	ctx := glamour.NewRenderContext(glamour.Options{})
	for _, look := range []glamour.StylePrimitive{s.Text, s.Emph, s.Strong, s.Code.StylePrimitive, s.Link, s.LinkText, s.Image} {
		if err := (&glamour.BaseElement{Style: look}).Render(io.Discard, ctx); err != nil {
			return nil, fmt.Errorf("has a bad format: %w", err)
		}
	}
	return &s, nil
}

// config returns the style for a theme. Without colour it is always the pane's own, which has marks in colour's place.
func (s ProseStyle) config(t Theme) *glamour.StyleConfig {
	switch {
	case s.dark == nil || t.NoColor:
		return paletteStyle(t)
	case t.Dark:
		return s.dark
	}
	return s.light
}

// paletteStyle is the pane's palette as a glamour style.
func paletteStyle(t Theme) *glamour.StyleConfig {
	colour := func(i ink) *string {
		if t.NoColor {
			return nil
		}
		return new(fmt.Sprintf("#%06x", t.rgb(i)))
	}
	on := new(true)
	s := &glamour.StyleConfig{
		Emph:          glamour.StylePrimitive{Italic: on},
		Strong:        glamour.StylePrimitive{Bold: on},
		Strikethrough: glamour.StylePrimitive{CrossedOut: on},
		LinkText:      glamour.StylePrimitive{Color: colour(Blue), Underline: on},
		Link:          glamour.StylePrimitive{Color: colour(Muted)},
		Image:         glamour.StylePrimitive{Color: colour(Muted)},
	}
	s.Code.Color = colour(Orange)
	if t.NoColor {
		s.Code.Prefix = "`"
		s.Code.Suffix = "`"
	}
	for i, heading := range headings(s) {
		look := headingStyle(i + 1)
		heading.Prefix = hashes(i + 1)
		heading.Bold = new(look.bold)
		if look.fg != 0 {
			heading.Color = colour(look.fg)
		}
	}
	return s
}

func headings(s *glamour.StyleConfig) [6]*glamour.StyleBlock {
	return [...]*glamour.StyleBlock{&s.H1, &s.H2, &s.H3, &s.H4, &s.H5, &s.H6}
}
