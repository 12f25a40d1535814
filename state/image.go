package state

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/imagefile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// Image is a stored picture, or the address of one that is passed on and never fetched.
type Image struct {
	// Asset is the file's name under assets/.
	Asset string `json:"asset,omitempty"`
	URL   string `json:"url,omitempty"`

	unknown
}

var mediaTypes = map[string]string{".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp", imagefile.SVG: "image/svg+xml"}

// MediaType returns that of a stored image, by its name.
func MediaType(asset string) string { return mediaTypes[filepath.Ext(asset)] }

func assetName(data []byte, extension string) string {
	return hash(string(data), imageNameLength/2) + extension
}

// isAsset reports whether a name is one that a stored image could have.
func isAsset(name string) bool {
	sum, _, _ := strings.Cut(name, ".")
	return len(sum) == imageNameLength && safeID(sum) && mediaTypes[name[len(sum):]] != ""
}

// AddImage stores a picture, judged by its content and its size.
func (s *Store) AddImage(data []byte) (Image, error) {
	image, err := imageOf(data)
	if err != nil {
		return Image{}, err
	}
	return image, refusal.NotSaved(atomicfile.Write(s.home.Assets(image.Asset), data, 0o600))
}

// imageOf returns the image that data would be stored as.
func imageOf(data []byte) (Image, error) {
	if len(data) > MaxImage {
		return Image{}, tooLarge("The image is over the limit of 10 MiB. Scale it down.")
	}
	ext := imagefile.Raster(data)
	if ext == "" {
		return Image{}, invalid("That is not a PNG, JPEG, GIF or WebP image. Convert it to one of those.")
	}
	return Image{Asset: assetName(data, ext)}, nil
}

// ImagePath returns where a stored image is, or else its URL.
func (s *Store) ImagePath(image Image) string {
	if image.Asset == "" {
		return image.URL
	}
	return s.home.Assets(image.Asset)
}

// ReadImage returns a stored image and its media type.
func (s *Store) ReadImage(asset string) (data []byte, mediaType string, err error) {
	root, err := os.OpenRoot(s.home.Assets())
	if err == nil {
		defer root.Close()
		data, err = root.ReadFile(asset)
	}
	if err != nil || MediaType(asset) == "" || cmp.Or(imagefile.Raster(data), imagefile.SVG) != filepath.Ext(asset) {
		return nil, "", notFound("There is no stored image %q. Attach it again.", clip(asset))
	}
	return data, MediaType(asset), nil
}

func (s *Store) checkImage(image Image) error {
	if filepath.Ext(image.Asset) == imagefile.SVG {
		return invalid("An SVG cannot be attached. Convert it to a PNG.")
	}
	if image.URL == "" {
		if filepath.IsLocal(image.Asset) {
			markUsed(s.home.Assets(image.Asset))
		}
		_, _, err := s.ReadImage(image.Asset)
		return err
	}
	return checkImageURL(image)
}

func checkImageURL(image Image) error {
	u, err := url.Parse(image.URL)
	if err != nil || image.Asset != "" || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" ||
		len(image.URL) > 4096 || image.URL != strings.Join(strings.Fields(image.URL), "") {
		return invalid("%q is not an image's address. Give an http or https URL of at most 4,096 characters.", clip(image.URL))
	}
	return nil
}

func (i Image) same(other Image) bool { return i.Asset == other.Asset && i.URL == other.URL }
