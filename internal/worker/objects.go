package worker

import (
	"errors"
	"os"

	"github.com/queueconform/queueconform/target"
)

// ObjectsEnv names a file with the text of --objects. That flag changes a target's steps, so a worker needs it before its [Hello].
const ObjectsEnv = "QUEUECONFORM_OBJECTS"

// WithObjects returns the target whose traces start from the objects of --objects, or tgt if that flag was not given.
func WithObjects(tgt target.Target) (target.Target, error) {
	path := os.Getenv(ObjectsEnv)
	if path == "" {
		return tgt, nil
	}
	if tgt.System == nil || tgt.System.WithObjects == nil {
		return tgt, errors.New("this target cannot start from the objects of --objects; that flag is for kueue-scheduler@")
	}
	manifests, err := os.ReadFile(path)
	if err != nil {
		return tgt, err
	}
	return tgt.System.WithObjects(string(manifests)), nil
}
