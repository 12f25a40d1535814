package state

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestUndoStepsAreTakenOutOfTheirJotting(t *testing.T) {
	parked, err := json.Marshal(`[{"id":"a","picks":[{"thread":"T1"}]},{"id":"b","picks":[{"thread":"T1","choices":["Fix"]}]}]`)
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []int{1, 2} {
		f := newFixture(t)
		f.play(finding("A"), finding("B"))
		// Release 7cb1dc4 kept the jotting, and put its own later steps in undo.
		f.overwrite(f.file("drafts"), fmt.Sprintf(`{"format":%d,"rev":0,
			"threads":{"T1":{"id":"x","choices":["Skip"],"rev":0},"T2":{"id":"y","choices":["Fix"],"rev":0}},
			"jottings":{"ask":"Why","undo steps":%s},"undo":[{"picks":[{"thread":"T2"}]}]}`, format, parked))
		f.equal("the jottings and the question", []any{f.load().Drafts.Jottings, f.load().Drafts.Question.Text}, "[map[] Why]")

		f.play(Undo{})
		f.equal("after the latest step is undone", []any{f.draft("T1").Choices, f.draft("T2").Staged()}, "[[Skip] false]")
		f.equal("the file still hides steps", strings.Contains(content(f.file("drafts")), "undo steps"), "false")
		f.play(Undo{})
		f.equal("after the second", f.draft("T1").Choices, "[Fix]")
		f.play(Undo{})
		f.equal("staged after the third", f.draft("T1").Staged(), "false")
	}
}

func TestAJottingThatHoldsNoParkedStepsIsKept(t *testing.T) {
	for format, words := range map[int]string{1: "my own words", 2: "[cut short", presentFormat: "[]"} {
		f := newFixture(t)
		f.play(finding("A"))
		f.overwrite(f.file("drafts"), fmt.Sprintf(`{"format":%d,"rev":0,"jottings":{"undo steps":%q}}`, format, words))
		drafts := f.load().Drafts
		f.equal("the jotting and the steps", []any{drafts.Jottings["undo steps"], len(drafts.Steps)}, "["+words+" 0]")
	}
}
