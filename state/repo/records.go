package repo

import (
	"iter"
	"slices"
	"strings"
)

// Records are the files of an index or of a commit. Few of them are ever asked for, and a hook reads them at
// each turn, so they stay in git's order and are searched. Filling a map took longer than git takes to list them.
type Records struct{ sorted []record }

type record struct {
	path string
	Entry
}

func byPath(a, b record) int { return strings.Compare(a.path, b.path) }

func newRecords(list []record) Records {
	// A tree that git did not write itself may be in another order.
	if !slices.IsSortedFunc(list, byPath) {
		slices.SortStableFunc(list, byPath)
	}
	return Records{list}
}

// Of returns a path's entry, which is the zero one if there is no such file.
func (r Records) Of(path string) Entry {
	if i, found := slices.BinarySearchFunc(r.sorted, record{path: path}, byPath); found {
		return r.sorted[i].Entry
	}
	return Entry{}
}

// All yields each path with its entry.
func (r Records) All() iter.Seq2[string, Entry] {
	return func(yield func(string, Entry) bool) {
		for _, each := range r.sorted {
			if !yield(each.path, each.Entry) {
				return
			}
		}
	}
}

// listed yields the lines that `ls-files -z` or `ls-tree -z` printed: each path, with the words before its tab.
func listed(list string) iter.Seq2[string, [4]string] {
	return func(yield func(string, [4]string) bool) {
		for line := range strings.SplitSeq(list, "\x00") {
			facts, path, found := strings.Cut(line, "\t")
			var words [4]string
			for i := range words {
				words[i], facts, _ = strings.Cut(facts, " ")
			}
			if found && !yield(path, words) {
				return
			}
		}
	}
}
