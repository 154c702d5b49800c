package vulkan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/amdgpu"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/submit"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// familyVariable gives an old RADV a device that cannot record commands.
const familyVariable = "RADV_FORCE_FAMILY"

// emulatedChips matches, for each chip of the emulator, the names of RADV's devices
// whose code it runs.
var emulatedChips = map[string]*regexp.Regexp{
	"navi21": regexp.MustCompile(`(?i)\(RADV (NAVI2\d|VANGOGH|REMBRANDT|RAPHAEL_MENDOCINO)\)`),
	"navi31": regexp.MustCompile(`(?i)\(RADV NAVI3\d\)`),
}

// emulatedChip returns the one that stands for the device, or "".
func (d *Driver) emulatedChip() string {
	for chip, names := range emulatedChips {
		if names.MatchString(d.device.Name) {
			return chip
		}
	}
	return ""
}

// Verify creates a pipeline and executes it: in the emulator if the driver is RADV with
// no GPU, and otherwise on the device. It returns the executables, and a verdict for each
// by the name of its stage. The reference is a compiler with the default configuration.
func (d *Driver) Verify(r *corpus.Recording, whole *shader.Whole, reference *compiler.Compiler, seeds []uint64) (all []Executable, verdicts map[string]verdict.Verdict, err error) {
	err = d.with(r, false, func(replay *vk.Replay, made []Executable) {
		var refusal error
		all = made
		verdicts, refusal = d.execute(replay, made, compiler.Driven{Whole: *whole}, reference, seeds)
		for _, e := range made {
			if refusal != nil {
				verdicts[e.Stage] = verdict.Unchecked(refusal.Error())
			} else if verdicts[e.Stage].Status == "" {
				verdicts[e.Stage] = verdict.Unchecked(compiler.OtherStage)
			}
		}
	})
	return all, verdicts, err
}

func (d *Driver) execute(replay *vk.Replay, made []Executable, p compiler.Driven, reference *compiler.Compiler, seeds []uint64) (map[string]verdict.Verdict, error) {
	none := map[string]verdict.Verdict{}
	if !slices.ContainsFunc(made, func(e Executable) bool { return slices.Contains([]string{"cs", "vs", "fs"}, e.Stage) }) {
		return none, errors.New(compiler.OtherStage)
	}
	if len(p.Stages) == 0 {
		return none, errors.New("nothing can be drawn with a library that no pipeline links")
	}
	if err := d.checkExecutable(); err != nil {
		return none, err
	}
	pipeline, err := submit.New(d.device, replay)
	if err != nil {
		return none, err
	}
	defer pipeline.Close()
	p.Robust, p.FixedSamplers, p.WaveSizes = d.device.IsRobust(), pipeline.FixedSamplers(), map[string]int{}
	for _, e := range made {
		p.WaveSizes[e.Stage] = e.Wave
	}
	if d.listener != nil {
		pipeline.Listener, p.Recorder, p.Chip = d.listener, pipeline, d.emulatedChip()
	} else {
		p.Runner = pipeline
	}
	return reference.VerifyDriver(p, seeds...), nil
}

func (d *Driver) checkExecutable() error {
	switch {
	case d.listener != nil && d.emulatedChip() != "", d.executes:
		return nil
	case d.listener != nil || os.Getenv(familyVariable) != "":
		return fmt.Errorf("the emulator does not model %s", d.device.Name)
	}
	var err error
	d.executes, err = submit.Executes(d.device)
	if err == nil && !d.executes {
		err = fmt.Errorf("%s executes nothing, and the emulator models only RADV's code", d.device.Name)
	}
	return err
}

// PrepareToVerify moves a RADV that has no GPU to our own kernel, which shows what it
// submits. Call it after [Driver.Identify], and before anything else.
func (d *Driver) PrepareToVerify() error {
	libraries, err := loadedLibraries()
	if err != nil || d.listener != nil {
		return err
	}
	family := os.Getenv(familyVariable)
	hasShim := family == "" && slices.ContainsFunc(libraries, func(file string) bool { return strings.Contains(filepath.Base(file), "amdgpu_noop_drm_shim") })
	if !hasShim && !slices.Contains([]string{"navi21", "sienna_cichlid"}, strings.ToLower(family)) {
		return nil
	}
	d.close()
	d.listener, err = amdgpu.StandIn(hasShim)
	return errors.Join(err, os.Unsetenv(familyVariable))
}
