package dircache

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
)

const (
	suffix = ".json"
	// The index is saved once that spares the next process worthSaving bytes of
	// parsing, where opening a file counts as openCost. So a small home has none.
	worthSaving = 128 << 10
	openCost    = 4 << 10
	saveEvery   = 10 * time.Second
	// trustEvents is how long the lack of file events is believed. On some file systems none ever come.
	trustEvents = 30 * time.Second
)

// Index holds a summary of each JSON file in a directory. It is safe for concurrent use.
type Index[T any] struct {
	// Dir is the directory, and Saved the file that hands the summaries to other processes, if any does.
	Dir, Saved string
	// Valid tells the names that count, without their suffix, from stray files.
	Valid func(id string) bool
	// Summarise reads one file. With an error the summary stands, but is made again each time.
	Summarise func(path string) (T, error)
	// Events counts the directory's file events, if it is watched.
	Events func(dir string) (count int, watched bool)

	names Names

	mu      sync.Mutex
	entries map[string]*entry[T]
	savedAt time.Time
	// all is what All last returned, which holds for as long as the directory is in the state seen.
	all    map[string]*T
	seen   dirState
	seenAt time.Time
}

type dirState struct{ version, events int }

type entry[T any] struct {
	// Stamp is zero if the summary must be made again.
	Stamp   stamp `json:"stamp"`
	Summary T     `json:"summary"`
	unsaved bool
}

// Names returns the ids of the files that start with prefix, in order.
func (x *Index[T]) Names(prefix string) []string {
	names, _ := x.names.Read(x.Dir)
	return x.ids(names, prefix)
}

func (x *Index[T]) ids(names []string, prefix string) []string {
	var ids []string
	from, _ := slices.BinarySearch(names, prefix)
	for _, name := range names[from:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		if id, ok := strings.CutSuffix(name, suffix); ok && x.Valid(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// All returns every file's summary by its id. The caller must change none of it.
func (x *Index[T]) All() map[string]*T {
	x.mu.Lock()
	defer x.mu.Unlock()
	// A file that is replaced changes the directory. One that is written in place only makes an event.
	events, watched := x.Events(x.Dir)
	names, version := x.names.Read(x.Dir)
	now := dirState{version, events}
	if watched && now == x.seen && time.Since(x.seenAt) < trustEvents {
		return x.all
	}
	x.seen, x.seenAt = now, time.Now()
	if !watched {
		x.seenAt = time.Time{} // A watch that starts later has missed what came before it.
	}
	x.all = x.look(x.ids(names, ""))
	maps.DeleteFunc(x.entries, func(id string, _ *entry[T]) bool { return x.all[id] == nil })
	x.save()
	return x.all
}

// Some is [Index.All] for those ids.
func (x *Index[T]) Some(ids []string) map[string]*T {
	if len(ids) == 0 {
		return nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	defer x.save()
	return x.look(ids)
}

func (x *Index[T]) look(ids []string) map[string]*T {
	if x.entries == nil {
		x.entries = map[string]*entry[T]{}
		maps.Copy(x.entries, Load[map[string]*entry[T]](x.Saved))
	}
	found := make(map[string]*T, len(ids))
	for _, id := range ids {
		path := x.Dir + string(filepath.Separator) + id + suffix
		// The stamp is taken first, so a write during the read makes the entry stale and never wrong.
		now, statErr := stampOf(path)
		e := x.entries[id]
		if statErr != nil || e == nil || e.Stamp != now {
			settled := statErr == nil && now.settled()
			summary, err := x.Summarise(path)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			e = &entry[T]{Summary: summary}
			if settled && err == nil {
				e.Stamp, e.unsaved = now, true
			}
			x.entries[id] = e
		}
		found[id] = &e.Summary
	}
	return found
}

func (x *Index[T]) save() {
	var spared int64
	for _, e := range x.entries {
		if e != nil && e.unsaved {
			spared += e.Stamp.size() + openCost
		}
	}
	if x.Saved == "" || spared < worthSaving || time.Since(x.savedAt) < saveEvery {
		return
	}
	sound := map[string]*entry[T]{}
	for id, e := range x.entries {
		if e != nil && e.Stamp != (stamp{}) {
			sound[id], e.unsaved = e, false
		}
	}
	Save(x.Saved, sound)
	x.savedAt = time.Now()
}

// A saved cache is a line with the checksum of the JSON that follows it.
const sumLength = len("01234567\n")

func sumLine(data []byte) string { return fmt.Sprintf("%08x\n", crc32.ChecksumIEEE(data)) }

// Load returns what [Save] left at path, or the zero value if that is missing or was changed in any way.
func Load[T any](path string) T {
	var v, none T
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sumLength || string(data[:sumLength]) != sumLine(data[sumLength:]) || json.Unmarshal(data[sumLength:], &v) != nil {
		return none
	}
	return v
}

// Save leaves v for other processes. If it cannot, they only have more to read.
func Save(path string, v any) {
	if data, err := json.Marshal(v); err == nil {
		_ = atomicfile.WriteUnsynced(path, append([]byte(sumLine(data)), data...))
	}
}
