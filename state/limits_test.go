package state

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachLimitIsExact(t *testing.T) {
	options := func(n int) (list []OptionChange) {
		for i := range n {
			list = append(list, OptionChange{Label: fmt.Sprint("Way ", i)})
		}
		return list
	}
	for name, c := range map[string]struct {
		most  int
		words string
		step  func(n int) any
	}{
		"title":   {500, "limit is 500", func(n int) any { return finding(strings.Repeat("注", n)) }},
		"label":   {500, "limit is 500", func(n int) any { return AddOption{Thread: "T1", Label: strings.Repeat("é", n)} }},
		"body":    {MaxText, "256 KiB", func(n int) any { return Post{Title: "B", Body: strings.Repeat("x", n)} }},
		"message": {MaxText, "256 KiB", func(n int) any { return Update{Thread: "T1", Message: strings.Repeat("x", n)} }},
		"reply":   {MaxText, "256 KiB", func(n int) any { return reply("T1", strings.Repeat("x", n)) }},
		"note":    {MaxText, "256 KiB", func(n int) any { return SendNote{strings.Repeat("x", n)} }},
		"threads": {500, "limit is 500", func(n int) any { return findings(1, n) }},
		"options": {50, "at most 50", func(n int) any { return Post{Title: "B", Options: options(n)} }},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.apply(finding("A"))
			f.refuses(ErrTooLarge, c.words, c.step(c.most+1))
			f.play(c.step(c.most))
		})
	}
}

func TestThePersonCanAnswerAmongTooManyThreads(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for n := 0; n < maxUnresolved; n += maxPerCall {
		f.apply(findings(n+1, n+maxPerCall)...)
	}
	f.refuses(ErrTooLarge, "limit is 2,000", finding("One more"))
	f.play(reply("T1", "yes"), Update{Thread: "T1", Message: "Sure?"}, sent(Mark{Thread: "T2", Status: Resolved}), finding("One more"))
}

func TestThePersonCanAnswerInAFullFile(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	body := strings.Repeat("x", MaxText)
	var posts []Change
	for n := range maxSessionFile/MaxText - 1 {
		posts = append(posts, Post{Title: fmt.Sprint(n), Body: body})
	}
	f.apply(posts...)
	f.refuses(ErrTooLarge, "32 MiB", Post{Title: "One more", Body: body})
	f.play(reply("T1", body), Update{Thread: "T1", Status: Resolved})
}
