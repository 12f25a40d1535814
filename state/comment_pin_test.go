package state

import (
	"fmt"
	"strings"
	"testing"
)

// cart's elements are numbered from 4, after html, head and body.
const cart = "<h1>Cart</h1>\n<p><button>Apply</button> <button>Pay</button> <a>Help</a></p>"

func (f *fixture) pin(element int, words string) {
	mockup, err := f.store.Texts.Mockup(f.thread("T1"), InOption(1), "")
	f.must(err)
	key, err := f.store.Texts.PinKey(f.draft("T1"), mockup, element, 0)
	f.must(err)
	f.do(Annotate{Thread: "T1", Key: key, Text: words})
}

func (f *fixture) pins() string {
	var lines []string
	for _, p := range f.store.Texts.Comments(f.load().Project, f.thread("T1"), f.draft("T1")) {
		lines = append(lines, fmt.Sprintf("%d %s %s gone=%t %s", p.Pin, p.ID, p.State, p.Gone(), p.Where()))
	}
	return strings.Join(lines, "\n")
}

func (f *fixture) reviseMockup(html string) {
	tick()
	f.apply(Update{Thread: "T1", Message: html, Options: []OptionChange{{ID: "1", Body: html}}})
}

func TestPinsKeepTheirNumbersAndFollowTheirElements(t *testing.T) {
	f := newFixture(t)
	f.apply(Post{Title: "Cart", Options: []OptionChange{{Label: "One", Body: cart, Format: HTML}}})
	f.pin(7, "Green.")
	f.pin(6, "Drop it.")
	f.pin(8, "Louder.")
	f.pin(7, "And bigger.")
	key, err := f.store.Texts.PointerKey(f.load().Project, f.thread("T1"), Pointer{Lines: "1", Option: "T1.1"}, Remark)
	f.must(err)
	f.do(Annotate{Thread: "T1", Key: key, Text: "A line."}, Send{})
	f.equal("sent", f.pins(), `0 C4 sent gone=false option 1, line 1
1 C1 sent gone=false option 1, line 2, button “Pay”
2 C2 sent gone=false option 1, line 2, button “Apply”
3 C3 sent gone=false option 1, line 2, link “Help”`)

	f.agent.Collect(roomFor(10))
	f.reviseMockup("<h1>Cart</h1>\n<p>\n<a>Help</a>\n<button class=green>Pay now</button> </p>\n")
	f = f.process()
	f.do(Repeat{Thread: "T1", Comment: "C3"})
	f.pin(4, "New.")
	f.equal("revised", f.pins(), `0 C4 untouched gone=false option 1, line 1
1 C1 changed gone=false option 1, line 4, button “Pay now”
2 C2 changed gone=true option 1, line 2, button “Apply”
3 C3 unsent gone=false option 1, line 3, link “Help”
5  unsent gone=false option 1, line 1, heading “Cart”`)
}

func TestMovingAPinnedElementIsAChange(t *testing.T) {
	f := newFixture(t)
	f.apply(Post{Title: "Cart", Options: []OptionChange{{Label: "One", Body: cart, Format: HTML}}})
	f.pin(8, "Put it first.")
	f.pin(7, "Green.")
	f.do(Send{})
	f.agent.Collect(roomFor(10))
	f.reviseMockup("<h1>Cart</h1>\n<p><a>Help</a> <button>Apply</button> <button>Pay</button></p>")
	f.equal("revised", f.pins(), `1 C1 changed gone=false option 1, line 2, link “Help”
2 C2 untouched gone=false option 1, line 2, button “Pay”`)
}

func TestBeforeIsTheMockupAsItWasAnswered(t *testing.T) {
	f := newFixture(t)
	before := func() string {
		if src := f.store.Texts.Changes(f.load(), f.thread("T1")).Mockups[InOption(1)]; src != nil {
			return src.Text
		}
		return "none"
	}
	f.apply(Post{Title: "Cart", Options: []OptionChange{{Label: "One", Body: "<p>1</p>", Format: HTML}}})
	f.equal("as posted", before(), "none")
	f.reviseMockup("<p>2</p>")
	f.equal("unanswered", before(), "<p>1</p>")
	tick()
	f.do(reply("T1", "Bigger.")...)
	f.equal("answered", before(), "none")
	f.reviseMockup("<p>3</p>")
	f.reviseMockup("<p>4</p>")
	f.equal("revised twice", before(), "<p>2</p>")
}

func TestEachWidthHasItsOwnPinWhichKeepsThatWidth(t *testing.T) {
	f := newFixture(t)
	f.apply(Post{Title: "Cart", Options: []OptionChange{{Label: "One", Body: cart, Format: HTML}}})
	mockup, err := f.store.Texts.Mockup(f.thread("T1"), InOption(1), "")
	f.must(err)
	for _, width := range []int{390, 1280, 390} {
		key, err := f.store.Texts.PinKey(f.draft("T1"), mockup, 7, width)
		f.must(err)
		f.do(Annotate{Thread: "T1", Key: key, Text: "Wider."})
	}
	f.do(Send{})
	f.agent.Collect(roomFor(10))
	f.reviseMockup("\n" + cart)
	f.do(Repeat{Thread: "T1", Comment: "C1"})
	f.equal("the pins", strings.Join(mapped(f.placed(), Placed.Target), "\n"),
		"option 1, line 3, button “Pay” (on a screen 390 px wide)\noption 1, line 2, button “Pay” (on a screen 1280 px wide)")
}
