package jsonrpc

import "testing"

func TestTheIDOfAnOversizedRequestIsFound(t *testing.T) {
	for request, want := range map[string]string{
		`{"id":7,"params":{"id":8}}`:                                      `7`,
		`{"params":{"a":"}\",\"id\":9","b":[{"id":1}]}, "id" : "x,\"y" }`: `"x,\"y"`,
		`{"method":"notifications/x","params":{"id":3}}`:                  `null`,
	} {
		var f idFinder
		for i := range len(request) {
			f.scan([]byte{request[i]})
		}
		if got := f.id(); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}
