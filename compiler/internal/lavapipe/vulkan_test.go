//go:build linux

package lavapipe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/submit"
	"github.com/shaderstat/shaderstat/internal/testenv"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// openDevice names lavapipe to the loader, so that no other driver is touched.
var openDevice = sync.OnceValues(func() (*vk.Device, error) {
	manifests, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json") // the pattern is sound
	if manifests == nil {
		return nil, errors.New("lavapipe, from mesa-vulkan-drivers, is not installed")
	}
	err := errors.Join(os.Setenv("VK_DRIVER_FILES", strings.Join(manifests, ":")), os.Setenv("MESA_SHADER_CACHE_DISABLE", "true"))
	if err != nil {
		return nil, err
	}
	d, err := vk.FindDevice("llvmpipe", "VK_KHR_16bit_storage", `{"physicalDeviceFeatures":{"robustBufferAccess":1}}`)
	if err != nil {
		return nil, err
	}
	return d, d.Open()
})

func lavapipe(t *testing.T) *vk.Device {
	d, err := openDevice()
	testenv.Require(t, err)
	return d
}

// newPipeline has lavapipe compile a shader that needs only buffers.
func newPipeline(t *testing.T, module []byte, s *ir.Shader) *submit.Pipeline {
	const compute, uniformBuffer, storageBuffer = 0x20, 6, 7
	replay := vk.NewReplay(lavapipe(t), 0)
	t.Cleanup(replay.Destroy)
	create := func(kind, name string, data []byte) {
		if _, err := replay.Create(kind, name, data); err != nil {
			t.Fatal(err)
		}
	}
	var sets [][]string
	for _, r := range s.Resources {
		for int(r.Set) >= len(sets) {
			sets = append(sets, nil)
		}
		kind := storageBuffer
		if r.Kind == ir.UniformBuffer {
			kind = uniformBuffer
		}
		binding := fmt.Sprintf(`{"binding":%d,"descriptorType":%d,"descriptorCount":1,"stageFlags":%d}`, r.Binding, kind, compute)
		if !slices.Contains(sets[r.Set], binding) {
			sets[r.Set] = append(sets[r.Set], binding)
		}
	}
	var names []string
	for i, bindings := range sets {
		create("setLayouts", fmt.Sprint("set", i), fmt.Appendf(nil, `{"bindings":[%s]}`, strings.Join(bindings, ",")))
		names = append(names, fmt.Sprintf(`"set%d"`, i))
	}
	create("pipelineLayouts", "layout", fmt.Appendf(nil,
		`{"setLayouts":[%s],"pushConstantRanges":[{"stageFlags":%d,"size":128}]}`, strings.Join(names, ","), compute))
	create("shaderModules", "module", module)
	create("computePipelines", "pipeline", fmt.Appendf(nil, `{"layout":"layout","stage":{"stage":%d,"module":"module","name":"main"}}`, compute))
	p, err := submit.New(lavapipe(t), replay)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}
