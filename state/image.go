package state

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// Image is a stored picture, or the address of one that is passed on and never fetched.
type Image struct {
	// Asset is the file's name under assets/.
	Asset string `json:"asset,omitempty"`
	URL   string `json:"url,omitempty"`

	unknown
}

var imageExtensions = map[string]string{"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp"}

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
	ext := imageExtensions[http.DetectContentType(data)]
	if ext == "" {
		return Image{}, invalid("That is not a PNG, JPEG, GIF or WebP image. Convert it to one of those.")
	}
	return Image{Asset: hash(string(data), imageNameLength/2) + ext}, nil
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
	if mediaType = http.DetectContentType(data); err != nil || imageExtensions[mediaType] == "" {
		return nil, "", notFound("There is no stored image %q. Attach it again.", clip(asset))
	}
	return data, mediaType, nil
}

func (s *Store) checkImage(image Image) error {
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
