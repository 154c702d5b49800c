package nirrules

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

//go:embed spellings.txt
var spellingsText string

// spellings has what stands for each of NIR's operations and conditions.
var spellings = func() map[string]string {
	table := map[string]string{}
	for line := range strings.Lines(spellingsText) {
		names, meaning, found := strings.Cut(strings.TrimSpace(line), " = ")
		for name := range strings.FieldsSeq(names) {
			if found && line[0] != '#' {
				table[name] = meaning
			}
		}
	}
	return table
}()

// Spelling returns how the rule language writes an operation or a condition of NIR's,
// or nothing if it has the same name or none.
func Spelling(name string) string { return strings.TrimPrefix(spellings[name], "~") }

type translator struct {
	inexact bool
	err     error // the first
}

func (t *translator) refuse(format string, name string) string {
	if t.err == nil {
		t.err = fmt.Errorf(format, name)
	}
	return ""
}

// annotated matches an operation or a variable: its prefix, name, type and conditions.
var annotated = regexp.MustCompile(`^([~!#]*)(\w+)(?:@(\w+))?(?:\((.*)\))?$`)

func (t *translator) expression(v value, inPattern bool) string {
	head := v
	if v.items != nil {
		head = v.items[0]
	} else if !v.isString {
		return v.text
	}
	parts := annotated.FindStringSubmatch(head.text)
	if parts == nil {
		return t.refuse("%q is a swizzle or is malformed; the IR is scalar", head.text)
	}
	prefix, name, suffix := parts[1], parts[2], t.size(parts[3])
	if inPattern {
		if strings.Contains(prefix, "#") {
			suffix += ":is_const"
		}
		suffix += t.conditions(parts[4])
	}
	t.inexact = t.inexact || strings.Contains(prefix, "~")
	if v.items == nil {
		return name + suffix
	}
	var args []string
	for _, item := range v.items[1:] {
		arg := t.expression(item, inPattern)
		if name[0] == 'i' || name[0] == 'u' {
			arg = t.asInteger(arg)
		}
		args = append(args, arg)
	}
	return t.operation(name, suffix, args, strings.Contains(prefix, "!"))
}

// signCondition matches one that NIR has for integers too, and we only for floats.
var signCondition = regexp.MustCompile(`^[^ ]*:(is_not_positive|is_gt_zero|is_lt_zero|is_not_zero)`)

// asInteger adapts the conditions of an operand that is an integer.
func (t *translator) asInteger(operand string) string {
	if m := signCondition.FindStringSubmatch(operand); m != nil {
		return t.refuse("%s is known only of floats", m[1])
	}
	head, _, _ := strings.Cut(operand, " ")
	return strings.Replace(head, "is_not_negative", "is_sign_clear", 1) + operand[len(head):]
}

func (t *translator) size(typeName string) string {
	switch {
	case typeName == "":
		return ""
	case typeName == "bool":
		return "@1"
	case strings.Trim(typeName, "0123456789") == "":
		return "@" + typeName
	}
	return t.refuse("values have sizes, but no type such as @%s", typeName)
}

func (t *translator) conditions(list string) (text string) {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		switch name {
		case "many-comm-expr":
		case "nsz", "nnan", "ninf":
			t.inexact = true
		default:
			text += ":" + cmp.Or(spellings[name], name)
		}
	}
	return text
}

var (
	// sized matches a conversion that has its result's size in its name.
	sized = regexp.MustCompile(`^([bfiu]2[fiu])(8|16|32|64)$`)
	// parameter matches an operand of a spelling, and the size that it must have.
	parameter = regexp.MustCompile(`\b([abc])\b(@\d+)?`)
	// firstWord matches the name and the size at the start of an expression.
	firstWord = regexp.MustCompile(`^(\(?!?[\w.+-]+)(@\d+)?`)
)

// operation returns the expression for one of NIR's operations.
func (t *translator) operation(name, suffix string, args []string, exact bool) string {
	if m := sized.FindStringSubmatch(name); m != nil {
		name, suffix = m[1], "@"+m[2]+strings.TrimLeft(suffix, "@0123456789")
	}
	meaning, found := spellings[name]
	if !found && len(args) == 2 {
		meaning, found = spellings[name+"["+args[1]+"]"]
		if found {
			args = args[:1]
		} else if spellings[name+"[0]"] != "" {
			return t.refuse("the IR has %s only with a literal index", name)
		}
	}
	if op, known := ir.ParseOp(name); !found && known && op.Info().Eval != nil {
		meaning = "(" + name + " a b c"[:2*min(len(args), 3)] + ")"
	} else if !found {
		return t.refuse("the IR has no operation like %s", name)
	}
	isLast := func(p string) bool { return int(p[0]-'a') >= len(args)-1 }
	if len(args) > 0 && !slices.ContainsFunc(parameter.FindAllString(meaning, -1), isLast) {
		return t.refuse("%s has too many operands", name)
	}
	meaning, approximate := strings.CutPrefix(meaning, "~")
	t.inexact = t.inexact || approximate
	if exact {
		meaning = strings.ReplaceAll(meaning, "(", "(!")
	}
	return annotate(parameter.ReplaceAllStringFunc(meaning, func(p string) string {
		if i := int(p[0] - 'a'); i < len(args) {
			return annotate(args[i], p[1:])
		}
		return t.refuse("%s lacks an operand", name)
	}), suffix)
}

// annotate gives an expression a size, unless it has one, and conditions.
func annotate(expression, suffix string) string {
	m := firstWord.FindStringSubmatch(expression)
	if m == nil {
		return expression
	}
	if m[2] != "" && strings.HasPrefix(suffix, m[2]) {
		suffix = suffix[len(m[2]):]
	}
	return m[0] + suffix + expression[len(m[0]):]
}
