//go:build !linux

package amdgpu

import (
	"errors"

	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// StandIn fails, since there is no such kernel to stand in for.
func StandIn(bool) (dispatch.Listener, error) { return nil, errors.New("RADV's code needs Linux") }
