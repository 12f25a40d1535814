package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestNames(t *testing.T) {
	const secrets = ".env api/.env .ENV .env.local .env.production .env-staging .env_old .env~ prod.env prod.env.bak .envrc .envrc.local " +
		".dev.vars .netrc .pgpass id_ed25519 certs/server.key store.p12 schema-registry.env template_service.env " +
		".aws/credentials credentials.json config/secrets.yml secrets.prod.yaml .streamlit/secrets.toml terraform.tfvars terraform.tfstate.backup " +
		"kubeconfig .kube/config env.local #.env# .env\x00copy .env\x00(1) prod.env\x00copy\x002"
	const others = ".env.example .env.sample .env.local.template example.env .env.dist .env-example prod_sample.env env.go env .environment docs/env.md " +
		"vite-env.d.ts .env/notes.md id_ed25519.pub keys.go credentials.go docs/secrets.md secrets.example.yaml terraform.tfvars.example app/config config.json"
	for names, want := range map[string]bool{secrets: true, others: false} {
		for name := range strings.FieldsSeq(names) {
			if Is(strings.ReplaceAll(name, "\x00", " "), "A=1\n") != want {
				t.Errorf("%s: want %t", name, want)
			}
		}
	}
}

func TestAPrivateKeyIsKnownByItsContent(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	der, _ := x509.MarshalPKCS8PrivateKey(private)
	public, _ := x509.MarshalPKIXPublicKey(private.Public())
	armoured := func(kind string, headers map[string]string) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Headers: headers, Bytes: der}))
	}
	key := armoured("PRIVATE KEY", nil)
	header, _, _ := strings.Cut(key, "\n")
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(key)
	for content, want := range map[string]bool{
		key: true, string(der): true, utf16: true,
		"\uFEFF" + strings.ReplaceAll(key, "\n", "\r\n"):                                      true,
		header + "\nshort\n":                                                                  true,
		armoured("CERTIFICATE", nil) + armoured("OPENSSH PRIVATE KEY", nil):                   true,
		"# Notes\n" + armoured("RSA PRIVATE KEY", map[string]string{"Proc-Type": "4,LOCKED"}): true,
		"x\n" + armoured("PGP PRIVATE KEY BLOCK", nil):                                        true,
		`{"private_key": ` + strconv.Quote(key) + `}`:                                         true,
		"tls:\n  key: |\n    " + strings.ReplaceAll(key, "\n", "\n    "):                      true,
		"ca: " + encoded(armoured("CERTIFICATE", nil)) + "\nkey: " + encoded(key):             true,
		"PuTTY-User-Key-File-3: ssh-ed25519\n":                                                true,
		"# made today\nAGE-SECRET-KEY-1" + strings.Repeat("Q", 58):                            true,

		armoured("PUBLIC KEY", nil): false, armoured("CERTIFICATE", nil): false, string(public): false,
		"A key starts with `" + header + "`, and must never be committed.": false,
		"ca: " + encoded(armoured("CERTIFICATE", nil)):                     false,
		"key: " + encoded(header) + "...":                                  false,
		"Paste it here:\n\n" + header + "\n...\n":                          false,
	} {
		if Is("notes.example.txt", content) != want {
			t.Errorf("want %t for %q", want, content)
		}
	}
}
