package mode

import (
	"reflect"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/keys"
)

func TestAKeyGoesToTheFirstEnabledBindingOrSaysWhyNot(t *testing.T) {
	table := []Binding{
		Bind("replace", "replaced").Unless(true, "No lines."),
		Bind("resolve", "resolved"),
		Bind("jump", "jumped").Unless(true, "No text."),
		Bind("open_location", "opened").Unless(false, "Unused.").Unless(true, "%s has no location.", "T1").Unless(true, "A later reason."),
		Pages(func(by int) Action { return by }),
		Digits(9, func(n int) Action { return 10 * n }),
		Bind("send", "sent"),
	}
	own := keys.Map{"send": {"σ", "ctrl+s"}}
	for key, want := range map[string]Action{
		"r": "resolved", "f": Say("%s has no location.", "T1"), "space": 1, "pgdown": 1, "pgup": -1, "7": 70, "ctrl": nil, "pg": nil,
		"σ": "sent", "ctrl+s": "sent", "s": nil,
	} {
		var got Action
		if b, found := Find(table, own, key); found {
			got = b.Press()
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, want %v", key, got, want)
		}
	}
}

func TestClosingAModeClosesThoseAboveIt(t *testing.T) {
	a, b, c := new(Narrow), new(Narrow), new(Narrow)
	s := Stack{a, b, c}
	if got := s.Without(b); len(got) != 1 || got.Top() != a || len(got.Without(c)) != 1 || Open[*Narrow](s) != c {
		t.Fatalf("what is left is %v", got)
	}
}
