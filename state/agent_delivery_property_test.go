package state

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// The model below is the six delivery rules of docs/files.md, written again as
// plainly as possible. Every result must be exactly what it predicts.

type modelAgent struct {
	*Agent
	client            string
	started, lastCall int
	dead              bool
	// receipts are those of the results that reached the model, and what each covers.
	receipts []modelReceipt
}

type modelReceipt struct {
	text    string
	records []*modelRecord
}

type modelRecord struct {
	n      int
	thread ThreadID
	to     *modelAgent // nil for the next to call
	sent   bool
	prints int
	stage  Delivery
	// settled is printed twice, and then its thread was updated.
	settled bool
}

type deliveryModel struct {
	*fixture
	clock   int
	agents  []*modelAgent
	askers  []*modelAgent // by thread number, from 0
	records []*modelRecord
}

func (m *deliveryModel) now() int { m.clock++; return m.clock }

func (m *deliveryModel) launch(client string) *modelAgent {
	a := &modelAgent{Agent: m.process().start(client), client: client, started: m.now(), lastCall: m.now()}
	m.agents = append(m.agents, a)
	return a
}

func (m *deliveryModel) living(t *rapid.T) *modelAgent {
	alive := slices.DeleteFunc(slices.Clone(m.agents), func(a *modelAgent) bool { return a.dead })
	if len(alive) == 0 {
		t.Skip("every agent is gone")
	}
	return alive[rapid.IntRange(0, len(alive)-1).Draw(t, "agent")]
}

func (m *deliveryModel) anyThread(t *rapid.T) (ThreadID, *modelAgent) {
	i := rapid.IntRange(0, len(m.askers)-1).Draw(t, "thread")
	return threadID(i + 1), m.askers[i]
}

func (m *deliveryModel) expect(thread ThreadID, to *modelAgent, sent bool) {
	m.records = append(m.records, &modelRecord{n: len(m.records) + 1, thread: thread, to: to, sent: sent})
}

func (m *deliveryModel) begin(a *modelAgent) {
	tick()
	a.Begin(a.client)
	a.lastCall = m.now()
}

// inherit is rule 5.
func (m *deliveryModel) inherit(a *modelAgent) {
	succeeds := func(old *modelAgent) bool { return old.dead && old.client == a.client && old.lastCall < a.started }
	for i, asker := range m.askers {
		if succeeds(asker) {
			m.askers[i] = a
		}
	}
	for _, r := range m.records {
		if r.to == nil || succeeds(r.to) {
			r.to, r.prints = a, 0
		}
	}
}

func (m *deliveryModel) due(a *modelAgent) (printed, named []*modelRecord) {
	for _, r := range m.records {
		switch {
		case r.to != a || r.stage == Confirmed || r.settled:
		case r.prints < 2:
			printed = append(printed, r)
		default:
			named = append(named, r)
		}
	}
	return printed, named[:min(len(named), maxNamed)]
}

// result checks one result against rules 1 to 3. One that is not read went to nobody.
func (m *deliveryModel) result(a *modelAgent, h Handover, room int, read bool) {
	m.t.Helper()
	m.inherit(a)
	printed, named := m.due(a)
	more := max(len(printed)-room, 0)
	printed = printed[:len(printed)-more]
	var got, want []string
	for _, n := range h.Print {
		got = append(got, fmt.Sprint("print ", n.N, n.Thread, n.Repeat))
	}
	for _, n := range h.Name {
		got = append(got, fmt.Sprint("name ", n.N))
	}
	for _, r := range printed {
		want = append(want, fmt.Sprint("print ", r.n, r.thread, r.prints > 0))
		r.prints, r.stage = r.prints+1, Handed
	}
	for _, r := range named {
		want = append(want, fmt.Sprint("name ", r.n))
	}
	m.equal("the result", fmt.Sprint(got, h.More, h.Receipt != ""), fmt.Sprint(want, more, want != nil))
	if read && h.Receipt != "" {
		a.receipts = append(a.receipts, modelReceipt{h.Receipt, slices.Concat(printed, named)})
	}
}

func (m *deliveryModel) call(t *rapid.T, a *modelAgent) {
	room := rapid.SampledFrom([]int{0, 1, 2, 1000, 1000}).Draw(t, "room")
	m.result(a, a.Collect(roomFor(room)), room, rapid.Bool().Draw(t, "read"))
}

func (m *deliveryModel) ack(a *modelAgent, receipt modelReceipt) {
	a.Ack(receipt.text)
	for _, r := range receipt.records {
		r.stage = Confirmed
	}
}

// wait checks rule 4, and reports whether the wait had something to end on.
func (m *deliveryModel) wait(a *modelAgent, room int, read bool) bool {
	m.begin(a)
	m.inherit(a)
	printed, _ := m.due(a)
	answered := slices.ContainsFunc(printed, func(r *modelRecord) bool { return r.sent })
	h, end := a.Wait(context.Background(), 0, roomFor(room))
	m.equal("answered", end == Answered, fmt.Sprint(answered))
	m.result(a, h, room, read)
	return answered
}

// postAndWait checks the rest of rule 4: after a change, a repeat alone ends no wait.
func (m *deliveryModel) postAndWait(a *modelAgent, read bool) {
	m.begin(a)
	m.as(a.Agent).apply(finding(fmt.Sprint("Finding ", m.now())))
	m.askers = append(m.askers, a)
	m.inherit(a)
	printed, _ := m.due(a)
	news := slices.ContainsFunc(printed, func(r *modelRecord) bool { return r.sent && r.prints == 0 })
	h, end := a.WaitForNews(context.Background(), 0, ample)
	m.equal("answered", end == Answered, fmt.Sprint(news))
	m.result(a, h, ample.Bytes, read)
}

