package web

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"github.com/yourcall-mcp/yourcall/state"
)

// postImage stores the body, or the first file of a form. What the request calls it does not count.
func (s *server) postImage(w http.ResponseWriter, r *http.Request, _ state.Ref) error {
	data, err := readBody(r.Body)
	if err != nil {
		return err
	}
	if mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		if data, err = firstFile(multipart.NewReader(bytes.NewReader(data), params["boundary"])); err != nil {
			return problemf(http.StatusBadRequest, "The form has no file. Send the image as a file field, or as the whole body.")
		}
	}
	image, err := s.store.AddImage(data)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, map[string]string{"asset": image.Asset, "path": s.store.ImagePath(image)})
}

func firstFile(form *multipart.Reader) ([]byte, error) {
	for {
		part, err := form.NextPart()
		if err != nil {
			return nil, err
		}
		if part.FileName() != "" {
			return io.ReadAll(io.LimitReader(part, state.MaxImage+1))
		}
	}
}

func (s *server) image(w http.ResponseWriter, r *http.Request) error {
	data, mediaType, err := s.store.ReadImage(r.PathValue("name"))
	if err == nil {
		writeImage(w, mediaType, data)
	}
	return err
}

// writeImage answers for an address that names the content. The policy is for an SVG
// that is opened by itself: it then has no origin, runs no script and loads nothing.
func writeImage(w http.ResponseWriter, mediaType string, data []byte) {
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'none'")
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	_, _ = w.Write(data)
}
