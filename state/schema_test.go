package state

import (
	"reflect"
	"strings"
	"testing"
)

const filesDoc = "../docs/files.md"

func TestEveryFieldIsDocumented(t *testing.T) {
	doc := content(filesDoc)
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if name != "" && name != "-" && !strings.Contains(doc, "`"+name+"`") {
					t.Errorf("%s does not mention `%s`, of %s", filesDoc, name, typ.Name())
				}
				if name != "" || field.Anonymous {
					check(field.Type)
				}
			}
		}
	}
	for _, v := range []any{Snapshot{}, Listing{}, Presence{}, Viewer{}, volume{}, &decisionFile{}, Export{}, preferencesFile{}, worktreeRecord{}} {
		check(reflect.TypeOf(v))
	}
}

func TestTheDocumentedExampleIsASession(t *testing.T) {
	_, example, _ := strings.Cut(content(filesDoc), "```json\n")
	example, _, _ = strings.Cut(example, "```")
	if _, err := decodeSession("shop-api-3f9a2c.json", []byte(example)); err != nil {
		t.Error(err)
	}
}
