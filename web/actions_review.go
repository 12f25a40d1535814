package web

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// markRead marks a file, or those files of a directory that the tree's filter leaves.
func (c call) markRead(t *state.Thread) (response, error) {
	s, err := c.sightOf(c.shown(t))
	if err != nil {
		return response{}, err
	}
	mark := func(f *diff.File) string { return markOf(s.src, f) }
	tree := present.FileTree(s.files, mark, c.page.ReadMarks(t.ID), nil, present.TreeView{Filter: c.Filter, Of: s.src})
	i := slices.IndexFunc(tree.Entries, func(e present.Entry) bool { return pathInPage(e.Path) == c.At.Path })
	if i < 0 || s.src.Snapshot != c.At.Snapshot {
		return response{}, problemf(http.StatusConflict, "That is no longer part of the review.")
	}
	action := tree.ToggleRead(t.ID, tree.Entries[i])
	action.Off = c.Off // The person goes by what the page showed.
	return c.apply(action)
}

func (c call) keepPlace(t *state.Thread) (response, error) {
	at := c.Place
	at.Round = c.shown(t).LastRound()
	at.Path, _ = url.QueryUnescape(at.Path) // Without its file, the place is the top.
	return c.apply(state.KeepPlace{Thread: t.ID, At: at})
}

func (c call) nextRound(t *state.Thread) (response, error) {
	subject, err := c.server.store.Texts.ReadAgain(c.page.Project, t)
	if err != nil {
		return response{}, err
	}
	return c.apply(state.NextRound{Thread: t.ID, Subject: subject})
}

func (c call) startReview() (response, error) {
	subject, err := c.server.store.ReadNamed(c.page.Ref, state.Browser, c.Text)
	if err != nil {
		return response{}, err
	}
	return c.apply(state.StartReview{Subject: subject})
}

func (c call) openCommit(t *state.Thread) (response, error) {
	subject, err := c.server.store.ReadCommit(c.page.Ref, c.shown(t), c.Key)
	if err != nil {
		return response{}, err
	}
	return c.apply(state.StartReview{Subject: subject})
}
