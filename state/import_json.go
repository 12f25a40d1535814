package state

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/imagefile"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// export reads an export, a session's own file, or what `yourcall show --json`
// prints. A thread or a note keeps the members that this version does not know.
func (f importFile) export() (*Import, error) {
	var file struct {
		Session
		Threads   []json.RawMessage `json:"threads"`
		Notes     []json.RawMessage `json:"notes"`
		Assets    map[string]string `json:"assets"`
		Snapshots map[string]string `json:"snapshots"`
		Contents  map[string][]byte `json:"contents"`
	}
	err := json.Unmarshal(f.text, &file)
	switch {
	case file.Format > presentFormat:
		return nil, f.refuse(f.offset("format", -1), "", invalid("A newer yourcall wrote this (format %d). Upgrade yourcall.", file.Format))
	case err != nil:
		return nil, f.refuse(0, "", err)
	case file.Format < 1:
		return nil, f.refuse(0, "", invalid(`It lacks "format": %d.`, presentFormat))
	case file.Archived > 0:
		return nil, f.refuse(f.offset("archived", -1), "",
			invalid("This leaves out %s. Use `yourcall export --format json`, or import the session by its id.", text.Count(file.Archived, "archived thread")))
	}
	from := &file.Session
	var in input
	if from.Summary = in.text("The summary", from.Summary); in.err != nil {
		return nil, f.refuse(f.offset("summary", -1), "", in.err)
	}
	seen := map[string]bool{}
	err = eachItem(f, "thread", file.Threads, func(t *Thread) error {
		if err := t.admit(); err != nil {
			return err
		}
		origin := from.origin(t)
		if seen[string(t.ID)] || seen[origin] {
			return invalid("%s has the id or the origin of an earlier thread.", t.ID)
		}
		seen[string(t.ID)], seen[origin], from.Threads = true, true, append(from.Threads, t)
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(from.Threads, byID)
	if err := eachItem(f, "note", file.Notes, from.admitNote); err != nil {
		return nil, err
	}
	for name, content := range file.Snapshots {
		if snapshotOf(content) != name {
			return nil, f.refuse(f.offset("snapshots", -1), "the snapshot "+clip(name), invalid("Its text has been changed."))
		}
	}
	imported := &Import{from: portable(from), snapshots: map[string]string{}, contents: map[string]string{}}
	maps.Copy(imported.snapshots, file.Snapshots)
	for name, data := range file.Contents {
		switch content := string(data); {
		case snapshotOf(content) == name:
			imported.snapshots[name] = content
		case tree.Holds(name, content):
			imported.contents[name] = content
		default:
			return nil, f.refuse(f.offset("contents", -1), "the content "+clip(name), invalid("Its data has been changed."))
		}
	}
	imported.assets, err = f.assets(file.Assets)
	return imported, err
}

func (f importFile) assets(encoded map[string]string) (map[string][]byte, error) {
	assets := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(encoded)) {
		data, undecodable := base64.StdEncoding.DecodeString(encoded[name])
		image, err := imageOf(data)
		if strings.HasSuffix(name, imagefile.SVG) {
			var p Picture
			p, err = pictureOf("It", data)
			image.Asset = p.Asset
		}
		if undecodable != nil || err == nil && image.Asset != name {
			err = invalid("Its data is damaged.")
		}
		if err != nil {
			at := f.offset("assets", -1)
			return nil, f.refuse(at+max(0, strings.Index(string(f.text[at:]), `"`+name)), "the image "+clip(name), err)
		}
		assets[name] = data
	}
	return assets, nil
}

// admit holds a thread from a file to the limits and the words that one made
// here keeps to: views and notices rely on them.
func (t *Thread) admit() error {
	var in input
	if t.ID != threadID(t.ID.Number()) || t.ID.Number() == 0 {
		return invalid("%q is not a thread's id. An id looks like T7.", clip(string(t.ID)))
	}
	if t.Title = in.line("The title", t.Title); t.Title == "" {
		in.fail(invalid("A thread needs a title."))
	}
	t.Key, t.Location, t.Commit = in.line("The key", t.Key), in.line("The location", t.Location), in.line("The commit", t.Commit)
	t.Body, t.Format, t.Origin = in.text("The body", t.Body), in.format(t.Format, ""), in.line("The origin", t.Origin)
	t.Tags, t.QuickReplies = in.lines("tags", t.Tags), in.lines("quick replies", t.QuickReplies)
	for i, name := range t.AskedBy {
		t.AskedBy[i] = in.line("A teammate's name", name)
	}
	t.Status = cmp.Or(oneOf(&in, "status", t.Status, Open, Deferred, Resolved), Open)
	t.Turn = cmp.Or(in.side(t.Turn), PersonSide)
	t.Progress = oneOf(&in, "progress", t.Progress, Working, Done)
	in.citation(&t.Team.Automatic)
	in.citation(&t.Team.Followed)
	t.Rev = min(max(t.Rev, 1), math.MaxInt32)
	t.StartedBy, t.Turns = in.side(t.StartedBy), Turns{}
	t.Review.File, t.Review.Diff = in.text("The file", t.Review.File), in.line("The diff", t.Review.Diff)
	for _, p := range t.PostedLines {
		in.place(p)
	}
	t.Baseline = Baseline{}
	in.place(Place{Snapshot: t.Fix.Snapshot})
	for _, r := range t.Review.Rounds {
		for _, s := range r.Steps {
			in.text("A step's text", s.Text)
			in.place(s.Place)
		}
	}
	if t.AnsweredBody != nil {
		in.text("The answered body", *t.AnsweredBody)
	}
	if len(t.Options) > maxList {
		return tooLarge("A thread has at most %d options.", maxList)
	}
	for i := range t.Options {
		in.option(&t.Options[i])
	}
	for i := range t.Messages {
		in.message(&t.Messages[i])
	}
	for i := range t.Asides {
		in.message(&t.Asides[i])
	}
	for _, p := range t.pictures() {
		if p.Asset != "" {
			in.images([]Image{{Asset: p.Asset}})
		}
	}
	for _, c := range t.lineComments() {
		t.LastComment = max(t.LastComment, c.ID.number())
	}
	return cmp.Or(in.err, t.check())
}

func (in *input) side(s Side) Side { return oneOf(in, "side", s, PersonSide, AgentSide) }
func (in *input) view(v View) View { return oneOf(in, "view", v, Terminal, Browser, CLI, Chat) }

func (in *input) citation(c *Citation) {
	if *c != (Citation{}) && (c.Decision.number() == 0 || c.Decision != decisionID(c.Decision.number())) {
		in.fail(invalid("%q is not a decision's id. An id looks like D3.", clip(string(c.Decision))))
	}
	c.Topic, c.Matched, c.Answer = in.line("A decision's topic", c.Topic), in.text("A decision's wording", c.Matched), in.text("A decision's answer", c.Answer)
}

func (in *input) option(o *Option) {
	if o.Label = in.line("An option's label", o.Label); o.Label == "" {
		in.fail(invalid("An option needs a label."))
	}
	o.Description, o.Body = in.text("An option's description", o.Description), in.text("An option's body", o.Body)
	o.Pros, o.Cons = in.lines("pros", o.Pros), in.lines("cons", o.Cons)
	o.Format, o.Node, o.Reason = in.format(o.Format, ""), in.line("An option's node", o.Node), in.text("The reason", o.Reason)
	o.Status = cmp.Or(oneOf(in, "status for an option", o.Status, optionStatuses...), Live)
	o.AddedBy, o.By = in.side(o.AddedBy), in.side(o.By)
}

func (in *input) message(m *Message) {
	if m.By = in.side(m.By); m.By == "" {
		in.fail(invalid(`A message needs "by": person or agent.`))
	}
	m.Via, m.Status = in.view(m.Via), oneOf(in, "status", m.Status, Open, Deferred, Resolved)
	m.From, m.Title = in.line("A teammate's name", m.From), in.line("The title", m.Title)
	if m.By == AgentSide { // The person's text may be longer: two views' drafts of it are joined.
		m.Text = in.text("A message", m.Text)
	}
	for i, value := range m.Choices {
		m.Choices[i] = in.line("A choice", value)
	}
	for i, c := range m.Comments {
		m.Comments[i].Anchor, m.Comments[i].Rev = in.line("A comment's anchor", c.Anchor), 0
		m.Comments[i].About = in.line("What a comment is about", c.About)
		m.Comments[i].Kind = oneOf(in, "kind of comment", c.Kind, commentKinds...)
		if c.ID != "" && c.ID != commentID(c.ID.number()) {
			in.fail(invalid("%q is not a comment's id. An id looks like C3.", clip(string(c.ID))))
		}
		in.place(c.Place)
	}
	in.images(m.Images)
}

func (in *input) place(p Place) {
	if min(p.From, p.Element, p.Width, p.Figure, p.X, p.Y) < 0 || p.To < p.From || p.Start < 0 || p.End < p.Start || p.Against != "" && !isSnapshot(p.Against) ||
		p.In != "" && !safeID(p.In) || p.Snapshot != "" && !isSnapshot(p.Snapshot) {
		in.fail(invalid("A place has wrong lines, or a wrong name for its text or its snapshot."))
	}
}

// images refuses a name that AddImage would not give, since an asset's name becomes a path.
func (in *input) images(images []Image) {
	for _, image := range images {
		if image.URL != "" {
			in.fail(checkImageURL(image))
		} else if !isAsset(image.Asset) {
			in.fail(invalid("%q is not a stored image's name.", clip(image.Asset)))
		}
	}
}

func (s *Session) admitNote(n *Note) error {
	var in input
	n.Via = in.view(n.Via)
	if in.images(n.Images); blank(n.Text) && len(n.Images) == 0 {
		in.fail(invalid("The note has neither text nor an image."))
	}
	s.Notes = append(s.Notes, *n)
	return in.err
}
