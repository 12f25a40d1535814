package state

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// optionModel is the rules of docs/files.md for one thread.
type optionModel []OptionStatus

// move returns the statuses after moving those options together, or nil if that is refused.
func (m optionModel) move(to OptionStatus, multi bool, options ...int) optionModel {
	next := slices.Clone(m)
	moved := 0
	for _, i := range options {
		if m[i] == to {
			continue
		}
		if moved++; m[i] == Eliminated || slices.Contains(m, Selected) || to == Live || moved > 1 && !multi {
			return nil
		}
		if old := slices.Index(next, Recommended); old >= 0 && to == Recommended {
			next[old] = Explored
		}
		next[i] = to
	}
	return next
}

func TestOptionTable(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		f, post := quickFixture(t), design()
		post.Multi = rapid.Bool().Draw(t, "multi")
		f.apply(post)
		model := optionModel{Live, Live, Live}
		step := func(next optionModel, step any) {
			if next == nil {
				f.refuses(ErrRefused, "T1", step)
				return
			}
			f.play(step)
			model = next
		}
		pick := func(t *rapid.T) (int, OptionID) {
			i := rapid.IntRange(0, len(model)-1).Draw(t, "option")
			return i, ThreadID("T1").Option(i + 1)
		}
		add := func(t *rapid.T) optionModel {
			if len(model) == 8 {
				t.Skip("more options show nothing new")
			}
			if slices.Contains(model, Selected) {
				return nil
			}
			return append(slices.Clone(model), Live)
		}
		t.Repeat(map[string]func(*rapid.T){
			"the agent moves": func(t *rapid.T) {
				i, id := pick(t)
				to := rapid.SampledFrom([]OptionStatus{Explored, Recommended, Live, Eliminated, Selected}).Draw(t, "to")
				step(model.move(to, post.Multi, i), setOption(id, to, "said so in chat"))
			},
			"the person eliminates": func(t *rapid.T) {
				i, id := pick(t)
				step(model.move(Eliminated, post.Multi, i), Eliminate{Option: id})
			},
			"the person recommends": func(t *rapid.T) {
				i, id := pick(t)
				step(model.move(Recommended, post.Multi, i), Recommend{Option: id})
			},
			"the person selects": func(t *rapid.T) {
				if slices.Contains(model, Selected) {
					t.Skip("that is a correction, which goes to a new thread")
				}
				i, first := pick(t)
				j, second := pick(t)
				step(model.move(Selected, post.Multi, slices.Compact([]int{i, j})...), sent(choose("T1", string(first), string(second))))
			},
			"the person adds": func(t *rapid.T) { step(add(t), sent(AddOption{Thread: "T1", Label: fmt.Sprint("Way ", len(model))})) },
			"the agent adds": func(t *rapid.T) {
				step(add(t), Update{Thread: "T1", Options: []OptionChange{{Label: fmt.Sprint("Way ", len(model))}}})
			},
			"a move is undone": func(t *rapid.T) {
				i, id := pick(t)
				if next := model.move(Recommended, post.Multi, i); next != nil && !slices.Equal(next, model) {
					f.play(Recommend{Option: id}, Undo{})
				}
			},
			"": func(*rapid.T) { f.equal("statuses", statuses(f.thread("T1")), fmt.Sprint(model)) },
		})
	})
}

func TestOnlyThePersonSelects(t *testing.T) {
	f := newFixture(t)
	f.apply(design())
	f.refuses(ErrRefused, "Only the person selects", setOption("T1.1", Selected, " "))
	f.apply(setOption("T1.1", "SELECTED", "chosen in chat"))
	o := f.thread("T1").Options[0]
	f.equal("who and why", []any{o.Status, o.By, o.Reason}, "[selected agent chosen in chat]")
	f.refuses(ErrRefused, "converged", Update{Thread: "T1", Options: []OptionChange{{ID: "2", Description: "reworded"}}})
}

func TestAnEliminatedOptionComesBackAsANewOne(t *testing.T) {
	f := newFixture(t)
	f.play(design(), Eliminate{"T1.2", "too much"})
	f.refuses(ErrRefused, "T1.2 'Events' is eliminated, which is final", Recommend{Option: "T1.2"})
	f.refuses(ErrRefused, "final", Update{Thread: "T1", Options: []OptionChange{{ID: "T1.2", Label: "Something else"}}})
	f.refuses(ErrRefused, "not eliminated", BringBack{"T1.1"})
	f.hears("eliminated T1 Events too much")
	f.equal("added", f.do(BringBack{"T1.2"}).Added, "T1.4")
	f.refuses(ErrRefused, "T1.4 is already called", BringBack{"T1.2"})
	f.do(choose("T1", "events"), Send{})
	f.equal("statuses", statuses(f.thread("T1")), "[live eliminated live selected]")
	f.hears("added option T1 Events; selected T1 Events")
}

func TestReopeningWithdrawsTheChoiceAndAsksAgain(t *testing.T) {
	f := newFixture(t)
	f.play(design(), Eliminate{Option: "T1.2"}, sent(choose("T1", "1")), sent(Mark{Thread: "T1", Status: Open}))
	old, again := f.thread("T1"), f.thread("T2")
	f.equal("the old thread", []any{old.Status, old.AskedAgain, statuses(old)}, "[resolved T2 [selected eliminated live]]")
	f.equal("the new thread", []any{again.Title, again.Unanswered(), statuses(again)}, "[Billing true [live eliminated live]]")
	f.do(choose("T2", "3"), Send{})
	f.hears("eliminated T1 Events; selected T1 Outbox; reopened T1 T2; selected T2 Direct")
}

func TestResumingADeferredThreadKeepsItsChoice(t *testing.T) {
	f := newFixture(t)
	f.play(design(), sent(choose("T1", "1")), sent(Toggle{Thread: "T1", Status: Deferred}), sent(Toggle{Thread: "T1", Status: Deferred}))
	f.equal("threads, owed and options", []any{len(f.load().Threads), f.thread("T1").Owed(), statuses(f.thread("T1"))}, "[1 true [selected live live]]")
}

func TestChoicesAreFoundByValueThenLabelThenNumber(t *testing.T) {
	f, post := newFixture(t), design()
	post.QuickReplies = []string{"2", "Later"}
	thread := f.apply(post).Thread("T1")
	for ref, want := range map[string]string{"T1.3": "T1.3", "t1.3": "T1.3", " OUTBOX ": "T1.1", "1": "T1.1", "2": "2", "5": "Later"} {
		choice, err := thread.choice(ref)
		f.must(err)
		f.equal(ref, choice.Value, want)
	}
	for _, ref := range []string{"", "0", "6", "T2.1"} {
		_, err := thread.choice(ref)
		f.equal(ref, errors.Is(err, ErrInvalid), "true")
	}
}
