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
)

// Plan is what connecting or disconnecting one client would change.
type Plan struct {
	// Command is the client's own, as a shell would take it, if one is run first.
	Command string
	// Changes is empty if there is nothing to do.
	Changes []Change

	client     Client
	disconnect bool
	args       []string
	files      []*opened
	ledger     ledger
}

// Change is one file's part of a [Plan].
type Change struct {
	Path          string
	Before, After string
	// What names the things that are added or removed, such as "the hooks".
	What []string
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
			p.ledger.note(o.path, o.empties())
		}
		if err := p.edit(o, false); err != nil {
			return nil, err
		}
		if o.differs() {
			p.files, p.Changes = append(p.files, o), append(p.Changes, Change{o.path, o.before, o.after, o.changed})
		}
	}
	return p, nil
}

// edit works out what a file is to become. With begun, the client's command has done a part.
func (p *Plan) edit(o *opened, begun bool) error {
	if !p.disconnect {
		return o.edit(func(n need) func(document) error { return n.add })
	}
	if err := o.edit(func(n need) func(document) error { return n.remove }); err != nil || len(o.changed) == 0 && !begun {
		return err
	}
	return o.tidy(p.ledger.files[o.path])
}

// chooseCommand leaves the entry to the client's own command, unless that would
// replace what the person has put in the entry, a link, or a layout of theirs.
func (p *Plan) chooseCommand(o *opened) {
	c := p.client
	if p.args = c.add; p.disconnect {
		p.args = c.remove
	}
	f, isJSON := o.doc.(*jsonFile)
	handKept := isLink(o.path) || strings.Contains(o.before, "\r") || c.rewrites && isJSON && !f.isMachineMade()
	if has := o.doc.get(c.command[:2]...) != nil; p.args == nil || has != p.disconnect || handKept || !onPath(c.programs[0]) {
		p.args = nil
		return
	}
	p.Command = c.programs[0]
	for _, arg := range p.args {
		p.Command += " " + shellWord(arg)
	}
}

// Apply makes the changes. If the client's own command fails, its file is
// edited all the same, and warning says so.
func (p *Plan) Apply(ctx context.Context) (warning string, err error) {
	for _, o := range p.files {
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
	for _, planned := range p.files {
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
				return warning, fmt.Errorf("%s cannot be written: %w. Check its permissions, and run this again.", o.path, err)
			}
		}
		if p.disconnect {
			p.ledger.forget(o.path)
		}
	}
	return warning, p.ledger.save()
}

func (p *Plan) runCommand(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	// Codex refuses a CODEX_HOME that is not there yet.
	if err := os.MkdirAll(filepath.Dir(p.client.files[0].path), 0o700); err != nil {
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
	path    string
	files   map[string]empties
	changed bool
}

type ledgerFile struct {
	Format int                `json:"format"`
	Empty  map[string]empties `json:"empty"`
}

func readLedger(path string) ledger {
	var saved ledgerFile
	// Without it, disconnecting takes out an empty object more than it should.
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &saved) != nil || saved.Empty == nil {
		saved.Empty = map[string]empties{}
	}
	return ledger{path: path, files: saved.Empty}
}

func (l *ledger) note(file string, found empties) {
	for key, text := range found {
		if l.files[file] == nil {
			l.files[file] = empties{}
		}
		l.files[file][key], l.changed = text, true
	}
}

func (l *ledger) forget(file string) {
	l.changed = l.changed || l.files[file] != nil
	delete(l.files, file)
}

func (l *ledger) save() error {
	if !l.changed {
		return nil
	}
	l.changed = false
	if len(l.files) == 0 {
		return os.Remove(l.path)
	}
	data, err := json.Marshal(ledgerFile{1, l.files})
	if err != nil {
		return err
	}
	return state.WriteFile(l.path, data, 0o600)
}
