package state

import (
	"errors"
	"strings"
	"testing"
)

func TestAProjectOverridesGlobalPreferencesFieldByField(t *testing.T) {
	f := newFixture(t)
	set := func(scope Scope, values map[string]string) {
		f.must(f.store.SetPreferences(scope, f.ref.Project, values))
	}
	holds := func(project, want string) {
		t.Helper()
		list, err := f.process().store.Preferences(project)
		f.must(err)
		f.equal("in "+project, list, want)
	}
	holds(f.ref.Project, "[{uiux_level  } {uiux_style  } {questioning_style  }]")
	set(GlobalScope, map[string]string{"uiux_level": "amateur", "uiux_style": "plain"})
	set(GlobalScope, map[string]string{"uiux_level": " expert "})
	set(ProjectScope, map[string]string{"uiux_style": "playful"})
	holds(f.ref.Project, "[{uiux_level expert global} {uiux_style playful project} {questioning_style  }]")
	holds("/elsewhere/shop-api", "[{uiux_level expert global} {uiux_style plain global} {questioning_style  }]")

	for _, refused := range []map[string]string{{"uiux_level": "x", "mood": "y"}, {"uiux_level": "x", "uiux_style": strings.Repeat("x", maxPreference+1)}} {
		f.equal("refused", f.store.SetPreferences(GlobalScope, "", refused) != nil, "true")
	}
	set(ProjectScope, map[string]string{"uiux_style": ""})
	holds(f.ref.Project, "[{uiux_level expert global} {uiux_style plain global} {questioning_style  }]")
}

func TestDamagedPreferencesAreNamedAndLeftAlone(t *testing.T) {
	f := newFixture(t)
	path := f.store.home.GlobalPreferences()
	f.must(f.store.SetPreferences(ProjectScope, f.ref.Project, map[string]string{"uiux_level": "expert"}))
	f.overwrite(path, `{"format":1,"uiux_le`)
	list, err := f.store.Preferences(f.ref.Project)
	f.equal("read", []any{list[0].Value, errors.As(err, new(*FileError))}, "[expert true]")
	err = f.store.SetPreferences(GlobalScope, "", map[string]string{"uiux_level": "amateur"})
	f.equal("written", []any{errors.As(err, new(*FileError)), content(path)}, `[true {"format":1,"uiux_le]`)
}
