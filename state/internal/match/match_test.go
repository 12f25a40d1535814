package match

import (
	"os"
	"strings"
	"testing"
)

// testdata/pairs.tsv is model-labelled: a decided question, a later one, and whether one answer serves both.
func TestLabelledPairs(t *testing.T) {
	data, err := os.ReadFile("testdata/pairs.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var different, same, answered, suggested int
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		a, b := Parse(cells[0]), Parse(cells[1])
		if a.Same(b) != b.Same(a) || a.SameWords(b) && a.Outline() != b.Outline() {
			t.Errorf("inconsistent: %s", line)
		}
		if cells[2] == "different" {
			if different++; a.Same(b) {
				t.Errorf("answered automatically: %s", line)
			}
			continue
		}
		switch same++; {
		case a.Same(b):
			answered++
		case a.Near(b) > 0:
			suggested++
			t.Logf("suggested: %s", line)
		default:
			t.Logf("missed: %s", line)
		}
	}
	t.Logf("%d different; of %d same, %d answered and %d suggested", different, same, answered, suggested)
	if 3*answered < same || 100*(answered+suggested) < 85*same {
		t.Errorf("of %d same pairs, only %d are answered and %d suggested", same, answered, suggested)
	}
}

func TestGrammarAloneIsNotNear(t *testing.T) {
	for _, pair := range [][2]string{
		{"Should we use Redis?", "Should we use Kafka?"},
		{"What is it for?", "What is the timeout for uploads?"},
		{"Which database should billing use?", "How long do we keep audit logs?"},
		{"", ""},
	} {
		if near := Parse(pair[0]).Near(Parse(pair[1])); near != 0 {
			t.Errorf("%q: %v", pair, near)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Shouldn't we be `using` (C++) — 这?", "should we be ing 's n't")
	f.Fuzz(func(t *testing.T, x, y string) {
		a, b := Parse(x), Parse(y)
		if a.Same(b) != b.Same(a) || a.Whole() && !a.Same(a) || a.Near(b) > 1 {
			t.Errorf("%q and %q", x, y)
		}
	})
}
