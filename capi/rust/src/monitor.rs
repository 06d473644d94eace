use std::any::Any;
use std::ffi::{c_int, c_void};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::ffi;

/// How far a long call has come.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The rows that are done.
    pub rows: i64,
    /// The bytes of input that are done.
    pub bytes: i64,
    total_bytes: i64,
}

impl Progress {
    /// The size of the whole input, if it is known.
    pub fn total_bytes(&self) -> Option<i64> {
        (self.total_bytes >= 0).then_some(self.total_bytes)
    }
}

/// The monitor of a call that nobody watches.
pub(crate) fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

struct Context<'a> {
    monitor: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    panic: Option<Box<dyn Any + Send>>,
}

/// Lends `monitor` to `call`. If it panics, the call is cancelled and the panic goes on from here.
pub(crate) fn monitored<T>(
    mut monitor: impl FnMut(Progress) -> ControlFlow<()>,
    call: impl FnOnce(&ffi::Monitor) -> T,
) -> T {
    let mut context = Context { monitor: &mut monitor, panic: None };
    let result = call(&ffi::Monitor { call: report, context: (&raw mut context).cast() });
    match context.panic {
        Some(panic) => resume_unwind(panic),
        None => result,
    }
}

unsafe extern "C" fn report(context: *mut c_void, progress: &Progress) -> c_int {
    // SAFETY: the library calls back only during the call, and on its thread.
    let context = unsafe { &mut *context.cast::<Context>() };
    match catch_unwind(AssertUnwindSafe(|| (context.monitor)(*progress))) {
        Ok(flow) => flow.is_break().into(),
        Err(panic) => {
            context.panic = Some(panic);
            1
        }
    }
}
