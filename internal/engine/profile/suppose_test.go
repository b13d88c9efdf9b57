package profile_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
)

func TestEveryTraitIsTried(t *testing.T) {
	tried := []string{
		"WholeSeconds", "MutablePriority", "LateFailures", "FailNominates", "FreedNodeWakes", "WholeGroups", "Compare",
		"GroupRejectionClears", "PodEvents", "Profiles",
	}
	for _, s := range profile.Suppositions {
		name, _, _ := strings.Cut(s.Trait, " ")
		p, _ := profile.Profile{}.Supposing(s.Trait)
		field := reflect.ValueOf(p.Traits)
		for part := range strings.SplitSeq(name, ".") {
			field = reflect.Indirect(field).FieldByName(part)
		}
		if field.IsZero() {
			t.Errorf("supposing %s leaves it unset", s.Trait)
		}
		tried = append(tried, name)
	}
	for prefix, traits := range map[string]reflect.Type{"": reflect.TypeFor[model.Traits](), "Keys.": reflect.TypeFor[model.KeyTraits]()} {
		for _, field := range reflect.VisibleFields(traits) {
			if !slices.Contains(tried, prefix+field.Name) {
				t.Errorf("no supposition tries %s", prefix+field.Name)
			}
		}
	}
}
