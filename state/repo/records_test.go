package repo

import "testing"

func TestRecordsAreFoundInAnyOrder(t *testing.T) {
	var list []record
	for path, words := range listed("100644 blob 1\tb\x00100755 blob 2\ta/b c\x00120000 blob 3\ta.b\twith a tab\x00") {
		list = append(list, record{path, Entry{words[0], words[2]}})
	}
	records := newRecords(list)
	for path, want := range map[string]Entry{"b": {Ordinary, "1"}, "a/b c": {Executable, "2"}, "a.b\twith a tab": {Symlink, "3"}, "a": {}, "": {}} {
		if got := records.Of(path); got != want {
			t.Errorf("%q is %v, not %v", path, got, want)
		}
	}
}
