package abi

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// Handle owns an object of the library. Closing it while calls use it is safe: the last of them
// frees the object.
type Handle struct {
	object  unsafe.Pointer
	free    func(unsafe.Pointer)
	cleanup runtime.Cleanup
	users   atomic.Int64 // The running calls, and the owner until it closes the handle.
	closed  atomic.Bool
}

// Own gives a handle that only Close frees, for an object that slices may point into.
func Own(object unsafe.Pointer, free func(unsafe.Pointer)) *Handle {
	h := &Handle{object: object, free: free}
	h.users.Store(1)
	return h
}

// OwnCollectable gives a handle that the garbage collector frees if nobody closes it. A nil object,
// which is what a constructor gives when it fails, has a nil handle.
func OwnCollectable(object unsafe.Pointer, free func(unsafe.Pointer)) *Handle {
	if object == nil {
		return nil
	}
	h := Own(object, free)
	h.cleanup = runtime.AddCleanup(h, free, object)
	return h
}

// Object is valid between Acquire and Release. It is nil for a nil handle.
func (h *Handle) Object() unsafe.Pointer {
	if h == nil {
		return nil
	}
	return h.object
}

// Acquire keeps the object alive until Release, unless it is closed.
func (h *Handle) Acquire() error {
	for h != nil && !h.closed.Load() {
		users := h.users.Load()
		if users == 0 {
			break
		}
		if h.users.CompareAndSwap(users, users+1) {
			return nil
		}
	}
	return ErrClosed
}

// Release undoes Acquire.
func (h *Handle) Release() {
	if h.users.Add(-1) == 0 {
		h.cleanup.Stop()
		h.free(h.object)
	}
}

// Close gives up the object. Further calls do nothing.
func (h *Handle) Close() error {
	if h != nil && h.object != nil && !h.closed.Swap(true) {
		h.Release()
	}
	return nil
}
