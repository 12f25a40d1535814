GO ?= go

.PHONY: build install demo test lint clean

build:
	CGO_ENABLED=0 $(GO) build -o bin/yourcall ./cmd/yourcall

install:
	CGO_ENABLED=0 $(GO) install ./cmd/yourcall

demo: build
	bin/yourcall demo

# TESTFLAGS=-race adds the race detector, as CI does.
test:
	$(GO) test $(TESTFLAGS) ./...

lint:
	$(GO) vet ./...
	golangci-lint run ./...

clean:
	rm -rf bin dist
