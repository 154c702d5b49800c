package vk

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// A declaration is a type of Vulkan's registry.
type declaration struct {
	Name    string `xml:"name,attr"`
	Members []struct {
		Name   string `xml:"name"`
		Values string `xml:"values,attr"`
		API    string `xml:"api,attr"`
	} `xml:"member"`
}

// registry returns the members of each structure, and the name of its sType.
func registry(t *testing.T, prefix string) (members map[string][]string, sTypes map[string]string) {
	text, err := os.ReadFile(filepath.Join(prefix, "share", "vulkan", "registry", "vk.xml"))
	testenv.Require(t, err)
	var all struct {
		Types []declaration `xml:"types>type"`
	}
	if err := xml.Unmarshal(text, &all); err != nil {
		t.Fatal(err)
	}
	members, sTypes = map[string][]string{}, map[string]string{}
	for _, d := range all.Types {
		for _, m := range d.Members {
			if m.Name == "sType" {
				sTypes[d.Name] = m.Values
			} else if m.Name != "pNext" && m.API != "vulkansc" {
				members[d.Name] = append(members[d.Name], m.Name)
			}
		}
	}
	return members, sTypes
}

// layoutOf returns a structure's sType and size, and where each member ends.
func layoutOf(t *testing.T, s *vkstate.Structure) string {
	var e encoder
	whole, err := e.value(s.Name, nil)
	if err != nil {
		t.Fatal(err)
	}
	text, v := fmt.Sprint(s.Name, " ", s.SType, " ", len(whole.bytes)), Value{}
	if s.Chained {
		v.add(Value{make([]byte, HeaderSize), 8})
	}
	for _, m := range s.Members {
		if s.Union {
			v = Value{}
		}
		field, _ := e.member(m, nil) // as in the whole
		v.add(field)
		text += fmt.Sprint(" ", len(v.bytes))
	}
	return text + "\n"
}

// The C compiler and Vulkan's headers are the judges of the table.
func TestLayoutsAreVulkans(t *testing.T) {
	prefix, err := testenv.FindLayer()
	testenv.Require(t, err)
	members, sTypes := registry(t, prefix)
	// Fossilize flattens the first, and records only a part of the second.
	reshaped := []string{"VkRect2D", "VkPhysicalDeviceFeatures2"}
	var ours, program strings.Builder
	program.WriteString("#include <stddef.h>\n#include <stdio.h>\n#include <vulkan/vulkan.h>\nint main() {\n")
	for _, name := range slices.Sorted(maps.Keys(vkstate.Load().Structures)) {
		s := vkstate.Load().Structures[name]
		if slices.Contains(reshaped, name) {
			continue
		}
		ours.WriteString(layoutOf(t, s))
		fmt.Fprintf(&program, "printf(\"%s %%d %%zu\", %s + 0, sizeof(%[1]s));\n", name, sTypes[name])
		for i, member := range members[name] {
			fmt.Fprintf(&program, "printf(\" %%zu\", offsetof(%s, %s) + sizeof(((%[1]s *)0)->%[2]s));\n", name, member)
			if i < len(s.Members) && !resembles(s.Members[i], member) {
				t.Errorf("%s has %s in the place of %s", name, s.Members[i].Name, member)
			}
		}
		program.WriteString("puts(\"\");\n")
	}
	binary := filepath.Join(t.TempDir(), "layouts")
	cc := exec.Command("cc", "-I", filepath.Join(prefix, "include"), "-x", "c", "-o", binary, "-")
	cc.Stdin = strings.NewReader(program.String() + "}")
	if log, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	theirs, err := exec.Command(binary).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(theirs)) {
		if !strings.Contains(ours.String(), line) {
			t.Errorf("the table differs from the sType, size and ends of %s", line)
		}
	}
}

// resembles reports whether Fossilize's name for a member is a part of Vulkan's.
func resembles(m vkstate.Member, vulkan string) bool {
	if m.Length {
		return strings.HasSuffix(vulkan, "Count")
	}
	return strings.Contains(strings.ToLower(vulkan), strings.TrimSuffix(strings.ToLower(m.Name), "s"))
}

func TestAUnionHoldsItsOneMember(t *testing.T) {
	var e encoder
	v, err := e.value("VkDescriptorSetAndBindingMappingEXT", []byte(`{"source":7,"sourceData":{"indirectAddress":{"pushOffset":8,"addressOffset":9}}}`))
	if err != nil {
		t.Fatal(err)
	}
	const source, data = 32, 40
	if b := Block(v.bytes); len(b) != 96 || b.U32(source) != 7 || b.U32(data) != 8 || b.U32(data+4) != 9 {
		t.Errorf("got % x", v.bytes)
	}
}

func TestFeaturesAreTheApplications(t *testing.T) {
	const shaderObject, maintenance8, rayQuery = 1000482000, 1000574000, 1000348013
	app, err := vkstate.ParseApplication([]byte(`{"applicationInfo":{"engineName":"DXVK","engineVersion":12582912},
		"physicalDeviceFeatures":{"pNext":[{"sType":1000328000,"meshShader":1,"primitiveFragmentShadingRateMeshShader":1}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := map[uint32]string{
		vkstate.CoreFeatures: "011", vkstate.Robustness2Features: "001", vkstate.MeshFeatures: "01000",
		maintenance8: "1", rayQuery: "1", shaderObject: "0", vkstate.ShadingRateFeatures: "000", vulkan13Features: "011",
	}
	var a Arena
	f := featureSet{}
	for sType, members := range want {
		f[sType] = a.Block(featureRoom)
		for i := range members {
			f[sType].SetU32(HeaderSize+4*i, 1)
		}
	}
	unused := f.limit(app)
	for sType, members := range want {
		for i, enabled := range members {
			if f.has(sType, i) != (enabled == '1') {
				t.Errorf("feature %d of %d is not %c", i, sType, enabled)
			}
		}
	}
	slices.Sort(unused)
	if !slices.Equal(unused, []string{"VK_EXT_shader_object", "VK_KHR_fragment_shading_rate"}) {
		t.Errorf("the unused extensions are %q", unused)
	}
}
