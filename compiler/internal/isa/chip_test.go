package isa

import "testing"

func TestOccupancy(t *testing.T) {
	for _, c := range []struct{ waveSize, vgprs, lds, group, cus, want int }{
		{64, 32, 0, 1, 1, 16}, {64, 33, 0, 1, 1, 12}, {64, 48, 0, 1, 1, 10}, {64, 256, 0, 1, 1, 2},
		{32, 32, 0, 1, 1, 16}, {32, 65, 0, 1, 1, 12},
		// Twelve groups fit in two CUs, where a share of the LDS for each wave would give four waves a SIMD.
		{64, 8, 9728, 1, 2, 3}, {64, 8, 16 << 10, 4, 2, 8}, {64, 8, 64 << 10, 1, 2, 1},
		// Two groups fit in two CUs, and one in one.
		{64, 8, 44 << 10, 16, 2, 8}, {64, 8, 40 << 10, 4, 2, 3}, {64, 8, 40 << 10, 4, 1, 2},
	} {
		if got := Navi21.Waves(c.waveSize, c.vgprs, Group{Waves: c.group, LDSBytes: c.lds, CUs: c.cus}); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestOccupancyWithTheLargerRegisterFile(t *testing.T) {
	for _, c := range []struct{ waveSize, vgprs, allocated, waves int }{
		{64, 48, 48, 16}, {64, 49, 60, 12}, {32, 96, 96, 16}, {32, 97, 120, 12}, {64, 252, 252, 3}, {64, 253, 256, 2},
	} {
		allocated, waves := Navi31.AllocatedVGPRs(c.vgprs, c.waveSize), Navi31.Waves(c.waveSize, c.vgprs, Group{})
		if allocated != c.allocated || waves != c.waves {
			t.Errorf("%+v: got %d registers and %d waves", c, allocated, waves)
		}
	}
}

func TestNoTwoOpcodesShareANumber(t *testing.T) {
	type key struct {
		chip   *Chip
		format Format
		code   uint32
	}
	names := map[key]string{}
	for _, chip := range Chips {
		for _, op := range All {
			code, exists := chip.Code(op)
			if earlier := names[key{chip, op.Format, code}]; exists && earlier != "" {
				t.Errorf("%s and %s are both %#x on %s", earlier, op.Name, code, chip.Name)
			}
			names[key{chip, op.Format, code}] = op.Name
		}
	}
}

func TestSwappingTwiceChangesNothing(t *testing.T) {
	for _, op := range All {
		if op.Swapped != nil && (op.Swapped.Swapped != op || op.Src[0] != op.Swapped.Src[1]) {
			t.Errorf("%s and %s are not each other's mirror", op.Name, op.Swapped.Name)
		}
	}
}

func TestRegistersForSomeWaves(t *testing.T) {
	for _, waveSize := range []int{32, 64} {
		for waves := 4; waves <= Navi21.WaveSlots; waves++ {
			most := Navi21.VGPRsFor(waves, waveSize)
			if Navi21.Waves(waveSize, most, Group{}) < waves || Navi21.Waves(waveSize, most+1, Group{}) >= waves && most < Navi21.VGPRs {
				t.Errorf("%d registers are not the most for %d waves of %d", most, waves, waveSize)
			}
		}
	}
}
