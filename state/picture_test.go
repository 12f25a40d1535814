package state

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/cmd/harness/swatch"
)

var redShot, greenShot, blueShot = swatch.PNG(200, 100, swatch.Red), swatch.PNG(200, 120, swatch.Green), swatch.PNG(50, 40, swatch.Blue)

func (f *fixture) putPicture(name, data string) {
	f.overwrite(filepath.Join(f.ref.Project, name), data)
}

func (f *fixture) source(id ThreadID, in string) *Source {
	return f.store.Texts.Source(f.ref.Project, f.thread(id), in)
}

// pinOn stages words on a figure, a quarter of the way across and half of the way down.
func (f *fixture) pinOn(id ThreadID, figure Figure, words string) {
	key, err := f.store.Texts.PinOn(f.ref.Project, f.thread(id), figure.Key(), Position{Across: .25, Down: .5})
	f.must(err)
	f.do(Write{Thread: id, Anchor: key, Text: words})
}

func (f *fixture) pinsOf(id ThreadID) []string {
	return mapped(f.store.Texts.Comments(f.ref.Project, f.thread(id), f.draft(id)), func(p Placed) string {
		return fmt.Sprint(p.Pin, " ", p.State, " ", p.Target())
	})
}

func TestAnotherPictureIsARewrite(t *testing.T) {
	f := quickFixture(t)
	f.putPicture("a.png", redShot)
	post := Post{Title: "Look", Body: "![](a.png)", QuickReplies: []string{"Good"}, Options: []OptionChange{{Label: "A", Description: "![](a.png)"}}}
	f.apply(post)
	f.do(choose("T1", "Good"))
	f.equal("a retry is unchanged", f.apply(post).Results[0].Effect == Unchanged, "true")

	f.putPicture("a.png", greenShot)
	f.apply(Update{Thread: "T1", Progress: Working})
	f.equal("an edit of the file alone", f.source("T1", InBody).Pictures[0].Caption(), "a.png, 200 × 100")
	f.apply(post)
	f.equal("the same words again", f.source("T1", InBody).Pictures[0].Caption(), "a.png, 200 × 120")
	changes := f.process().store.Texts.Changes(f.load(), f.thread("T1"))
	f.equal("why it is held", changes.Why, "The agent changed a picture since the version that you answered.")
	f.equal("what changed", mapped(changes.Pictures, PictureChange.Sizes), "[200 × 100 → 200 × 120 200 × 100 → 200 × 120]")

	for _, data := range []string{redShot, redShot, blueShot} {
		f.putPicture("a.png", data)
		f.apply(Update{Thread: "T1", Message: post.Body})
	}
	f.equal("the body, after those", f.source("T1", InBody).Pictures[0].Size(), "200 × 120")
	thread := f.thread("T1")
	f.equal("messages", fmt.Sprint(len(thread.Messages), mapped(slices.Concat(thread.PicturesOf(0), thread.PicturesOf(1)), Picture.Size)), "2 [200 × 100 50 × 40]")
}

func TestAPinStaysWithItsVersion(t *testing.T) {
	f := quickFixture(t)
	f.putPicture("a.png", redShot)
	f.putPicture("b.png", blueShot)
	f.apply(Post{Title: "Look", Body: "![](a.png)\n\n![](b.png)"})
	for _, figure := range f.source("T1", InBody).Figures() {
		f.pinOn("T1", figure, "Here.")
	}
	f.do(Send{})
	f.hears("commented T1 Here.; commented T1 Here.")

	f.putPicture("a.png", greenShot)
	f.equal("untouched", f.apply(Update{Thread: "T1", Message: "See ![](a.png)"}).Results[0].Untouched, "[C2]")
	f.apply(Update{Thread: "T1", Body: new("New words.\n\n![](b.png)\n\n![](a.png)")})
	f.do(Repeat{Thread: "T1", Comment: "C1"}, Accept{Thread: "T1", Comment: "C2"})
	f.equal("pins", f.pinsOf("T1"), "[1 unsent line 1 (a.png at x 50, y 50 of 200 × 100 pixels) 2 untouched line 3 (b.png at x 12, y 20 of 50 × 40 pixels)]")
	outside := Comment{Place: f.draft("T1").Comments[0].Place}
	outside.Place.X = 200
	f.refuses(ErrNotFound, "no such place", Write{Thread: "T1", Anchor: outside.Key(), Text: "Beyond its edge."})
}

