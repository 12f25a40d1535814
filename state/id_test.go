package state

import "testing"

func TestParseIDs(t *testing.T) {
	for text, want := range map[string]ThreadID{"T7": "T7", " t7 ": "T7", "007": "T7", "": "", "T0": "", "-1": "", "T7.2": "", "99999999999": ""} {
		if got, err := ParseThreadID(text); got != want || (err == nil) != (want != "") {
			t.Errorf("ParseThreadID(%q) = %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]OptionID{"T7.2": "T7.2", "7.2": "T7.2", "T7": "", "T7.0": "", ".2": "", "T7.2.1": ""} {
		if got, err := ParseOptionID(text); got != want || (err == nil) != (want != "") {
			t.Errorf("ParseOptionID(%q) = %q, %v", text, got, err)
		}
	}
}
