package isa

// A chip without s_wait_event orders overlapping fragments by the numbers of their waves,
// which count up and wrap. A wave joins its packer, and reads [ExitingWave] until that
// has passed the newest wave that it overlaps. It leaves with [MessageOrderedDone].
const (
	// ExitingWave is the oldest of the packer's waves that has not left its section.
	ExitingWave Reg = 239
	// PackerRegister is the hardware register whose lowest bit joins the packer in
	// the next two.
	PackerRegister = 25
	PackerBits     = 3

	MessageOrderedDone = 7
)

// The fields of [ArgCollision].
var (
	CollisionOwnWave  = Field{0, 0, 10}
	CollisionLastWave = Field{0, 16, 10} // the newest that is overlapped
	CollisionPacker   = Field{0, 28, 2}
	CollisionOverlaps = Field{0, 31, 1}
)
