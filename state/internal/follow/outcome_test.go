package follow

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// outcome says a result in words, such as "same 2-3", "moved 4", "changed 2", "replaced 2" or "removed".
func outcome(r Result) string {
	lines := func(s body.Span) string {
		if s.First == s.Last {
			return fmt.Sprint(s.First)
		}
		return fmt.Sprint(s.First, "-", s.Last)
	}
	switch {
	case r.Moved:
		return "moved " + lines(r.At)
	case !r.Changed:
		return "same " + lines(r.At)
	case r.At.First > 0:
		return "changed " + lines(r.At)
	case r.Instead.First > 0:
		return "replaced " + lines(r.Instead)
	}
	return "removed"
}

// edit is two versions with ¶ between their lines, and the outcome for a comment on some of the first's.
type edit struct {
	before, after string
	first, last   int
	want          string
}

func checkEdits(t *testing.T, prose bool, edits map[string]edit) {
	t.Helper()
	for name, e := range edits {
		m := New(strings.Split(e.before, "¶"), strings.Split(e.after, "¶"), prose)
		if got := outcome(m.Follow(span(e.first, e.last))); got != e.want {
			t.Errorf("%s: got %q, want %q", name, got, e.want)
		}
	}
}

func TestInMarkdownOnlyWrappingAndNumberingAreNoChange(t *testing.T) {
	checkEdits(t, true, map[string]edit{
		"indented in a fence":      {"```python¶if admin:¶    log()¶wipe()¶```", "```python¶if admin:¶    log()¶    wipe()¶```", 4, 4, "changed 4"},
		"the line above that":      {"```python¶if admin:¶    log()¶wipe()¶```", "```python¶if admin:¶    log()¶    wipe()¶```", 3, 3, "same 3"},
		"spaced in a fence":        {"```¶a = b¶```", "```¶a  = b¶```", 2, 2, "changed 2"},
		"a space after code":       {"```¶a = b¶```", "```¶a = b ¶```", 2, 2, "changed 2"},
		"an empty line in code":    {"```¶a¶b¶```", "```¶a¶¶b¶```", 2, 3, "changed 2-4"},
		"code wrapped anew":        {"```¶rm -rf build¶/tmp/cache¶```", "```¶rm -rf build /tmp/cache¶```", 2, 3, "changed 2"},
		"a number in a fence":      {"```¶1. lock it¶```", "```¶2. lock it¶```", 2, 2, "replaced 2"},
		"in an indented block":     {"Run:¶¶    a¶    b", "Run:¶¶    a¶      b", 4, 4, "changed 4"},
		"in front matter":          {"---¶a:¶b: 1¶---", "---¶a:¶  b: 1¶---", 3, 3, "changed 3"},
		"in a quoted fence":        {"> ```¶> a¶> ```", "> ```¶>   a¶> ```", 2, 2, "changed 2"},
		"nested":                   {"- Lock it¶- Copy it", "- Lock it¶  - Copy it", 2, 2, "changed 2"},
		"taken out of its item":    {"- Lock it¶¶  Then wait.", "- Lock it¶¶Then wait.", 3, 3, "changed 3"},
		"nested as deep as before": {"- Lock it¶  - Copy it", "- Lock it¶    - Copy it", 2, 2, "same 2"},
		"quoted":                   {"Lock it.", "> Lock it.", 1, 1, "changed 1"},
		"unquoted":                 {"> Lock it¶and wait.", "Lock it¶and wait.", 2, 2, "changed 2"},
		"fenced":                   {"Run:¶¶make all", "Run:¶¶```¶make all¶```", 3, 3, "changed 4"},
		"unfenced":                 {"```¶make all¶```", "make all", 2, 2, "changed 1"},
		"made a heading":           {"Risks", "Risks¶=====", 1, 1, "changed 1"},
		"made an item":             {"Lock the whole table.", "1. Lock the whole table.", 1, 1, "changed 1"},
		"split in two":             {"Lock it.¶Copy it.", "Lock it.¶¶Copy it.", 1, 2, "changed 1-3"},
		"joined to another":        {"Lock the table.¶¶Copy all of the rows.", "Lock the table. Copy all of the rows.", 3, 3, "changed 1"},
		"a hard break":             {"Lock it¶and wait.", "Lock it  ¶and wait.", 1, 2, "replaced 1-2"},
		"spaced in a code span":    {"Split at `a b`.", "Split at `a  b`.", 1, 1, "changed 1"},
		"a space in Japanese":      {"注文をAPIに送る。", "注文を API に送る。", 1, 1, "changed 1"},
		"a version":                {"We need Postgres¶15.2. It has MERGE.", "We need Postgres¶17.1. It has MERGE.", 2, 2, "replaced 2"},
		"a number":                 {"The limit is¶15. It is fixed.", "The limit is¶17. It is fixed.", 2, 2, "replaced 2"},
		"a version in a heading":   {"## 15.2 upgrade", "## 17.1 upgrade", 1, 1, "replaced 1"},
		"a sign that is content":   {"Alert at¶    > 5 errors a minute.", "Alert at¶    5 errors a minute.", 2, 2, "replaced 2"},
		"slashes that are content": {"Write¶// before the host.", "Write¶before the host.", 2, 2, "replaced 2"},
		"rewrapped in a quote":     {"> We copy all the¶> rows in one go.", "> We copy all¶> the rows in¶> one go.", 1, 2, "same 1-3"},
		"rewrapped at a number":    {"We need Postgres¶15.2. It has MERGE.", "We need Postgres 15.2.¶It has MERGE.", 1, 2, "same 1-2"},
		"a longer number":          {"9. Run¶   ```¶   make¶   ```", "10. Run¶    ```¶    make¶    ```", 1, 4, "same 1-4"},
		"a heading's number":       {"## 2. Risks", "## 3. Risks", 1, 1, "same 1"},
		"a subheading's number":    {"## 2. Risks¶### 2.1 Locks", "## 3. Risks¶### 3.1 Locks", 2, 2, "same 2"},
		"a table's padding":        {"|a|b|¶|-|-|¶|1|2|", "| a | b |¶|---|---|¶| 1 | 2 |", 3, 3, "same 3"},
		"said twice, and now once": {"- Lock it¶- Lock it¶- Copy it", "- Lock it¶- Copy it", 2, 2, "changed 1"},
	})
}

