// Package secret is the one rule for which files look like secrets. The team server shares
// none, a diff leaves out an untracked one, and no export holds one.
package secret

import (
	"crypto/x509"
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Is reports whether a file looks like a secret, by its path or by its content.
func Is(file, content string) bool { return Named(file) || holdsKey(content) }

// Named reports whether a file's name alone makes it a secret.
func Named(file string) bool {
	name := strings.Trim(strings.ToLower(path.Base(file)), "~#") // Editors put these around the name of their copy.
	switch strings.ToLower(path.Base(path.Dir(file))) + "/" + name {
	case ".kube/config", ".docker/config.json", "gh/hosts.yml":
		return true
	}
	if slices.ContainsFunc(strings.Split(name, "."), marksPattern) {
		return false
	}
	original, _, _ := strings.Cut(name, " copy")
	for _, copied := range []string{".bak", ".backup", ".old", ".orig", ".local"} {
		original = strings.TrimSuffix(original, copied)
	}
	return isSecretName(original) || original == "env" && name != original
}

func isSecretName(name string) bool {
	switch name {
	case ".envrc", ".flaskenv", ".dev.vars", ".secrets", ".netrc", "_netrc", ".pgpass", ".npmrc", ".pypirc", ".git-credentials", ".htpasswd",
		".s3cfg", ".my.cnf", ".vault-token", "kubeconfig", "credentials", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519":
		return true
	}
	switch path.Ext(name) {
	// A raw key and a key store have nothing in their content to be known by.
	case ".env", ".key", ".p12", ".pfx", ".jks", ".keystore", ".tfvars", ".tfstate", ".kubeconfig":
		return true
	case ".json", ".yaml", ".yml", ".toml", ".ini":
		stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
		if stem == "secrets" || stem == "credentials" || strings.HasPrefix(stem, "client_secret") {
			return true
		}
	}
	rest, found := strings.CutPrefix(name, ".env")
	return found && strings.IndexAny(rest, ".-_ ") == 0
}

// marksPattern knows the words by which a name says that the file only shows what a real one looks like.
// Only the last word of a part counts, since schema-registry.env is a real one.
func marksPattern(part string) bool {
	word := part[strings.LastIndexAny(part, "-_")+1:]
	return slices.Contains([]string{"example", "sample", "template", "tmpl", "tpl", "dist", "schema"}, word)
}

// keyText wants a key's header to start the file, or the key to follow it. Code and manuals only mention the header.
var keyText = sync.OnceValue(func() *regexp.Regexp {
	const (
		header = `-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}`
		// In JSON, YAML and code, a key's lines are parted by escapes, quotes and the signs that join strings.
		gap   = `(?:\\[rn]|[\s"'` + "`" + `+,\\#/*>])*`
		field = `[A-Za-z-]+: [^\n\\]*` + gap
	)
	return regexp.MustCompile(`\A\s*` + header + `|` + header + gap + `(?:` + field + `)*[A-Za-z0-9+/]{40}|` +
		`\APuTTY-User-Key-File-\d|AGE-SECRET-KEY-1[0-9A-Z]{58}`)
})

func holdsKey(content string) bool {
	decoded, err := text.Decode([]byte(content))
	if err != nil && isBinaryKey(content) {
		return true
	}
	return holdsKeyText(decoded) || holdsEncodedKey(decoded)
}

func holdsKeyText(decoded string) bool {
	mentions := func(words string) bool { return strings.Contains(decoded, words) }
	return slices.ContainsFunc([]string{"PRIVATE KEY", "PuTTY-", "AGE-SECRET-KEY"}, mentions) && keyText().MatchString(decoded)
}

// holdsEncodedKey finds a key's text in Base64, as a kubeconfig and a Kubernetes Secret have it.
func holdsEncodedKey(content string) bool {
	const (
		begin = "LS0tLS1CRUdJTi" // -----BEGIN
		// enough covers the header and the start of the key, which a manual's example leaves out.
		enough = 120
	)
	for _, after := range strings.Split(content, begin)[1:] {
		start := begin + after[:min(len(after), enough-len(begin))]
		decoded, err := base64.StdEncoding.DecodeString(start)
		if err == nil && len(start) == enough && holdsKeyText(string(decoded)) {
			return true
		}
	}
	return false
}

// isBinaryKey knows the three forms of a private key in DER.
func isBinaryKey(content string) bool {
	const sequence, longest = "\x30", 16 << 10
	if !strings.HasPrefix(content, sequence) || len(content) > longest {
		return false
	}
	der := []byte(content)
	_, notPKCS8 := x509.ParsePKCS8PrivateKey(der)
	_, notRSA := x509.ParsePKCS1PrivateKey(der)
	_, notEC := x509.ParseECPrivateKey(der)
	return notPKCS8 == nil || notRSA == nil || notEC == nil
}
