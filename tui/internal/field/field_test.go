package field

import (
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestTheCursorIsInTheRowsThatShow(t *testing.T) {
	var f Field
	f.Insert("one two three\r\n日本\tx")
	rows, x, y := f.View(10, 2)
	if want := []string{"three", "日本    x"}; !slices.Equal(rows, want) || x != 9 || y != 1 {
		t.Fatalf("got %q with the cursor at %d,%d, want %q at 9,1", rows, x, y, want)
	}
}

func TestAFieldOfOneLineJoinsWhatIsPasted(t *testing.T) {
	f := Field{OneLine: true}
	f.Insert("a\tb\nc\n")
	if f.Text != "a b c" {
		t.Fatalf("got %q", f.Text)
	}
}

func TestTooMuchTextChangesNothing(t *testing.T) {
	var f Field
	f.Insert("kept")
	if f.Insert(strings.Repeat("x", state.MaxText)) || f.Text != "kept" {
		t.Fatalf("the text has %d bytes", len(f.Text))
	}
}

func TestANewTextKeepsTheCursorOnlyIfWhatIsBeforeItStays(t *testing.T) {
	for text, want := range map[string]int{"abXYZ": 2, "Xbcd": 4, "a": 1} {
		f := Field{Text: "abc", At: 2}
		f.Set(text)
		if f.At != want {
			t.Errorf("in %q the cursor is at %d, want %d", text, f.At, want)
		}
	}
}