func TestInCodeEveryByteCounts(t *testing.T) {
	checkEdits(t, false, map[string]edit{
		"CRLF to LF":            {"a\r¶b\r", "a¶b", 2, 2, "changed 2"},
		"CRLF kept":             {"a\r¶b\r", "new\r¶a\r¶b\r", 2, 2, "same 3"},
		"an empty line's CRLF":  {"a¶\r¶b", "a¶¶b", 2, 2, "changed 2"},
		"one byte":              {`caf\xE9`, `caf\xE8`, 1, 1, "replaced 1"},
		"trailing spaces":       {"a¶b  ", "a¶b", 2, 2, "changed 2"},
		"only spaces":           {"a¶  ¶b", "a¶¶b", 2, 2, "changed 2"},
		"spaces after the text": {"a¶  ¶b", "a¶¶b", 1, 2, "changed 1"},
		"an empty line above":   {"a¶¶b", "a¶b", 2, 3, "changed 2"},
		"one of two empty ones": {"a¶¶¶b", "a¶¶b", 2, 2, "changed 2"},
		"commented out":         {"a¶wipe()", "a¶// wipe()", 2, 2, "changed 2"},
		"past the end":          {"a", "a", 3, 4, "removed"},
	})
}

func TestOnlyWhatReplacedATextIsShownInItsPlace(t *testing.T) {
	const steps = "1. Add the table.¶2. Backfill during the quiet hours.¶3. Drop the old column."
	checkEdits(t, true, map[string]edit{
		"the step above is rewrapped":  {steps, "1. Add the table.¶2. Backfill during¶   the quiet hours.", 3, 3, "removed"},
		"the step above is edited":     {steps, "1. Add the table.¶2. Backfill the column at night.", 3, 3, "removed"},
		"the step above grows":         {steps, "1. Add the table.¶2. Backfill during the quiet hours.¶   Watch the lag.", 3, 3, "removed"},
		"the step above gets a detail": {steps, "1. Add the table.¶2. Backfill during the quiet hours.¶   - Watch the lag.", 3, 3, "removed"},
		"the step below is edited":     {steps, "1. Add the table.¶2. Drop the old column later.", 2, 2, "removed"},
		"the step below is renumbered": {steps, "1. Add the table.¶2. Drop the old column.", 2, 2, "removed"},
		"two steps go, and one comes":  {steps, "1. Add the table.¶2. Tell support.", 3, 3, "removed"},
		"a section comes in its place": {steps, "1. Add the table.¶2. Backfill during the quiet hours.¶¶## Risks¶¶None.", 3, 3, "removed"},
		"a like step is edited":        {"- Index the users table.¶- Index the orders table.", "- Index the users table by name.", 2, 2, "removed"},
		"an edited step moves there":   {"- Warn all of the teams.¶- Lock it.¶- Copy it.¶- Drop it.", "- Lock it.¶- Copy it.¶- Warn all of the teams first.", 4, 4, "removed"},
		"its last line is another's":   {"- We copy all rows of the table.¶- Then drop the¶  table.", "- We copy all rows of the¶  table.", 3, 3, "removed"},
		"a like step comes elsewhere":  {steps, "1. Add the table.¶2. Fill the new column.¶3. Backfill during¶   the quiet hours.", 3, 3, "removed"},
		"one for one":                  {steps, "1. Add the table.¶2. Backfill during the quiet hours.¶3. Wait a week.", 3, 3, "replaced 3"},
		"beside a rewrapped step":      {steps, "1. Add the table.¶2. Backfill during¶   the quiet hours.¶3. Wait a week.", 3, 3, "replaced 4"},
		"beside an edited step":        {steps, "1. Add the table.¶2. Backfill during the night.¶3. Keep the old column.", 3, 3, "replaced 3"},
		"in Japanese":                  {"1. 夜間に全件を移行する。¶2. 古い列を削除する。", "1. 夜間に全件を¶   少しずつ移行する。", 2, 2, "removed"},
	})
	checkEdits(t, false, map[string]edit{
		"the line above is edited":   {"f() {¶check(user, role)¶charge(user)¶}", "f() {¶check(user, role, now)¶}", 3, 3, "removed"},
		"the same edit in two cases": {"a:¶return err¶b:¶return err", "a:¶return wrap(err)¶b:¶return wrap(err)", 4, 4, "replaced 4"},
	})
}

