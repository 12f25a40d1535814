package state

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

const pngHeader = "\x89PNG\r\n\x1a\n"

func TestImagesAreJudgedByContent(t *testing.T) {
	f := newFixture(t)
	for data, extension := range map[string]string{pngHeader: ".png", "\xff\xd8\xff": ".jpg", "GIF89a": ".gif", "RIFF0000WEBPVP8 ": ".webp"} {
		image, err := f.store.AddImage([]byte(data))
		f.must(err)
		stored, _, err := f.store.ReadImage(image.Asset)
		f.must(err)
		f.equal("stored", []any{image.Asset[64:], string(stored) == data}, "["+extension+" true]")
		f.do(Attach{Image: image})
	}
	for data, kind := range map[string]error{"": ErrInvalid, "<svg></svg>": ErrInvalid, pngHeader + strings.Repeat("x", MaxImage): ErrTooLarge} {
		_, err := f.store.AddImage([]byte(data))
		f.equal(kind.Error(), errors.Is(err, kind), "true")
	}
}

func TestOnlyStoredImagesAndWebAddressesAttach(t *testing.T) {
	f := newFixture(t)
	_, err := f.store.AddImage([]byte(pngHeader))
	f.must(err)
	f.overwrite(filepath.Join(f.store.Home(), "private.png"), pngHeader)
	f.refuses(ErrNotFound, "no stored image", Attach{Image: Image{Asset: "../private.png"}})
	for _, url := range []string{"file:///a.png", "javascript:go()", "https://", "https://e.example/a b"} {
		f.refuses(ErrInvalid, "http or https", Attach{Image: Image{URL: url}})
	}
	image := Image{URL: "https://e.example/a.png"}
	f.play(Attach{Image: image}, Attach{Image: image}, Detach{Image: image})
	f.equal("the note", f.draft(""), "<nil>")
}
