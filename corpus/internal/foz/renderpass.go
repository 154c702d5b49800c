package foz

import (
	"cmp"
	"fmt"
	"io"
	"math"
)

const attachmentUnused = math.MaxUint32

// A RenderPass is the attachment formats of a render pass of either version.
type RenderPass struct {
	Attachments []struct{ Format uint32 }
	Subpasses   []struct {
		ColorAttachments []struct{ Attachment uint32 }
	}
}

// RenderPass decodes a render pass entry in the archive r.
func (e Entry) RenderPass(r io.ReaderAt) (*RenderPass, error) {
	rec, err := e.record(r)
	if err != nil {
		return nil, err
	}
	pass := cmp.Or(rec.RenderPasses[e.Hash], rec.RenderPasses2[e.Hash])
	if pass == nil {
		return nil, errNoObject
	}
	return pass, nil
}

// ColorFormats returns a subpass's formats by location, with 0 where unused.
func (p *RenderPass) ColorFormats(subpass uint32) ([]uint32, error) {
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
