GO ?= go

.PHONY: build install demo test lint lint-web bundle extras snapshot clean

build: bundle
	CGO_ENABLED=0 $(GO) build -o bin/yourcall ./cmd/yourcall

install: bundle
	CGO_ENABLED=0 $(GO) install ./cmd/yourcall

demo: build
	bin/yourcall demo

# TESTFLAGS=-race adds the race detector, as CI does.
test: bundle
	$(GO) test $(TESTFLAGS) ./...

lint: lint-web
	$(GO) vet ./...
	golangci-lint run ./...

# Mermaid and Tailwind go into the binary when npm can fetch them. Without them
# it still builds, and its pages load the same pinned files from a CDN.
bundle:
	@if command -v npm >/dev/null && $(MAKE) --no-print-directory -s web/static/bundled; then :; else \
		echo "Mermaid and Tailwind are not bundled: that needs npm. The browser will load them from a CDN." >&2; fi

web/static/bundled: web/libraries.json web/bundle.js web/node_modules
	node web/bundle.js

web/node_modules: web/package.json web/package-lock.json
	cd web && npm ci --loglevel=error
	touch $@

lint-web: web/node_modules
	cd web && npm run --silent lint && npm run --silent types

# What a release holds beside the binary. A release always has the libraries, so here bundling must not fail.
extras: web/static/bundled
	CGO_ENABLED=0 $(GO) build -trimpath -o bin/yourcall ./cmd/yourcall
	mkdir -p bin/extras/completions bin/extras/man
	for shell in bash zsh fish; do bin/yourcall completion $$shell >bin/extras/completions/yourcall.$$shell || exit; done
	bin/yourcall man >bin/extras/man/yourcall.1
	gzip -9nf bin/extras/man/yourcall.1
	.ci/notices >bin/extras/THIRD_PARTY_NOTICES

# Every platform's release, in dist/. It publishes nothing.
snapshot:
	goreleaser release --snapshot --clean

clean:
	rm -rf bin dist web/node_modules web/static/bundled
