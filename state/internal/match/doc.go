// Package match tells whether two questions are the same, near, or unrelated.
//
// A wrong automatic answer is worse than none. So [Question.Same] sets aside
// only what cannot change an answer, and whatever it is unsure of counts as a
// difference. [Question.Near] only makes suggestions, and is loose.
package match
