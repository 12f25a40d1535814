package keys

import (
	"os"
	"strings"
	"testing"
)

func TestASentenceNamesTheKeysInForce(t *testing.T) {
	own := Map{"send": {"%", "s"}, "reply": {"ctrl+pgdown"}, "wake": {}}
	const want = "% Ctrl-PgDn [wake] Shift-Tab {send} 5%"
	if got := own.Sprintf("{send} {reply} {wake} {previous} %s 5%%", "{send}"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryBindingIsInTheManualAndItsDefaultsCanBeWrittenOut(t *testing.T) {
	manual, err := os.ReadFile("../../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range Names() {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("the manual does not have %s", name)
		}
		own, usual := Map{}, Map{}.Of(name)
		if err := own.Set(name, usual); err != nil || own.Clash(name) != nil || strings.Join(own[name], " ") != strings.Join(usual, " ") {
			t.Errorf("%s = %q gives %q, %v and %v", name, usual, own[name], err, own.Clash(name))
		}
	}
}
