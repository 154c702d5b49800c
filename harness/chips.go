package harness

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var chipName = regexp.MustCompile(`^\w+$`)

// ParseChips reads a list such as "navi21,navi31".
func ParseChips(list string) (chips []string, err error) {
	for chip := range strings.SplitSeq(strings.ToLower(list), ",") {
		if !chipName.MatchString(chip) {
			return nil, fmt.Errorf("%q is no chip: write a list such as navi21,navi31", chip)
		}
		if slices.Contains(chips, chip) {
			return nil, fmt.Errorf("%s is in the list twice", chip)
		}
		chips = append(chips, chip)
	}
	return chips, nil
}

// NameOnChip returns the name of a run or a series on a chip, which may be empty.
func NameOnChip(name, chip string) string {
	if chip == "" {
		return name
	}
	return name + "-" + chip
}

// OnChips returns the sides on the first chip, then on the second, and so on. An
// empty chip is a configuration's own.
func OnChips(chips []string, sides ...Side) (all []Side, err error) {
	for _, chip := range chips {
		for _, side := range sides {
			c, err := side.Config.OnChip(chip)
			if err != nil {
				return nil, err
			}
			all = append(all, Side{NameOnChip(side.Name, chip), c})
		}
	}
	return all, nil
}
