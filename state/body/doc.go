// Package body reads what an agent wrote, the one way that every view and export
// reads it. Start at [Parse].
package body