func TestARemovedStepIsRemarkedOnUnderTheStepBeforeIt(t *testing.T) {
	before := []string{"1. Add the table.", "2. Backfill during the quiet hours.", "3. Drop the old column."}
	after := []string{"1. Add the table.", "2. Backfill during", "   the quiet hours."}
	if got, want := New(before, after, true).Follow(span(3, 3)), (Result{Changed: true, Near: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestATextHasMovedIfItsOrderWithTheTextAroundItIsNew(t *testing.T) {
	// section has a heading and that many items, and ends in an empty line.
	section := func(name string, items int) string {
		s := "## " + name + "¶"
		for i := range items {
			s += fmt.Sprintf("- Step %d of the part %s.¶", i, name)
		}
		return s + "¶"
	}
	a, b, c, long := section("A", 2), section("B", 2), section("C", 2), section("Long", 40)
	many := ""
	for i := range 10 {
		many += section(fmt.Sprint("S", i), 2)
	}
	const five = "We copy the rows¶of the first table¶in small batches¶so that nobody has¶to wait for a lock."
	checkEdits(t, true, map[string]edit{
		"the first heading of a swap":     {a + b + c, b + a + c, 1, 1, "moved 5"},
		"the second heading of a swap":    {a + b + c, b + a + c, 5, 5, "moved 1"},
		"below a swap":                    {a + b + c, b + a + c, 9, 9, "same 9"},
		"all of a swap":                   {a + b + c, b + a + c, 1, 7, "replaced 1-7"},
		"a long section's heading":        {long + a, a + long, 1, 1, "moved 5"},
		"a long section's middle":         {long + a, a + long, 20, 20, "moved 24"},
		"a small section that goes far":   {many + a, a + many, 41, 41, "moved 1"},
		"the stretch that it passes":      {many + a, a + many, 21, 22, "same 25-26"},
		"the items that one passes":       {long + "- Warn all of the teams.", "- Warn all of the teams.¶¶" + long, 20, 20, "same 22"},
		"a word that ends another step":   {"- Warn all of the teams.¶- Lock all rows.¶- Drop the¶  table.", "- Copy a¶  table.¶- Warn all of the teams.¶- Lock all rows.", 1, 1, "same 3"},
		"an insertion above":              {a + c, a + b + c, 5, 5, "same 9"},
		"a deletion above":                {a + b + c, a + c, 9, 9, "same 5"},
		"a long paragraph's middle":       {five + "¶¶Warn all of the teams.", "Warn all of the teams.¶¶" + five, 3, 3, "moved 5"},
		"past a paragraph that is edited": {"Lock the whole table.¶¶Warn all of the teams.", "Warn all of the teams now.¶¶Lock the whole table.", 1, 1, "moved 3"},
		"rewrapped on its way":            {"Lock the whole table.¶¶Warn all of the teams.", "Warn all of¶the teams.¶¶Lock the¶whole table.", 3, 3, "moved 1-2"},
		"past a very short item":          {"1. Lock¶2. Copy", "1. Copy¶2. Lock", 2, 2, "moved 1"},
	})
}