func TestAPlanHasANewRoundWhenOnlyItsPictureChanges(t *testing.T) {
	f := quickFixture(t)
	f.putPicture("docs/plan.md", "# Plan\n\n![](img/a.png) ![](../top.png) ![](/top.png)\n")
	f.putPicture("docs/img/a.png", redShot)
	f.putPicture("img/a.png", blueShot)
	f.putPicture("top.png", blueShot)
	f.apply(Post{Title: "Plan", File: "docs/plan.md"})
	f.equal("pictures", mapped(f.source("T1", InReview).Pictures, Picture.Name), "[docs/img/a.png top.png top.png]")
	f.do(Viewed{Thread: "T1"})

	f.putPicture("docs/img/a.png", greenShot)
	differs, err := f.store.Texts.Differences(f.ref.Project, f.thread("T1"))
	f.must(err)
	f.equal("what differs", differs, "[docs/img/a.png]")
	f.equal("round", f.apply(Update{Thread: "T1", Message: "Redrawn."}).Results[0].Round, "2")
	changes := f.store.Texts.Changes(f.load(), f.thread("T1"))
	f.equal("what changed", mapped(changes.ReviewPictures, PictureChange.Sizes), "[200 × 100 → 200 × 120]")
}

func TestAPlanFromADialogHasItsPictures(t *testing.T) {
	f := quickFixture(t)
	f.putPicture("a.png", redShot)
	post, err := PlanPost("# Plan\n\n![](a.png)", "")
	f.must(err)
	posting, err := f.store.PostDialog(f.ref, DialogRequest{Kind: PlanDialog, Posts: []Post{post}, Names: []string{"plan"}})
	f.must(err)
	defer posting.Close()
	f.equal("pictures", mapped(f.source("T1", InReview).Pictures, Picture.Caption), "[a.png, 200 × 100]")
}

func TestPicturesTravelAndOutlastPruning(t *testing.T) {
	f := quickFixture(t)
	const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>`
	f.putPicture("a.svg", drawing)
	f.putPicture("shot.png", redShot)
	f.apply(Post{Title: "Drawing", Body: "![](a.svg)"}, Post{Title: "Shot", File: "shot.png"})
	f.putPicture("shot.png", greenShot)
	f.apply(Update{Thread: "T2", Message: "Taken again."})
	f.pinOn("T2", f.source("T2", InReview).Figures()[0], "Here.")
	f.do(Send{})

	_, err := f.store.AddImage([]byte(blueShot))
	f.must(err)
	copies, err := filepath.Glob(f.store.home.Assets("*"))
	f.must(err)
	for _, path := range copies {
		f.must(os.Chtimes(path, time.Time{}, time.Now().Add(-2*keepNew)))
	}
	pruned, err := f.store.Prune()
	f.must(err)
	f.equal("pruned", mapped(pruned.Images, func(l Leftover) string { return filepath.Base(l.Path) }), "["+assetName([]byte(blueShot), ".png")+"]")

	e, err := f.store.Export(f.ref)
	f.must(err)
	exported, err := e.JSON()
	f.must(err)
	backup, err := f.store.Backup(f.ref)
	f.must(err)
	for _, file := range []string{string(exported), content(backup)} {
		elsewhere := quickFixture(t)
		in, err := ParseImport("export.json", strings.NewReader(file))
		f.must(err)
		_, err = elsewhere.store.Import(elsewhere.ref, in)
		f.must(err)
		again, err := elsewhere.process().store.Export(elsewhere.ref)
		f.must(err)
		want := [][]byte{[]byte(drawing), []byte(redShot), []byte(greenShot)}
		slices.SortFunc(want, bytes.Compare)
		f.equal("the pictures arrive", slices.EqualFunc(slices.SortedFunc(maps.Values(again.Assets), bytes.Compare), want, bytes.Equal), "true")
		f.equal("the pin", elsewhere.pinsOf("T2"), "[1 sent shot.png (at x 50, y 60 of 200 × 120 pixels)]")
	}
}

func TestATeammatesQuestionReadsNoFile(t *testing.T) {
	f := newTeam(t)
	f.overwrite(filepath.Join(f.ref.Project, "a.png"), redShot)
	f.ask(from("ana", "Is this right?\n![](a.png)"))
	f.equal("pictures", f.thread("T1").Pictures, "map[]")
	f.equal("there are copies", exists(f.store.home.Assets()), "false")
}
