package foz

import (
	"fmt"
	"io"
	"math"
)

const attachmentUnused = math.MaxUint32

// A RenderPass is what bears on code of a render pass of either version.
type RenderPass struct {
	Attachments []struct{ Format uint32 }
	Subpasses   []struct {
		ColorAttachments []struct{ Attachment uint32 }
		ViewMask         uint32
	}
	PNext chain

	// Refusal is as a pipeline's.
	Refusal error `json:"-"`
}

// RenderPass decodes a render pass entry in the archive r.
func (e Entry) RenderPass(r io.ReaderAt) (*RenderPass, error) {
	pass, o, err := decode[RenderPass](e, r)
	if err != nil {
		return nil, err
	}
	pass.Refusal = o.Check()
	return pass, nil
}

func (p *RenderPass) viewMask(subpass uint32) uint32 {
	if masks := p.PNext.find(structureMultiview).ViewMasks; int64(subpass) < int64(len(masks)) {
		return masks[subpass]
	}
	if int64(subpass) < int64(len(p.Subpasses)) {
		return p.Subpasses[subpass].ViewMask
	}
	return 0
}

// colorFormats returns a subpass's formats by location, with 0 where unused.
func (p *RenderPass) colorFormats(subpass uint32) ([]uint32, error) {
	if int64(subpass) >= int64(len(p.Subpasses)) {
		return nil, fmt.Errorf("the render pass has no subpass %d", subpass)
	}
	refs := p.Subpasses[subpass].ColorAttachments
	formats := make([]uint32, len(refs))
	for i, ref := range refs {
		if ref.Attachment == attachmentUnused {
			continue
		}
		if int64(ref.Attachment) >= int64(len(p.Attachments)) {
			return nil, fmt.Errorf("the render pass has no attachment %d", ref.Attachment)
		}
		formats[i] = p.Attachments[ref.Attachment].Format
	}
	return formats, nil
}
