package mcp

import (
	"maps"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// members is a JSON object.
type members map[string]any

func (m members) encode() string { return encode(m) }

func encode(v any) string {
	data, _ := text.JSON(v, "") // Results hold only texts, numbers, times, lists and objects.
	return strings.TrimSuffix(string(data), "\n")
}

// size returns the bytes that text takes in this call's result.
func (c *call) size(text string) int {
	if c.json {
		return len(encode(text))
	}
	return len(text)
}

// object writes the reply as a JSON result. Notices lead, as in any other.
func (r reply) object(notices, receipt string) string {
	rest := members{}
	maps.Copy(rest, r.data)
	if r.text != "" {
		rest["message"] = r.text
	}
	if receipt != "" {
		rest["ack"] = receipt
	}
	lead := members{"notices": notices}.encode()
	if len(rest) == 0 {
		return lead
	}
	return strings.TrimSuffix(lead, "}") + "," + strings.TrimPrefix(rest.encode(), "{")
}

// orNull is for a member that is null, and not "", when it has no value.
func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}
