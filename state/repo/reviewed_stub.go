package repo

func reviewedTree(dir string) (string, error) {
	if root := workTree(dir); root != "" {
		return root, nil
	}
	return "", noRepository(dir)
}
