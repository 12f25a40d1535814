package clients

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Plan is what connecting or disconnecting one client would change.
type Plan struct {
	// Command is the client's own, as a shell would take it, if one is run first.
	Command string
	// Changes is empty if there is nothing to do.
	Changes []*Change

	client     Client
	disconnect bool
	args       []string
	ledger     ledger
}

// Recorded returns the program that the client is set to start, or "".
func (c Client) Recorded() (string, error) {
	o, err := read(c.files[0])
	if err != nil {
		return "", err
	}
	program, _ := o.doc.get(c.command...).(string)
	return program, nil
}

// Plan reads all of the client's files, and changes none. What exact
// disconnecting needs to remember is kept in the file at ledgerPath.
func (c Client) Plan(disconnect bool, ledgerPath string) (*Plan, error) {
	p := &Plan{client: c, disconnect: disconnect, ledger: readLedger(ledgerPath)}
	for i, f := range c.files {
		o, err := read(f)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			p.chooseCommand(o)
		}
		if o.optional && !o.exists {
			continue
		}
		if !disconnect {
			p.ledger.note(o.Path, o.empties())
		}
		if err := p.edit(o, false); err != nil {
			return nil, err
		}
		if o.differs() {
			p.Changes = append(p.Changes, o)
		}
	}
	return p, nil
}

// edit works out what a file is to become. With begun, the client's command has done a part.
func (p *Plan) edit(o *Change, begun bool) error {
	if !p.disconnect {
		return o.edit(func(n need) func(document) error { return n.add })
	}
	if err := o.edit(func(n need) func(document) error { return n.remove }); err != nil || len(o.What) == 0 && !begun {
		return err
	}
	return o.tidy(p.ledger.Empty[o.Path])
}

// chooseCommand leaves the entry to the client's own command, unless that would
// replace what the person has put in the entry, a link, or a layout of theirs.
func (p *Plan) chooseCommand(o *Change) {
	c := p.client
	if p.args = c.add; p.disconnect {
		p.args = c.remove
	}
	f, isJSON := o.doc.(*jsonFile)
	handKept := isLink(o.Path) || strings.Contains(o.Before, "\r") || c.rewrites && isJSON && !f.isMachineMade()
	if has := o.doc.get(c.command[:2]...) != nil; p.args == nil || has != p.disconnect || handKept || !onPath(c.programs[0]) {
		p.args = nil
		return
	}
	p.Command = c.programs[0] + " " + strings.Join(lists.Map(p.args, text.ShellWord), " ")
}

// Apply makes the changes. If the client's own command fails, its file is
// edited all the same, and warning says so.
func (p *Plan) Apply(ctx context.Context) (warning string, err error) {
	for _, o := range p.Changes {
		if err := o.writable(); err != nil {
			return "", err
		}
	}
	if !p.disconnect {
		if err := p.ledger.save(); err != nil {
			return "", err
		}
	}
	if p.args != nil {
		if err := p.runCommand(ctx); ctx.Err() != nil {
			return "", ctx.Err()
		} else if err != nil {
			warning = fmt.Sprintf("That failed (%v), so the file is edited instead.", err)
		}
	}
	for _, planned := range p.Changes {
		// Read it again: the command, or a running client, may have written since.
		o, err := read(planned.file)
		if err == nil {
			err = p.edit(o, true)
		}
		if err != nil {
			return warning, err
		}
		modeChanged := planned.exists && o.exists && o.mode != planned.mode
		if planned.exists {
			o.mode = planned.mode
		}
		if o.differs() || modeChanged {
			if err := o.save(); err != nil {
				return warning, fmt.Errorf("%s cannot be written: %w. Check its permissions, and run this again.", o.Path, err)
			}
		}
		if p.disconnect {
			delete(p.ledger.Empty, o.Path)
		}
	}
	return warning, p.ledger.save()
}

func (p *Plan) runCommand(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	// Codex refuses a CODEX_HOME that is not there yet.
	if err := os.MkdirAll(filepath.Dir(p.client.files[0].Path), 0o700); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, p.client.programs[0], p.args...)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return errors.New(cmp.Or(lines[len(lines)-1], err.Error()))
}

// ledger holds the [empties] of each file. Most set-ups have none, and write no ledger.
type ledger struct {
	Format int                `json:"format"`
	Empty  map[string]empties `json:"empty"`

	path string
}

func readLedger(path string) (l ledger) {
	// Without it, disconnecting takes out an empty object more than it should.
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &l) != nil || l.Empty == nil {
		l.Empty = map[string]empties{}
	}
	return ledger{Format: 1, Empty: l.Empty, path: path}
}

func (l ledger) note(file string, found empties) {
	for key, text := range found {
		if l.Empty[file] == nil {
			l.Empty[file] = empties{}
		}
		l.Empty[file][key] = text
	}
}

func (l ledger) save() error {
	switch {
	case len(l.Empty) > 0:
		data, _ := json.Marshal(l) // Strings and maps cannot fail to encode.
		return state.WriteFile(l.path, data, 0o600)
	case exists(l.path):
		return os.Remove(l.path)
	}
	return nil
}
