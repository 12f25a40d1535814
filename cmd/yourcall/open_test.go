package main

import (
	"regexp"
	"strings"
	"sync"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestOpen(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("claude-code").Call("post_threads", OneFinding)
	w.MirrorOnDemand()
	out, code := w.Try("open")
	if Contains(t, out, "no desktop", "?signin="); code != 0 {
		t.Fatalf("exit %d", code)
	}
	if out, code = w.Try("open", "T9"); code != 1 {
		t.Fatalf("an unknown thread: exit %d\n%s", code, out)
	}

	w.Env = append(w.Env, "SSH_CONNECTION=192.0.2.1 50000 192.0.2.7 2222")
	out, _ = w.Try("open")
	port := regexp.MustCompile(`:(\d+)/`).FindStringSubmatch(AddressIn(t, out))[1]
	Contains(t, out, "ssh -L "+port+":127.0.0.1:"+port+" -N -p 2222 ", "@192.0.2.7")

	log := w.FakeBrowser()
	w.Run("open", "--print")
	link := strings.TrimSpace(w.Run("open", "t1"))
	if Contains(t, link, "/T1?signin="); strings.Join(LinksIn(t, log), " ") != link {
		t.Fatalf("the browser got %q, want only %q", LinksIn(t, log), link)
	}
}

func TestOpensAtOnceStartOneMirror(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.MirrorOnDemand()
	links := make([][]byte, 5)
	var all sync.WaitGroup
	for i := range links {
		all.Go(func() { links[i], _ = w.Command("open", "--print").Output() })
	}
	all.Wait()
	first, _, _ := strings.Cut(AddressIn(t, string(links[0])), "?")
	for _, link := range links {
		StartsWith(t, string(link), first+"?signin=")
	}
}
