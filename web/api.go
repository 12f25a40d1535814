package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

func readBody(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(r)
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		return nil, errTooLarge
	} else if err != nil {
		return nil, problemf(http.StatusBadRequest, "The request was cut short (%v). Send it again.", err)
	}
	return data, nil
}

// readJSON decodes a request strictly, so that a misspelt field cannot pass for an absent one.
func readJSON(r *http.Request, into any) error {
	data, err := readBody(r.Body)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return err
	}
	// Decoded, an object takes many times the bytes that it took to send. A text can hold no more braces than it has bytes.
	if bytes.Count(data, []byte("{")) > 2*state.MaxText {
		return problemf(http.StatusRequestEntityTooLarge, "The request has too many values. The limits are 256 KiB of text and 50 images.")
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	err = d.Decode(into)
	if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
		err = errors.New(strings.TrimSpace(wrong.Field + " cannot be a JSON " + wrong.Value))
	} else if err == nil && len(bytes.TrimSpace(data[d.InputOffset():])) > 0 {
		err = errors.New("there is text after its end")
	}
	if err != nil {
		return problemf(http.StatusBadRequest, "The body is not the JSON object that this request takes: %.200s.", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func (s *server) listSessions(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, s.store.List(true))
}

func (s *server) getSession(w http.ResponseWriter, r *http.Request) error {
	snap, err := s.load(r)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, snap)
}

// changed is the answer to a request that changes a session: the session, and what came of the request.
type changed struct {
	*state.Snapshot
	Sent []state.ThreadID `json:"sent,omitempty"`
	Held []state.ThreadID `json:"held,omitempty"`
	// Thread is the one that a review or a question was started in.
	Thread state.ThreadID `json:"thread,omitempty"`
	// Rev is the revision of the draft's text, for the next request's base.
	Rev *int `json:"rev,omitempty"`
}

func (s *server) doAndAnswer(w http.ResponseWriter, ref state.Ref, actions ...state.Action) error {
	outcome, err := s.store.Do(ref, state.Browser, actions...)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, changed{Snapshot: outcome.Snapshot, Sent: outcome.Sent, Held: outcome.Held, Thread: outcome.Started})
}

func (s *server) patchOption(w http.ResponseWriter, r *http.Request, snap *state.Snapshot, t *state.Thread) error {
	number := strings.TrimPrefix(strings.ToUpper(r.PathValue("option")), string(t.ID)+".")
	n, _ := strconv.Atoi(number)
	option := t.Option(t.ID.Option(n))
	if option == nil {
		return problemf(http.StatusNotFound, "%s has no option %.20s. It has %d, counted from 1.", t.ID, number, len(t.Options))
	}
	var body struct{ Status, Reason string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	switch status := state.OptionStatus(strings.ToLower(body.Status)); {
	case status == state.Recommended:
		return s.doAndAnswer(w, snap.Ref, state.Recommend{Option: option.ID, Reason: body.Reason})
	case status == state.Eliminated:
		return s.doAndAnswer(w, snap.Ref, state.Eliminate{Option: option.ID, Reason: body.Reason})
	case status != state.Selected:
		return problemf(http.StatusBadRequest, "The status must be recommended, eliminated or selected.")
	case option.Status == state.Selected:
		return s.doAndAnswer(w, snap.Ref)
	}
	return s.doAndAnswer(w, snap.Ref,
		state.Choose{Thread: t.ID, Choices: []string{string(option.ID)}},
		state.Write{Thread: t.ID, Text: body.Reason, Base: unseen},
		state.Send{Threads: []state.ThreadID{t.ID}})
}

// unseen is a base that no text has, so a write with it keeps whatever is there.
const unseen = -1

func (s *server) putDraft(w http.ResponseWriter, r *http.Request, snap *state.Snapshot, t *state.Thread) error {
	var body struct {
		Choices *[]string
		Text    *string
		Base    *int
		Status  *state.Status
		Images  []state.Image
	}
	if err := readJSON(r, &body); err != nil {
		return err
	}
	var actions []state.Action
	if body.Choices != nil {
		actions = append(actions, state.Choose{Thread: t.ID, Choices: *body.Choices})
	}
	// A script that gives no base has seen its own last text, and nobody else's.
	key, base := snap.ID+"/"+string(t.ID), unseen
	if body.Base != nil {
		base = *body.Base
	} else if rev, ok := s.scripted.Load(key); ok {
		base = rev.(int)
	}
	if body.Text != nil { // A script's words are an answer, even with a question mark.
		actions = append(actions, state.Write{Thread: t.ID, Text: *body.Text, Base: base}, state.AskBack{Thread: t.ID, Off: true})
	}
	if body.Status != nil {
		actions = append(actions, state.Mark{Thread: t.ID, Status: *body.Status})
	}
	for _, image := range body.Images {
		actions = append(actions, state.Attach{Thread: t.ID, Image: image})
	}
	_, revBefore := snap.Drafts.Of(t.ID).TextAt("")
	outcome, err := s.store.Do(snap.Ref, state.Browser, actions...)
	if err != nil {
		return err
	}
	text, rev := outcome.Drafts.Of(t.ID).TextAt("")
	if body.Base == nil && body.Text != nil && text == *body.Text && rev != revBefore {
		s.scripted.Store(key, rev)
	}
	return writeJSON(w, http.StatusOK, changed{Snapshot: outcome.Snapshot, Rev: &rev})
}

func (s *server) postSend(w http.ResponseWriter, r *http.Request, ref state.Ref) error {
	var body struct{ IDs []string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	var send state.Send
	for _, text := range body.IDs {
		id, err := state.ParseThreadID(text)
		if err != nil {
			return err
		}
		send.Threads = append(send.Threads, id)
	}
	return s.doAndAnswer(w, ref, send)
}
