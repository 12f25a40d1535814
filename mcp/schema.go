package mcp

import (
	"encoding/json"
	"slices"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// tool is a schema together with its handler.
type tool struct {
	name, about string
	fields      []field
	readOnly    bool
	// inRound marks a tool that every round needs, which a client that defers tools should load at once.
	inRound bool
	// json makes every result, an error too, one JSON object.
	json bool
	run  func(*call) (reply, error)
}

// field describes an argument once, for the schema and for reading it. Schemas
// are written from these by hand: generated ones have lists of types, which
// some model APIs refuse.
type field struct {
	name, about string
	kind        kind
	list        bool
	required    bool
	enum        []string
	// fields are an object's. A bare string given for the object fills the first.
	fields []field
	// labels lets a text be written as an option is, {"label": "A"}.
	labels bool
}

type kind string

const (
	str     kind = "string"
	boolean kind = "boolean"
	number  kind = "number"
	object  kind = "object"
)

var ackField = field{name: "ack", kind: str}

func (t tool) arguments(more ...field) field {
	return field{name: t.name, kind: object, fields: slices.Concat(t.fields, more)}
}

type schema struct {
	Type        kind               `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

func (f field) schema() *schema {
	s := &schema{Type: f.kind, Enum: f.enum, Properties: map[string]*schema{}}
	for _, inner := range f.fields {
		s.Properties[inner.name] = inner.schema()
		if inner.required {
			s.Required = append(s.Required, inner.name)
		}
	}
	if f.list {
		s = &schema{Type: "array", Items: s}
	}
	s.Description = f.about
	return s
}

// declare returns the tool as clients see it. It has no output schema, since
// several clients then drop the text, and with it the notices.
func (t tool) declare(arguments field) protocol.Tool {
	raw, _ := json.Marshal(arguments.schema()) // Strings and maps cannot fail to encode.
	hints := protocol.ToolAnnotation{DestructiveHint: new(false), OpenWorldHint: new(false)}
	if t.readOnly {
		hints = protocol.ToolAnnotation{ReadOnlyHint: new(true), OpenWorldHint: new(false)}
	}
	declared := protocol.Tool{Name: t.name, Description: t.about, RawInputSchema: raw, Annotations: hints}
	if t.inRound {
		declared.Meta = protocol.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	}
	return declared
}
