package abi

// #include <textmill/textmill.h>
// extern int textmillGoReport(void*, textmill_progress*);
import "C"

import (
	"context"
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// ProgressKey is the context key of a ProgressFunc.
type ProgressKey struct{}

// ProgressFunc takes the members of a textmill_progress.
type ProgressFunc func(rows, bytes, totalBytes int64)

type monitor struct {
	c        *C.textmill_monitor
	ctx      context.Context
	progress ProgressFunc
	self     cgo.Handle
	pinner   runtime.Pinner
	panicked any
}

// newMonitor gives nil if ctx neither cancels nor wants progress.
func newMonitor(ctx context.Context) *monitor {
	progress, _ := ctx.Value(ProgressKey{}).(ProgressFunc)
	if progress == nil && ctx.Done() == nil {
		return nil
	}
	m := &monitor{ctx: ctx, progress: progress}
	self := cgo.NewHandle(m)
	m.self = self
	m.pinner.Pin(&self)
	m.c = &C.textmill_monitor{call: (*[0]byte)(C.textmillGoReport), context: unsafe.Pointer(&self)}
	return m
}

func (m *monitor) finish() {
	m.pinner.Unpin()
	m.self.Delete()
	if m.panicked != nil {
		panic(m.panicked)
	}
}

//export textmillGoReport
func textmillGoReport(self unsafe.Pointer, progress *C.textmill_progress) (stop C.int) {
	m := (*cgo.Handle)(self).Value().(*monitor)
	// A panic would skip the library's destructors, so it waits until the call has ended.
	defer func() {
		m.panicked = recover()
		if m.panicked != nil || m.ctx.Err() != nil {
			stop = 1
		}
	}()
	if m.progress != nil {
		m.progress(int64(progress.rows), int64(progress.bytes), int64(progress.total_bytes))
	}
	return 0
}
