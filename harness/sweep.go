package harness

import (
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
)

// Sweep returns a side for each value of an option of the embedded compiler,
// the default first. Each is named after its configuration.
func Sweep(option string) (sides []Side, err error) {
	var names []string
	for _, o := range compiler.Options() {
		names = append(names, o.Name)
		if o.Name != option {
			continue
		}
		for _, value := range o.Values {
			c, err := ParseConfig(o.Name + "=" + value)
			if err != nil {
				return nil, err
			}
			sides = append(sides, Side{c.String(), c})
		}
		return sides, nil
	}
	return nil, fmt.Errorf("unknown option %q: choose one of %s", option, strings.Join(names, ", "))
}
