package corpus

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// addState gives a stage the state that pipelines of every kind have. What is
// wrong with that is only the embedded compiler's failure: a driver is given
// the recording, and a command the module.
func (a *archive) addState(l *lazyInput, p *foz.Pipeline, stage *foz.Stage) {
	l.unoptimised = stage.Origin.Unoptimised()
	app, appErr := a.features()
	if appErr == nil {
		l.robust = stage.Robustness(app)
	}
	var layoutErr error
	l.layout, layoutErr = a.resolver.layout(stage.Owner.Layouts())
	l.refusal = refusalOf(cmp.Or(p.Refusal, appErr, layoutErr))
}

// errUnreadable marks an error in finding an object.
type errUnreadable struct{ error }

func refusalOf(err error) shader.Refusal {
	if err == nil {
		return shader.Refusal{}
	}
	kind := "invalid"
	if _, refused := errors.AsType[vkstate.Refusal](err); refused {
		kind = "unsupported"
	} else if _, missing := errors.AsType[errUnreadable](err); missing {
		kind = "unreadable"
	}
	return shader.Refusal{Kind: kind, Detail: err.Error()}
}

// readFeatures returns the application that the archive describes.
func (a *archive) readFeatures() (*vkstate.Application, error) {
	if a.application == nil {
		return vkstate.ParseApplication(nil)
	}
	o, err := a.resolver.object(*a.application)
	if err != nil {
		return nil, errUnreadable{err}
	}
	app, err := vkstate.ParseApplication(o.JSON)
	if err != nil {
		return nil, err
	}
	return app, app.Check()
}

// layout merges the layouts of a pipeline and its libraries. It returns nil if
// there are none.
func (r *resolver) layout(hashes []foz.Hash) (*shader.Layout, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	return r.layouts.get(fmt.Sprint(hashes), func() (*shader.Layout, error) {
		merged := new(shader.Layout)
		for _, hash := range hashes {
			if err := r.addSets(merged, hash); err != nil {
				return nil, err
			}
		}
		return merged, nil
	})
}

func (r *resolver) addSets(merged *shader.Layout, hash foz.Hash) error {
	layout, err := r.checked(foz.Key{Tag: foz.TagLayout, Hash: hash})
	if err != nil {
		return err
	}
	for i, hash := range layout.SetLayouts() {
		if i == len(merged.Sets) {
			merged.Sets = append(merged.Sets, nil)
		}
		if hash == 0 || len(merged.Sets[i]) > 0 {
			continue
		}
		set, err := r.object(foz.Key{Tag: foz.TagSetLayout, Hash: hash})
		if err != nil {
			return err
		}
		merged.Sets[i], err = set.Bindings()
		if err != nil {
			return err
		}
	}
	return nil
}

// checked returns a layout or a sampler, if the embedded compiler can take it
// and all that it refers to.
func (r *resolver) checked(key foz.Key) (*foz.Object, error) {
	o, err := r.object(key)
	if err != nil {
		return nil, errUnreadable{err}
	}
	for _, needed := range o.Needs {
		// A sampler comes before a set layout, and that before a pipeline's.
		if needed.Tag >= key.Tag {
			return nil, fmt.Errorf("%s refers to %s", key, needed)
		}
		if _, err := r.checked(needed); err != nil {
			return nil, err
		}
	}
	return o, o.Check()
}
