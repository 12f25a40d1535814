package mode

import "testing"

func TestAKeyGoesToTheFirstEnabledBindingOrSaysWhyNot(t *testing.T) {
	table := []Binding{
		Bind("accept", "r", "accepted").Unless(true, "Not done."),
		Bind("resolve", "r", "resolved"),
		Bind("jump", "f", "jumped").Unless(true, "No text."),
		Bind("open", "f ctrl+f", "opened").Unless(false, "Unused.").Unless(true, "%s has no location.", "T1").Unless(true, "A later reason."),
		Pages(func(by int) Action { return by }),
		Digits("choose", func(n int) Action { return 10 * n }),
	}
	for key, want := range map[string]Action{
		"r": "resolved", "f": Notice("T1 has no location."), "space": 1, "pgup": -1, "7": 70, "ctrl": nil, "pg": nil,
	} {
		var got Action
		if b, found := Match(table, key); found {
			got = b.Press(key)
		}
		if got != want {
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
