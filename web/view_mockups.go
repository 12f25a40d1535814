package web

import (
	"net/url"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// mockupView is one of the open thread's mock-ups.
type mockupView struct {
	// In is its name in the thread. Number and Status are those of its option, if it has one.
	In, Label string
	Number    int
	Status    state.OptionStatus
	// Frame is the address of the version of that name, and Earlier that of the one before a revision.
	Frame, Version, Earlier, EarlierVersion string
}

// mockupViews are all that a thread has, its body's first.
type mockupViews []mockupView

// Revised returns the labels, in quotes, of those that have an earlier version.
func (all mockupViews) Revised() []string {
	revised := lists.Where(all, func(m mockupView) bool { return m.Earlier != "" })
	return lists.Map(revised, func(m mockupView) string { return "“" + m.Label + "”" })
}

// InBody reports whether the thread's own body is one.
func (all mockupViews) InBody() bool { return len(all) > 0 && all[0].In == state.InBody }

// InOptions reports whether any option has one.
func (all mockupViews) InOptions() bool { return len(all) > 0 && all[len(all)-1].Number > 0 }

func (x *texts) frameAddress(option state.OptionID, src *state.Source) string {
	query := url.Values{"option": {string(option)}, "version": {src.Snapshot}}
	return "/s/" + x.snap.ID + "/" + string(x.thread.ID) + "/frame?" + query.Encode()
}

// mockups lists the thread's, given the earlier versions of those that were revised.
func (x *texts) mockups(earlier map[string]*state.Source) (all mockupViews) {
	add := func(m mockupView, option state.OptionID) {
		src := x.source(m.In)
		m.Frame, m.Version = x.frameAddress(option, src), src.Snapshot
		if before := earlier[m.In]; before != nil {
			m.Earlier, m.EarlierVersion = x.frameAddress(option, before), before.Snapshot
		}
		all = append(all, m)
	}
	if t := x.thread; t.Format == state.HTML && t.Body != "" {
		add(mockupView{In: state.InBody, Label: t.Title}, "")
	}
	for i, o := range x.thread.Options {
		if o.Format == state.HTML && o.Body != "" {
			add(mockupView{In: state.InOption(i + 1), Label: o.Label, Number: i + 1, Status: o.Status}, o.ID)
		}
	}
	return all
}

// mockupHTML is the small picture of a mock-up, which opens it at full size.
func (x *texts) mockupHTML(option state.OptionID, src *state.Source) string {
	return part("mockup", map[string]any{"Frame": x.frameAddress(option, src), "Source": src, "Parts": x.store.Parts(x.thread, src)})
}
