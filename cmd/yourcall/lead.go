package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/web"
)

type leadFlags struct {
	workspace, name, description, host string
	memory                             []string
	mcpPort, uiPort                    uint16
	tokenFile, tlsCert, tlsKey         string
	// ownPort is whether --ui-port was given.
	ownPort bool
	// certified is a name that the certificate is for, once that has been read.
	certified string
}

func (a *app) leadCommand() *cobra.Command {
	var f leadFlags
	cmd := &cobra.Command{
		Use:   "lead --workspace DIR",
		Short: "Let teammates' agents read your documents and ask you first",
		Long: "Serve a workspace and its standing decisions to your team's agents, and take their questions.\n" +
			"You answer in the pane, the browser or the command line, in the session `lead`.",
		Example: "  yourcall lead --workspace ~/shop-api/docs --memory ~/notes",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flag("ui-port").Changed {
				a.Port, f.ownPort = int(f.uiPort), true
			}
			return a.lead(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.workspace, "workspace", "", "the `directory` whose documents teammates may read")
	flags.StringArrayVar(&f.memory, "memory", nil, "a further `directory` to share, under its own name; may be repeated")
	flags.StringVar(&f.name, "name", "lead-agent", "the server's `name` in teammates' clients")
	flags.StringVar(&f.description, "description", "Design alignment oracle", "`words` that tell agents what the server is for")
	flags.StringVar(&f.host, "host", "0.0.0.0", "the `address` to listen on")
	flags.Uint16Var(&f.mcpPort, "mcp-port", 8765, "the `port` for teammates; 0 is any free one")
	flags.Uint16Var(&f.uiPort, "ui-port", 0, "the `port` of your own page, which is on loopback only (default: the mirror's)")
	flags.String("data", "", "the `directory` for yourcall's files, as --home")
	flags.StringVar(&f.tokenFile, "token-file", "", "read the team token from this `file` (default: one that is made on first start)")
	flags.StringVar(&f.tlsCert, "tls-cert", "", "serve HTTPS with the certificate in this `file`")
	flags.StringVar(&f.tlsKey, "tls-key", "", "the `file` with the certificate's private key")
	_ = cmd.MarkFlagRequired("workspace") // It fails only for a flag that is not there.
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (a *app) lead(ctx context.Context, f leadFlags) error {
	if f.workspace == "" || text.OneLine(f.name) == "" {
		return usagef("--workspace and --name cannot be empty.")
	}
	token, err := a.teamToken(f.tokenFile)
	if err != nil {
		return err
	}
	listener, err := f.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	team, err := mcp.OpenTeam(mcp.TeamOptions{
		Store: a.store, Workspace: f.workspace, Memory: f.memory, Name: f.name, Description: f.description,
		Version: buildVersion(), Token: token, Summon: a.summonLead,
		Private: slices.DeleteFunc([]string{f.tokenFile, f.tlsKey}, func(path string) bool { return path == "" }),
	})
	if err != nil {
		return err
	}
	defer team.Close()
	page, stopPage := a.leadPage(ctx, f, team.Session())
	defer stopPage()
	hello := greeting{
		leadFlags: f, token: token, shared: team.Shared(), notText: team.NotText(), address: listener.Addr().(*net.TCPAddr).AddrPort(),
		session: team.Session(), home: a.Home, page: page,
	}
	say("%s", hello.text())
	warn(hello.warning())
	a.warnOfConflicts(team.Session().Project)
	if err := team.Serve(ctx, listener); err != nil {
		return fmt.Errorf("The server stopped: %w. Questions are kept; start it again.", err)
	}
	say("Stopped. Questions and their ids are kept for the next start.")
	return nil
}

func (f *leadFlags) listen() (net.Listener, error) {
	var config *tls.Config
	if f.tlsCert != "" {
		certificate, err := tls.LoadX509KeyPair(f.tlsCert, f.tlsKey)
		if err != nil {
			return nil, fmt.Errorf("The certificate cannot be used: %w. Give --tls-cert and --tls-key as PEM files that belong together.", err)
		}
		if names := certificate.Leaf.DNSNames; len(names) > 0 && !strings.HasPrefix(names[0], "*") {
			f.certified = names[0]
		}
		config = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(strings.Trim(f.host, "[]"), strconv.Itoa(int(f.mcpPort))))
	if err != nil {
		return nil, fmt.Errorf("The server cannot start: %w. Give another --mcp-port or --host.", err)
	}
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	return listener, nil
}

// teamToken reads the token in file, or else the home's own, which it makes the first time.
func (a *app) teamToken(file string) (string, error) {
	unlock, err := a.store.Locks.Take("team-token")
	if err != nil {
		return "", err
	}
	defer unlock()
	path := cmp.Or(file, a.store.Paths().TeamToken())
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && file == "" {
		data = []byte("team-" + strings.ToLower(rand.Text()) + "\n")
		err = state.WriteFile(path, data, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("The team token cannot be had: %w. Give --token-file a file that holds one, or leave it out.", err)
	}
	token, err := text.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s %w. Save the team token as UTF-8.", path, err)
	}
	token = strings.TrimSpace(token)
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold the team token alone: one word of ASCII letters, digits and signs.", path)
	}
	data, _ = os.ReadFile(a.store.Paths().Token()) // A token that cannot be read signs nobody in.
	if mirror, _ := text.Decode(data); token == strings.TrimSpace(mirror) {
		return "", fmt.Errorf("%s holds the mirror's token, with which teammates could answer as you. Give the team its own.", path)
	}
	return token, nil
}

// summonLead does for a teammate's question what an agent's post does, and notes it in the server's terminal.
func (a *app) summonLead(session *state.Session, threads []*state.Thread) {
	for _, t := range threads {
		if n := len(t.Messages); n > 0 && t.Messages[n-1].From != "" {
			say("%s %s has a reply from %s: %s", t.Updated.Local().Format("15:04"), t.ID, t.Messages[n-1].From, t.Title)
			continue
		}
		say("%s %s from %s: %s", t.Created.Local().Format("15:04"), t.ID, t.Askers()[0], t.Title)
	}
	a.summon(0, session, threads)
}

// leadPage returns the address of the lead's own page, or "". If the home's
// mirror is not running where it is wanted, or is older, it runs here, until stop.
func (a *app) leadPage(ctx context.Context, f leadFlags, session state.Ref) (page string, stop func()) {
	at, running := web.Running(a.store)
	mayStart := a.Web != "off" || f.ownPort
	replaces := mayStart && web.Outdated(a.store)
	if running && !replaces && (f.uiPort == 0 || at.Port == int(f.uiPort)) {
		return at.URL(session.ID), func() {}
	} else if !mayStart {
		return "", func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	ready, ended := make(chan web.Address, 1), make(chan error, 1)
	options := a.mirrorOptions()
	options.Prefer, options.Ready = int(f.uiPort), func(at web.Address) { ready <- at }
	go func() { ended <- web.Serve(ctx, a.store, options) }()
	select {
	case at = <-ready:
		warn(movedPort(at))
		return at.URL(session.ID), func() { cancel(); <-ended }
	case err := <-ended:
		// Teammates are served all the same, and the pane and the commands still answer them.
		if warn(fmt.Sprint(err)); running {
			page = at.URL(session.ID)
		}
		return page, cancel
	}
}
