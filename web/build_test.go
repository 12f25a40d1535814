package web

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestWhichMirrorGivesWay(t *testing.T) {
	t.Parallel()
	monday := time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	tuesday := monday.AddDate(0, 0, 1)
	for _, c := range []struct {
		name              string
		running, starting build
		// The last three say whether it gives way: to one on demand, and, when it was itself
		// started by hand or on demand, to one by hand.
		toOnDemand, byHandToByHand, onDemandToByHand bool
	}{
		{"the first release", build{}, build{Generation: 1}, true, true, true},
		{"an earlier commit", build{1, monday}, build{1, tuesday}, true, true, true},
		{"a late fix to an earlier generation", build{1, tuesday}, build{2, monday}, true, true, true},
		{"the same build", build{1, monday}, build{1, monday}, false, false, true},
		{"an undated build", build{Generation: 1}, build{1, monday}, false, false, true},
		{"a dated build, met by an undated one", build{1, monday}, build{Generation: 1}, false, false, true},
		{"a later commit", build{1, tuesday}, build{1, monday}, false, false, false},
		{"a later generation", build{Generation: 2}, build{1, tuesday}, false, false, false},
	} {
		byHand := record{Build: c.running}
		onDemand := record{Build: c.running, OnDemand: true}
		equal(t, c.name+", by hand, to one on demand", byHand.givesWayTo(c.starting, true), c.toOnDemand)
		equal(t, c.name+", on demand, to one on demand", onDemand.givesWayTo(c.starting, true), c.toOnDemand)
		equal(t, c.name+", by hand, to one by hand", byHand.givesWayTo(c.starting, false), c.byHandToByHand)
		equal(t, c.name+", on demand, to one by hand", onDemand.givesWayTo(c.starting, false), c.onDemandToByHand)
	}
}

func TestAMirrorThatRecordedIdlesIsReplaced(t *testing.T) {
	f := newHome(t) // Not parallel: another test could take the port between two mirrors.
	f.serve(Options{Idle: time.Hour})
	old := readRecord(f.store)
	const stored = `{"format":1,"host":%q,"port":%d,"pid":%d,"configured":0,"idles":true,"build":{"generation":2},"secret":%q}`
	must(t, os.WriteFile(f.store.Paths().Mirror(), fmt.Appendf(nil, stored, old.Host, old.Port, old.PID, old.Secret), 0o600))
	equal(t, "outdated", Outdated(f.store), true)

	f.serve(Options{Idle: time.Hour})
	equal(t, "the address", f.at, old.Address)
	equal(t, "the old one answers", old.answers(), false)
	data, err := os.ReadFile(f.store.Paths().Mirror())
	must(t, err)
	contains(t, string(data), `"on_demand":true`)
}
