package config

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/yourcall-mcp/yourcall/state/home"
)

const sample = "theme = \"light\"\nlabel = \"Café shop\"\nport = 7300\nsaved_replies = [\"Add a test.\"]\n"

// read returns the settings that a config.toml gives, with the home's path taken out of its problems.
func read(t *testing.T, content string) Settings {
	t.Helper()
	path := home.Dir(t.TempDir()).Config()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	var s Settings
	for _, problem := range readFile(path, s.table()) {
		s.Problems = append(s.Problems, strings.ReplaceAll(problem, path, "config.toml"))
	}
	return s
}

func encoded(t *testing.T, e encoding.Encoding) string {
	t.Helper()
	content, err := e.NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTheFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := read(t, "")
	want.Theme = "light"
	want.Label = "Café shop"
	want.Port = 7300
	want.SavedReplies = []string{"Add a test."}
	for name, content := range map[string]string{
		"plain":                 sample,
		"UTF-8 with a BOM":      encoded(t, unicode.UTF8BOM),
		"UTF-16, little-endian": encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16, big-endian":    encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"CRLF":                  strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(sample, "\n", "\r"),
		"no-break spaces":       strings.ReplaceAll(sample, " = ", "\u00a0=\u00a0"),
	} {
		if got := read(t, content); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, want %+v", name, got, want)
		}
	}
}

func TestALineThatIsNotUTF8CostsOnlyItself(t *testing.T) {
	got := read(t, encoded(t, charmap.Windows1252))
	want := []string{"config.toml:2: the text is not UTF-8; save the file as UTF-8. That line is ignored."}
	if !slices.Equal(got.Problems, want) || got.Label != "" || got.Theme != "light" || got.Port != 7300 {
		t.Errorf("got %+v", got)
	}
}

func TestUTF16WithoutItsMarkIsRefusedAndNotGuessed(t *testing.T) {
	got := read(t, encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)))
	want := []string{"config.toml is not UTF-8 text: it holds a zero byte. The defaults hold until it is saved as UTF-8."}
	if !slices.Equal(got.Problems, want) || got.Theme != "auto" {
		t.Errorf("got %+v", got)
	}
}
