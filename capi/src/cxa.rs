//! The contract of `__cxa_demangle`.

use std::cell::Cell;
use std::ffi::{c_char, c_int};
use std::panic::catch_unwind;
use std::ptr::null_mut;

use kmangle::{Demangler, Gpu, Options};

use crate::{bytes, write_string};

const NO_MEMORY: c_int = -1;
const INVALID_NAME: c_int = -2;
const INVALID_ARGUMENT: c_int = -3;

thread_local! {
    /// Out of reach while the thread's destructors run, and they too may print a backtrace.
    static WARM: Cell<Option<Box<Demangler>>> = const { Cell::new(None) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kmangle_cxa_demangle(
    mangled: *const c_char,
    buffer: *mut c_char,
    length: *mut usize,
    status: *mut c_int,
) -> *mut c_char {
    let result = catch_unwind(|| {
        let mut demangler = WARM.try_with(Cell::take).ok().flatten().unwrap_or_else(demangler);
        let result = unsafe { demangle(&mut demangler, mangled, buffer, length) };
        _ = WARM.try_with(|warm| warm.set(Some(demangler)));
        result
    });
    let result = result.unwrap_or(Err(INVALID_NAME));
    if !status.is_null() {
        unsafe { status.write(result.err().unwrap_or(0)) };
    }
    result.unwrap_or(null_mut())
}

fn demangler() -> Box<Demangler> {
    let mut options = Options::default();
    (options.gpu, options.types) = (Gpu::Raw, true);
    Box::new(Demangler::new(options))
}

/// # Safety
/// The pointers are as `kmangle.h` asks.
unsafe fn demangle(
    demangler: &mut Demangler,
    mangled: *const c_char,
    mut buffer: *mut c_char,
    length: *mut usize,
) -> Result<*mut c_char, c_int> {
    let symbol = unsafe { bytes(mangled) }.map_err(|_| INVALID_ARGUMENT)?;
    if !buffer.is_null() && length.is_null() {
        return Err(INVALID_ARGUMENT);
    }
    let is_of_another_abi =
        symbol.contains(&b'?') || symbol.starts_with(b".") || symbol.starts_with(b"_R");
    let text =
        demangler.demangle_bytes(symbol).ok().filter(|_| !is_of_another_abi).ok_or(INVALID_NAME)?;
    let needed = text.len() + 1;
    if buffer.is_null() || unsafe { length.read() } < needed {
        buffer = unsafe { libc::realloc(buffer.cast(), needed) }.cast();
        if buffer.is_null() {
            return Err(NO_MEMORY);
        }
        if !length.is_null() {
            unsafe { length.write(needed) };
        }
    }
    unsafe { write_string(text, buffer) };
    Ok(buffer)
}
