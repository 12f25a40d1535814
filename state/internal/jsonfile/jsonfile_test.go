package jsonfile

import (
	"errors"
	"strings"
	"testing"
)

type mood string

type leaf struct {
	Mood  mood   `json:"mood,omitempty"`
	Later string `json:"later,omitempty"`
	Unknown
}

type tree struct {
	Format int              `json:"format"`
	Name   string           `json:"name,omitempty"`
	One    leaf             `json:"one,omitzero"`
	List   []leaf           `json:"list,omitempty"`
	ByName map[string]*leaf `json:"by_name,omitempty"`
	Unknown
}

func kind(present int, migrations map[int]Migration) Kind {
	enums := Enums{}
	Enumerate[mood](enums, "calm", "keen")
	return Kind{Present: present, Migrations: migrations, Enums: enums}
}

// rewritten reads a file and writes it again.
func rewritten(k Kind, file string) (string, error) {
	v := new(tree)
	err := k.Decode([]byte(file), v)
	if err != nil {
		return "", err
	}
	data, err := Encode(v)
	return strings.TrimSpace(string(data)), err
}

func TestAFileIsWrittenWholeInThePresentFormat(t *testing.T) {
	for _, body := range []string{
		`"name":"a","one":{"mood":"calm"}`,
		`"list":[{},{"later":"x"}]`,
		`"by_name":{"a":{"mood":"keen"}}`,
		`"one":{"z":1e400,"a":"<\u0000>"}`,
		`"list":[{"mood":"calm"},{"new":{"deep":[null]}}]`,
		`"name":"a","by_name":{"a":{"x":[]},"b":null},"new":""`,
	} {
		want := `{"format":2,` + body + `}`
		if got, err := rewritten(kind(2, nil), `{"format":1,`+body+`}`); got != want || err != nil {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}

func TestNewerIsToldFromDamaged(t *testing.T) {
	for file, isNewer := range map[string]bool{
		`{"name":[],"format":3}`:                        true,
		`{"format":2,"list":[{"new":1,"mood":"glum"}]}`: true,
		`{"format":2,"new":1,"name":[]}`:                false,
		`{"format":2,"new":1}x`:                         false,
		`{"format":2,"new":`:                            false,
		`{"name":"a"}`:                                  false,
	} {
		if _, err := rewritten(kind(2, nil), file); err == nil || errors.Is(err, ErrNewer) != isNewer {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestMigrationsRunInOrderFromTheFilesFormat(t *testing.T) {
	join := func(file map[string]any) error {
		parts, ok := file["name"].([]any)
		if !ok {
			return errors.New("its name is no list")
		}
		file["name"] = parts[0].(string) + parts[1].(string)
		return nil
	}
	shout := func(file map[string]any) error { file["name"] = strings.ToUpper(file["name"].(string)); return nil }
	k := kind(5, map[int]Migration{2: join, 3: shout})
	for file, want := range map[string]string{
		`{"format":1,"name":["a","b"],"n":9007199254740993}`: `{"format":5,"name":"AB","n":9007199254740993}`,
		`{"format":3,"name":"ab"}`:                           `{"format":5,"name":"AB"}`,
		`{"format":5,"name":"ab"}`:                           `{"format":5,"name":"ab"}`,
	} {
		if got, err := rewritten(k, file); got != want || err != nil {
			t.Errorf("%s: got %s, %v", file, got, err)
		}
	}
	if _, err := rewritten(k, `{"format":2,"name":"ab"}`); err == nil || !strings.Contains(err.Error(), "from format 2 to 3: its name is no list") {
		t.Errorf("got %v", err)
	}
}
