package textmill

// #include <textmill/profile_c.h>
import "C"

import (
	"context"
	"slices"
	"unsafe"

	"textmill/internal/abi"
)

// Profile is the statistics of every column of a dataset.
type Profile abi.Handle

// ProfileExtras is what findings draw on. Each may be nil, and the first two ask for findings.
type ProfileExtras struct {
	Against   *Dataset // Another split, to look for the same rows in.
	Tokenizer *Tokenizer
	// Findings take a pass of their own. For a dataset that can be read only once, its rows again.
	Again *Dataset
}

// NewProfile reads a dataset through.
func NewProfile(ctx context.Context, dataset *Dataset, extras ProfileExtras,
	options ProfileOptions) (*Profile, error) {
	optional := []*handle{extras.Against.handle(), extras.Tokenizer.handle(), extras.Again.handle()}
	optional = slices.DeleteFunc(optional, func(h *handle) bool { return h == nil })
	c := call{Uses: uses(dataset.handle()), Options: options, Context: ctx}
	return c.profile(optional, func(a arguments, out **C.textmill_profile) status {
		return C.textmill_profile_create(dataset.c(), extras.Against.c(), extras.Tokenizer.c(),
			extras.Again.c(), a.options, a.monitor, out, a.err)
	})
}

// MergeProfiles gives the profile that the shards' rows would give together. It has no findings.
func MergeProfiles(shards ...*Profile) (*Profile, error) {
	handles := make([]*handle, len(shards))
	objects := make([]*C.textmill_profile, len(shards))
	for i, shard := range shards {
		handles[i], objects[i] = shard.handle(), shard.c()
	}
	return call{}.profile(handles, func(a arguments, out **C.textmill_profile) status {
		return C.textmill_profile_merge(unsafe.SliceData(objects), C.size_t(len(objects)), out, a.err)
	})
}

// LoadProfile opens what [Profile.Save] wrote.
func LoadProfile(path string) (*Profile, error) {
	return call{}.profile(nil, func(a arguments, out **C.textmill_profile) status {
		return C.textmill_profile_load(text(path), out, a.err)
	})
}

// ProfileFromBytes opens what [Profile.Bytes] gave.
func ProfileFromBytes(content []byte) (*Profile, error) {
	return call{}.profile(nil, func(a arguments, out **C.textmill_profile) status {
		return C.textmill_profile_from_bytes(textOfBytes(content), out, a.err)
	})
}

// profile also keeps alive any number of further handles.
func (c call) profile(further []*handle, create func(arguments, **C.textmill_profile) status) (*Profile, error) {
	for _, h := range further {
		if err := h.Acquire(); err != nil {
			return nil, err
		}
		defer h.Release()
	}
	var out *C.textmill_profile
	err := c.do(func(a arguments) status { return create(a, &out) })
	return (*Profile)(abi.OwnCollectable(unsafe.Pointer(out), freeProfile)), err
}

func freeProfile(object unsafe.Pointer) { C.textmill_profile_free((*C.textmill_profile)(object)) }

func (p *Profile) handle() *handle { return (*handle)(p) }

func (p *Profile) c() *C.textmill_profile { return (*C.textmill_profile)(p.handle().Object()) }

// Close frees the profile.
func (p *Profile) Close() error { return p.handle().Close() }

// Report gives the report as JSON, terminal text or an HTML page.
func (p *Profile) Report(options ReportOptions) (string, error) {
	return call{Uses: uses(p.handle()), Options: options}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_profile_report(p.c(), a.options, out, a.err)
	})
}

// Save writes the statistics, not the findings. A file of another kind is left alone, with
// [ErrAlreadyExists].
func (p *Profile) Save(path string) error {
	return call{Uses: uses(p.handle())}.do(func(a arguments) status {
		return C.textmill_profile_save(p.c(), text(path), a.err)
	})
}

// Bytes gives what [Profile.Save] would write.
func (p *Profile) Bytes() ([]byte, error) {
	content, err := call{Uses: uses(p.handle())}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_profile_to_bytes(p.c(), out, a.err)
	})
	return []byte(content), err
}
