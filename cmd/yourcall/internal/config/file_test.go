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
	"github.com/yourcall-mcp/yourcall/state/keys"
)

const sample = "theme = \"light\"\nlabel = \"Café shop\"\nport = 7300\nsaved_replies = [\"Add a test.\"]\n"

// read returns the settings that a config.toml gives, with the home's path taken out of its problems.
func read(t *testing.T, content string) Settings {
	t.Helper()
	path := home.Dir(t.TempDir()).Config()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	s := Settings{Bindings: keys.Map{}}
	for _, problem := range readFile(path, s.table(), s.Bindings) {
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

func TestBindingsAreSetByNameAndAMistakeCostsOnlyItsLine(t *testing.T) {
	for content, want := range map[string]struct {
		bindings keys.Map
		problem  string
	}{
		`send = ["s", "σ"]`:           {keys.Map{"send": {"s", "σ"}}, ""},
		`Next-File = "Ctrl-N"`:        {keys.Map{"next_file": {"ctrl+n"}}, ""},
		"wake = \"e\u0301\"":          {keys.Map{"wake": {"é"}}, ""},
		`wake = []`:                   {keys.Map{"wake": {}}, ""},
		`send_one = "Y"`:              {keys.Map{"send_one": {"Y"}}, ""},
		`strike = ["x", "p"]`:         {keys.Map{"strike": {"x", "p"}}, ""},
		`jump = ["f", ";"]`:           {keys.Map{"jump": {"f", ";"}}, ""},
		"reply = \"y\"\ncopy = \"e\"": {keys.Map{"reply": {"y"}, "copy": {"e"}}, ""},
		"quit = \"F2\"\nsned = \"s\"": {keys.Map{"quit": {"f2"}}, "config.toml:4: sned is no binding; the nearest is send. That line"},
		`send = "e"`:                  {keys.Map{}, `config.toml:3: send cannot have "e", which is the key of reply on the same screen`},
		`send = "3"`:                  {keys.Map{}, "which is the key of choose"},
		`send = "ctrl+c"`:             {keys.Map{}, "which is the key of interrupt"},
		"send = \"σ\"\nreply = \"σ\"": {keys.Map{"send": {"σ"}}, `config.toml:4: reply cannot have "σ", which is the key of send`},
		"undo = \"w\"\nwake = \"q\"":  {keys.Map{}, `config.toml:3: undo cannot have "w", which is the key of wake`},
		`send = "ss"`:                 {keys.Map{}, `config.toml:3: send cannot have "ss", which is not one key`},
		`send = ""`:                   {keys.Map{}, "which is not one key"},
		`bell = false`:                {keys.Map{}, "config.toml:3: bell is a setting, so it belongs above [keys]"},
		`send = 5`:                    {keys.Map{}, "config.toml:3: send must be a key in quotes"},
		`back = "ß"`:                  {keys.Map{}, "needs a key that types nothing"},
		`choose = ["&", "é"]`:         {keys.Map{}, "needs nine keys"},
	} {
		got := read(t, "theme = \"light\"\n[keys]\n"+content+"\n")
		problems := strings.Join(got.Problems, "\n")
		if !reflect.DeepEqual(got.Bindings, want.bindings) || !strings.Contains(problems, want.problem) || (problems == "") != (want.problem == "") || got.Theme != "light" {
			t.Errorf("%s gives %v and %q, want %v", content, got.Bindings, problems, want)
		}
	}
}
