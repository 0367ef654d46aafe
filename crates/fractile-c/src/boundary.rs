//! What happens on the way into the library and out of it.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use fractile::engine::in_default_float_mode;

use crate::arguments::check_pointer;
use crate::error::{FRACTILE_ERROR_INTERNAL, FRACTILE_OK, Failure, FractileStatus, Result};

/// Runs the body of a function. An error or a panic becomes a code.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> FractileStatus {
    // Handles never change, so a panic cannot leave one half changed.
    match panic::catch_unwind(AssertUnwindSafe(|| in_default_float_mode(body))) {
        Ok(Ok(())) => FRACTILE_OK,
        Ok(Err(failure)) => failure.report(),
        Err(payload) => report_panic(&*payload),
    }
}

#[cold]
fn report_panic(payload: &(dyn Any + Send)) -> FractileStatus {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Failure::new(FRACTILE_ERROR_INTERNAL, &format!("a bug in fractile: {}", text.unwrap_or("it panicked")))
        .report()
}

/// Runs the body of a function that makes a handle. `*out` is null unless that succeeds.
///
/// # Safety
/// `out` is null or can be written.
pub(crate) unsafe fn new_handle<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> FractileStatus {
    guard(|| {
        check_pointer("out", out)?;
        // SAFETY: It is not null, and the caller vouches for the rest.
        unsafe { out.write(std::ptr::null_mut()) };
        let handle = Box::into_raw(Box::new(make()?));
        // SAFETY: As above.
        unsafe { out.write(handle) };
        Ok(())
    })
}

/// # Safety
/// `handle` is null, or came from [`new_handle`] and is not used again.
pub(crate) unsafe fn free_handle<T>(handle: *mut T) {
    if !handle.is_null() {
        guard(|| {
            // SAFETY: `new_handle` made it from a box.
            drop(unsafe { Box::from_raw(handle) });
            Ok(())
        });
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::error::fractile_error_message;

    #[test]
    fn a_panic_becomes_a_code_and_leaves_no_handle() {
        let mut handle: *mut u8 = std::ptr::dangling_mut();
        // SAFETY: `handle` is a variable of ours, and the message is valid until this thread's next error.
        let (status, message) = unsafe {
            (
                new_handle(&raw mut handle, || panic!("sample {} is lost", 7)),
                CStr::from_ptr(fractile_error_message()),
            )
        };
        assert_eq!((status, message), (FRACTILE_ERROR_INTERNAL, c"a bug in fractile: sample 7 is lost"));
        assert!(handle.is_null());
    }
}