func (m *deliveryModel) post(a *modelAgent) {
	m.begin(a)
	m.as(a.Agent).apply(finding(fmt.Sprint("Finding ", m.now())))
	m.askers = append(m.askers, a)
	m.result(a, a.Collect(ample), ample.Bytes, false)
}

func (m *deliveryModel) personSteps() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"answer": func(t *rapid.T) {
			id, asker := m.anyThread(t)
			m.do(reply(id, "yes")...)
			m.expect(id, asker, true)
		},
		"answer with a note": func(t *rapid.T) {
			id, asker := m.anyThread(t)
			m.do(choose(id, "Fix"), Write{Text: "and this"}, Send{})
			m.expect(id, asker, true)
			m.expect("", asker, true)
		},
		"note": func(*rapid.T) {
			m.do(SendNote{"hello"})
			m.expect("", nil, true)
		},
		"add an option and rule it out": func(t *rapid.T) {
			id, asker := m.anyThread(t)
			added := m.do(AddOption{Thread: id, Label: fmt.Sprint("Way ", m.now())}, Send{}).Thread(id).Options
			m.expect(id, asker, true)
			m.do(Eliminate{Option: added[len(added)-1].ID})
			m.expect(id, asker, false)
		},
	}
}

func (m *deliveryModel) agentSteps() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"start": func(t *rapid.T) { m.launch(rapid.SampledFrom([]string{"claude", "codex"}).Draw(t, "client")) },
		"kill": func(t *rapid.T) {
			a := m.living(t)
			m.must(a.Close())
			a.dead = true
		},
		"post":          func(t *rapid.T) { m.post(m.living(t)) },
		"post and wait": func(t *rapid.T) { m.postAndWait(m.living(t), rapid.Bool().Draw(t, "read")) },
		"call": func(t *rapid.T) {
			a := m.living(t)
			m.begin(a)
			if len(a.receipts) > 0 && rapid.Bool().Draw(t, "acks") {
				m.ack(a, a.receipts[rapid.IntRange(0, len(a.receipts)-1).Draw(t, "receipt")])
			} else {
				a.Ack("guess")
			}
			m.call(t, a)
		},
		"wait": func(t *rapid.T) {
			m.wait(m.living(t), rapid.IntRange(1, 4).Draw(t, "room"), rapid.Bool().Draw(t, "read"))
		},
		"parallel calls": func(t *rapid.T) {
			a := m.living(t)
			m.begin(a)
			results := make([]Handover, rapid.IntRange(2, 3).Draw(t, "calls"))
			var wg sync.WaitGroup
			for i := range results {
				wg.Go(func() { results[i] = a.Collect(ample) })
			}
			wg.Wait()
			// They must amount to calls in some order, and each prints less that is new than the last.
			weight := func(h Handover) (n int) {
				for _, notice := range h.Print {
					n += 2 - notice.Prints
				}
				return n
			}
			slices.SortFunc(results, func(p, q Handover) int { return cmp.Compare(weight(q), weight(p)) })
			for _, h := range results {
				m.result(a, h, ample.Bytes, true)
			}
		},
		"update": func(t *rapid.T) {
			a := m.living(t)
			id, _ := m.anyThread(t)
			m.begin(a)
			m.as(a.Agent).apply(Update{Thread: id, Message: fmt.Sprint(m.now())})
			m.inherit(a)
			asker := m.askers[id.Number()-1]
			for _, r := range m.records {
				r.settled = r.settled || r.thread == id && r.to == a && r.prints == 2
				if asker.dead && r.to == asker && (r.thread == id || r.thread == "") {
					r.to, r.prints = a, 0
				}
			}
			if asker.dead {
				m.askers[id.Number()-1] = a
			}
			m.call(t, a)
		},
	}
}

// check compares the ticks that views show. The model's only move forward.
func (m *deliveryModel) check() {
	session, err := m.store.Read(m.ref)
	m.must(err)
	for _, r := range m.records {
		m.equal(fmt.Sprint("the stage of #", r.n), session.Delivery([]int{r.n}), fmt.Sprint(r.stage))
	}
}

// drain shows that no wait spins and nothing is lost, once every client runs again.
func (m *deliveryModel) drain() {
	m.launch("claude")
	m.launch("codex")
	for _, a := range m.agents {
		for waits := 0; !a.dead && m.wait(a, ample.Bytes, false); waits++ {
			if waits == 2 {
				m.t.Fatalf("a third wait in a row ended at once")
			}
		}
		for !a.dead {
			a.receipts = nil
			if m.wait(a, ample.Bytes, true); a.receipts == nil {
				break
			}
			m.ack(a, a.receipts[0])
		}
	}
	m.check()
	for _, r := range m.records {
		if r.stage != Confirmed && !r.settled {
			m.t.Fatalf("#%d reached nobody", r.n)
		}
	}
}

// A failure prints its seed; -rapid.seed replays it, and -rapid.checks runs more.
func TestDeliveryRules(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		m := &deliveryModel{fixture: quickFixture(t)}
		m.post(m.launch("claude"))
		steps := m.agentSteps()
		for name, step := range m.personSteps() {
			steps[name] = step
		}
		steps[""] = func(*rapid.T) { m.check() }
		t.Repeat(steps)
		m.drain()
	})
}
