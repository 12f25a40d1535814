# docs/releasing.md says what to set before the first release.
version: 2
project_name: yourcall

before:
  hooks:
    - make extras

builds:
  - main: ./cmd/yourcall
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "yourcall_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: bin/extras/THIRD_PARTY_NOTICES, strip_parent: true }
      - { src: bin/extras/completions/*, dst: completions }
      - { src: bin/extras/man/*, dst: man }

checksum:
  name_template: checksums.txt

nfpms:
  - formats: [deb, rpm]
    description: Answer your coding agent's questions with a key each
    homepage: https://github.com/yourcall-mcp/yourcall
    maintainer: The yourcall project
    license: MIT
    section: devel
    suggests: [tmux]
    contents:
      - { src: bin/extras/completions/yourcall.bash, dst: /usr/share/bash-completion/completions/yourcall }
      - { src: bin/extras/completions/yourcall.fish, dst: /usr/share/fish/vendor_completions.d/yourcall.fish }
      - { src: bin/extras/completions/yourcall.zsh, dst: /usr/share/zsh/vendor-completions/_yourcall, packager: deb }
      - { src: bin/extras/completions/yourcall.zsh, dst: /usr/share/zsh/site-functions/_yourcall, packager: rpm }
      - { src: bin/extras/man/yourcall.1.gz, dst: /usr/share/man/man1/yourcall.1.gz }
      - { src: LICENSE, dst: /usr/share/doc/yourcall/copyright }
      - { src: bin/extras/THIRD_PARTY_NOTICES, dst: /usr/share/doc/yourcall/THIRD_PARTY_NOTICES }

homebrew_casks:
  - description: Answer your coding agent's questions with a key each
    homepage: https://github.com/yourcall-mcp/yourcall
    repository:
      owner: yourcall-mcp
      name: homebrew-tap
      token: "{{ .Env.HOMEBREW_TAP_TOKEN }}"
    skip_upload: auto # A pre-release stays out of the tap.
    manpages: [man/yourcall.1.gz]
    completions:
      bash: completions/yourcall.bash
      zsh: completions/yourcall.zsh
      fish: completions/yourcall.fish
    caveats: |
      Run `yourcall setup` to connect your coding agents.
      Before you uninstall, run `yourcall setup --remove`. It disconnects them, and gives
      the command that removes each plugin. Your threads and settings stay in ~/.yourcall.
    # The binary is not notarised, so macOS would refuse to run it. GoReleaser's own hooks write
    # `postflight`, which Homebrew deprecates. The inner braces are for Homebrew to fill in.
    custom_block: |
      postflight_steps do
        on_macos do
          run "/usr/bin/xattr", args: ["-dr", "com.apple.quarantine", "{{ "{{staged_path}}" }}/yourcall"]
        end
      end

release:
  github:
    owner: yourcall-mcp
    name: yourcall
  prerelease: auto
