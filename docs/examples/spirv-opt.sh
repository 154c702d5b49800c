#!/bin/sh
# spirv-opt.sh FILE FLAG...: optimises a module, and prints what is left of it.
set -eu
module=$1
shift
optimised=$(mktemp)
trap 'rm -f "$optimised"' EXIT
spirv-opt "$@" --strip-debug "$module" -o "$optimised"

echo "CodeSize: $(wc -c <"$optimised")"
echo "Hash: $(cksum <"$optimised" | cut -d ' ' -f 1)"
spirv-dis "$optimised" | awk '
	/ OpFunction /, / OpFunctionEnd/ { instructions++ }
	/ OpBranchConditional | OpSwitch / { branches++ }
	/ OpLoopMerge / { loops++ }
	END { printf "Instrs: %d\nBranches: %d\nLoops: %d\n", instructions, branches, loops }'
