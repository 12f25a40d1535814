// Package jsonrpc puts right, on the messages' way to mcp-go and back, what that lacks of the specification.
// It answers a request that was cancelled, takes no batches, and reads messages of any size.
// Each transport has its start: [Stdio], [Streamable] and [SSEStreams].
package jsonrpc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

const (
	// lastWithBatches is the last version of the protocol that has them.
	lastWithBatches = "2025-03-26"
	// MaxBatch is the most messages in one.
	MaxBatch = 100
)

// envelope is what the transports need to know of a message.
type envelope struct {
	JSONRPC string             `json:"jsonrpc"`
	ID      protocol.RequestId `json:"id"`
	Method  string             `json:"method"`
	Params  struct {
		RequestID       protocol.RequestId `json:"requestId"`
		ProtocolVersion string             `json:"protocolVersion"`
		// From 2026-07-28 there is no initialize, and each request names its version.
		Meta struct {
			Version string `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`
}

// readEnvelope returns what it can. The library reports what is wrong with a message.
func readEnvelope(message []byte) (e envelope) {
	_ = json.Unmarshal(message, &e)
	return e
}

func (e envelope) isRequest() bool { return e.Method != "" && !e.ID.IsNil() }

func (e envelope) cancels() bool { return e.Method == string(protocol.MethodNotificationCancelled) }

func invalidRequest(why string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, protocol.INVALID_REQUEST, why)
}

// rpcBatch is a JSON array of messages, and the responses to it so far.
type rpcBatch struct {
	messages, responses [][]byte
	// refusal answers the whole of a batch that cannot be taken.
	refusal []byte
	// awaited counts the requests that are still to be answered.
	awaited int
}

func isAfterBatches(message json.RawMessage) bool {
	return readEnvelope(message).Params.Meta.Version > lastWithBatches
}

// readBatch returns nil for anything but a JSON array. Version is the protocol's.
func readBatch(data []byte, version string) *rpcBatch {
	var elements []json.RawMessage
	switch {
	case !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) || json.Unmarshal(data, &elements) != nil:
		return nil
	case version > lastWithBatches || slices.ContainsFunc(elements, isAfterBatches):
		return &rpcBatch{refusal: invalidRequest("MCP has no batches after " + lastWithBatches + ". Send one message at a time.")}
	case len(elements) == 0 || len(elements) > MaxBatch:
		return &rpcBatch{refusal: invalidRequest(fmt.Sprintf("A batch has 1 to %d messages.", MaxBatch))}
	}
	b := new(rpcBatch)
	for _, element := range elements {
		switch e := readEnvelope(element); {
		case e.JSONRPC != protocol.JSONRPC_VERSION || e.Method == "" && e.ID.IsNil():
			b.responses = append(b.responses, invalidRequest("That is no JSON-RPC 2.0 message."))
		case e.Method == string(protocol.MethodInitialize):
			return &rpcBatch{refusal: invalidRequest("initialize cannot be part of a batch. Send it alone.")}
		default:
			b.messages = append(b.messages, element)
		}
	}
	return b
}

// reply returns the answer to the batch, or nil while it is incomplete, and if nothing in it takes one.
func (b *rpcBatch) reply() []byte {
	if b.awaited > 0 || len(b.responses) == 0 {
		return b.refusal
	}
	return slices.Concat([]byte("["), bytes.Join(b.responses, []byte(",")), []byte("]"))
}

// requests follows those of one connection whose responses all share a stream: stdio, or SSE.
type requests struct {
	mu      sync.Mutex
	version string
	open    map[string]*openRequest
}

type openRequest struct {
	cancelled bool
	// batch is nil for a request that came alone, and once it is cancelled.
	batch *rpcBatch
}

// receive returns the messages to hand to the library for data, and any to send the client now.
func (r *requests) receive(data []byte) (messages, replies [][]byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := readBatch(data, r.version)
	var finished []*rpcBatch
	if messages = [][]byte{data}; b != nil {
		messages, finished = b.messages, []*rpcBatch{b}
	}
	for _, message := range messages {
		if shortened := r.follow(readEnvelope(message), b); shortened != nil && !slices.Contains(finished, shortened) {
			finished = append(finished, shortened)
		}
	}
	for _, b := range finished {
		if reply := b.reply(); reply != nil {
			replies = append(replies, reply)
		}
	}
	return messages, replies
}

// follow notes a message that came in a batch, or alone for nil. If it cancels a part of a batch, it returns that batch.
func (r *requests) follow(e envelope, in *rpcBatch) (shortened *rpcBatch) {
	if e.Method == string(protocol.MethodInitialize) {
		r.version = e.Params.ProtocolVersion
	} else if e.Params.Meta.Version != "" {
		r.version = e.Params.Meta.Version
	}
	if request := r.open[e.Params.RequestID.String()]; e.cancels() && request != nil {
		shortened = request.batch
		*request = openRequest{cancelled: true}
		if shortened != nil {
			shortened.awaited--
		}
	}
	if e.isRequest() && r.open[e.ID.String()] == nil { // The library refuses an id that is in use.
		if r.open == nil {
			r.open = map[string]*openRequest{}
		}
		r.open[e.ID.String()] = &openRequest{batch: in}
		if in != nil {
			in.awaited++
		}
	}
	return shortened
}

// send returns what the client gets for a message of the library's: that, nothing, or the batch that it completes.
func (r *requests) send(message []byte) []byte {
	e := readEnvelope(message)
	r.mu.Lock()
	defer r.mu.Unlock()
	request := r.open[e.ID.String()]
	if e.Method != "" || request == nil {
		return message
	}
	delete(r.open, e.ID.String())
	switch b := request.batch; {
	case request.cancelled:
		return nil
	case b != nil:
		b.responses = append(b.responses, bytes.Clone(message))
		b.awaited--
		return b.reply()
	}
	return message
}
