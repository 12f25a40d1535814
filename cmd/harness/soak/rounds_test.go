package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// soakReview takes round after round of a diff in another project of the soak's home, and is killed while it stores them.
type soakReview struct {
	*soak
	in *World
	// reported are the versions for which the command succeeded.
	reported []int
	killed   int
}

const soakFiles = 20

func newSoakReview(s *soak) *soakReview {
	in := *s.w
	in.Project = filepath.Join(s.w.UserDir, "reviewed")
	r := &soakReview{soak: s, in: &in}
	r.write(0)
	in.Commit("Start")
	return r
}

func (r *soakReview) write(version int) {
	if err := os.MkdirAll(r.in.Project, 0o700); err != nil {
		panic(err)
	}
	for i := range soakFiles {
		if err := os.WriteFile(filepath.Join(r.in.Project, fmt.Sprint("file", i)), fmt.Appendf(nil, "%d of file%d\n", version, i), 0o600); err != nil {
			panic(err)
		}
	}
}

func (r *soakReview) run(random *rand.Rand) {
	// lasts follows how long the command takes here. Most kills are aimed at its second half, in which it stores.
	lasts := 100 * time.Millisecond
	for version := 1; r.going() || len(r.reported) == 0; version++ {
		r.write(version)
		cmd := r.command("review")
		cmd.Dir = r.in.Project
		var complaints strings.Builder
		cmd.Stderr = &complaints
		began := time.Now()
		if err := cmd.Start(); err != nil {
			panic(err)
		}
		time.Sleep(lasts / 2)
		switch killed := r.doom(cmd, random, lasts)(); {
		case killed:
			r.killed++
			lasts += lasts / 8
		case cmd.ProcessState.Success():
			r.reported = append(r.reported, version)
			lasts = (lasts/2 + time.Since(began)) / 2
		default:
			r.problem("failed: yourcall review: %s", &complaints)
			return
		}
	}
}

// audit wants each round that the session names to be whole and of one version, and each reported version among them.
func (r *soakReview) audit() {
	store := state.NewStore(r.w.Home)
	session, err := store.Read(r.in.Ref())
	if err != nil || len(session.Threads) != 1 {
		r.problem("damaged: the review's session: %v", err)
		return
	}
	t, stored := session.Threads[0], map[string]bool{}
	for n, round := range t.Review.Rounds {
		src := store.Texts.Source(session.Project, t.AtRevision(round.Rev), state.InReview)
		if src.Missing() || len(src.Diff.Files) != soakFiles {
			r.problem("lost: the list of round %d", n+1)
			continue
		}
		versions := map[string]bool{}
		for _, f := range src.Diff.Files {
			before, after := f.Side(true), f.Side(false)
			if len(before) != 1 || len(after) != 1 || before[0].Text != "0 of "+f.Path() {
				r.problem("lost: %s of round %d", f.Path(), n+1)
				continue
			}
			version := strings.TrimSuffix(after[0].Text, " of "+f.Path())
			versions[version], stored[version] = true, true
		}
		if len(versions) != 1 {
			r.problem("damaged: round %d has the versions %v", n+1, versions)
		}
	}
	for _, version := range r.reported {
		if !stored[fmt.Sprint(version)] {
			r.problem("lost: the round of version %d", version)
		}
	}
	r.w.T.Logf("%d rounds reported, %d stored; %d kills of the command that takes them", len(r.reported), len(t.Review.Rounds), r.killed)
}
