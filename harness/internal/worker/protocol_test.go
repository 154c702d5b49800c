package worker

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", false, "rewrite testdata/wire.txt")

// A wireFormat describes messages as gob matches them: by the names of fields and
// the kinds of values, and not by the names of types.
type wireFormat struct {
	strings.Builder
	seen map[reflect.Type]string // the path of each struct that is described
}

func (w *wireFormat) describe(path string, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		w.describe(path, t.Elem())
	case reflect.Slice:
		w.describe(path+"[]", t.Elem())
	case reflect.Array:
		w.describe(fmt.Sprintf("%s[%d]", path, t.Len()), t.Elem())
	case reflect.Map:
		w.describe(fmt.Sprintf("%s[%s]", path, t.Key().Kind()), t.Elem())
	case reflect.Struct:
		w.describeFields(path, t)
	default:
		fmt.Fprintln(w, path, t.Kind())
	}
}

func (w *wireFormat) describeFields(path string, t reflect.Type) {
	if first, ok := w.seen[t]; ok {
		fmt.Fprintln(w, path, "as", first)
		return
	}
	w.seen[t] = path
	for f := range t.Fields() {
		if f.IsExported() {
			w.describe(path+"."+f.Name, f.Type)
		}
	}
}

// TestWireFormat fails on a field that is renamed, removed or given another type,
// which gob would drop between revisions without a word.
func TestWireFormat(t *testing.T) {
	w := wireFormat{seen: map[reflect.Type]string{}}
	fmt.Fprintf(&w, greeting+"%q\n", version, endMark)
	for _, message := range []reflect.Type{reflect.TypeFor[Setup](), reflect.TypeFor[ready](), reflect.TypeFor[reply]()} {
		w.describe(message.Name(), message)
	}
	for _, r := range requestTypes {
		name := reflect.TypeOf(r).Name()
		fmt.Fprintln(&w, "request", name)
		w.describe(name, reflect.TypeOf(r))
	}
	w.describe("version1", reflect.TypeFor[job]())

	const path = "testdata/wire.txt"
	want, err := os.ReadFile(path)
	if *update {
		want = []byte(w.String())
		err = os.WriteFile(path, want, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified(path, "this build", string(want), w.String()); diff != "" {
		t.Errorf("a new field needs only -update; any other change needs a new version, as the package's comment says:\n%s", diff)
	}
}
