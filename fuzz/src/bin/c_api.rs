//! The C API, as `kmangle.h` declares it. Each buffer is an allocation of its exact size, so that
//! AddressSanitizer sees a byte too many.

#![no_main]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;

use checks::Choices;
use kmangle_capi as _;

type Context = *mut c_void;
type Text = *const c_char;
type Buffer = *mut c_char;

unsafe extern "C" {
    fn kmangle_new() -> Context;
    fn kmangle_free(context: Context);
    fn kmangle_set(context: Context, option: Text, value: Text) -> c_int;
    fn kmangle_error(context: Context) -> Text;
    fn kmangle_demangle(context: Context, symbol: Text, to: Buffer, size: usize) -> isize;
    fn kmangle_signature(context: Context, symbol: Text, to: Buffer, size: usize) -> isize;
    fn kmangle_alternatives(context: Context, symbol: Text, to: Buffer, size: usize) -> isize;
    fn kmangle_mangle(context: Context, input: Text, to: Buffer, size: usize) -> isize;
    fn kmangle_part(context: Context, symbol: Text, part: c_int, to: Buffer, size: usize) -> isize;
    fn kmangle_sibling(context: Context, of: Text, role: Text, to: Buffer, size: usize) -> isize;
    fn kmangle_range(
        context: Context,
        of: Text,
        part: c_int,
        _: &mut usize,
        _: &mut usize,
    ) -> c_int;
    fn kmangle_demangle_in(symbol: Text, to: Buffer, size: usize, _: *mut u8, _: usize) -> isize;
    fn kmangle_cxa_demangle(symbol: Text, to: Buffer, _: &mut usize, _: &mut c_int) -> Buffer;
}

const LIMIT: isize = -3;

const SETTINGS: [(&CStr, &CStr); 10] = [
    (c"style", c"gnu"),
    (c"gpu", c"strip"),
    (c"gpu", c"raw"),
    (c"short", c"20"),
    (c"params", c"0"),
    (c"types", c"1"),
    (c"compiler", c"gcc"),
    (c"target", c"x86_64-pc-windows-msvc"),
    (c"rdc", c"1"),
    (c"max-depth", c"5"),
];

checks::target!(c_api);

fn c_api(input: &[u8]) {
    let mut choices = Choices::for_input(input);
    let symbol = CString::new(input.split(|&byte| byte == 0).next().unwrap()).unwrap();
    unsafe {
        match choices.below(8) {
            0 => without_heap(&symbol, &mut choices),
            1 => as_cxa(&symbol, &mut choices),
            _ => with_context(symbol.as_ptr(), &mut choices),
        }
    }
}

unsafe fn with_context(symbol: Text, choices: &mut Choices) {
    unsafe {
        let context = kmangle_new();
        assert_eq!(kmangle_set(context, c"max-output".as_ptr(), c"32768".as_ptr()), 0);
        assert_eq!(kmangle_set(context, c"max-steps".as_ptr(), c"32768".as_ptr()), 0);
        let (option, value) = choices.pick(&SETTINGS);
        match choices.below(8) {
            0 => _ = kmangle_set(context, option.as_ptr(), symbol),
            1..4 => assert_eq!(kmangle_set(context, option.as_ptr(), value.as_ptr()), 0),
            _ => {}
        }
        let part = *choices.pick(&[0, 1, 2, 3, 4, 5, 6, 32, 33, 34, 35, -1]);
        let role = choices.pick(&[c"device", c"stub", c"handle", c"descriptor"]).as_ptr();
        let function = choices.below(6);
        let call = |to, size| match function {
            0 => kmangle_demangle(context, symbol, to, size),
            1 => kmangle_signature(context, symbol, to, size),
            2 => kmangle_alternatives(context, symbol, to, size),
            3 => kmangle_mangle(context, symbol, to, size),
            4 => kmangle_sibling(context, symbol, role, to, size),
            _ => kmangle_part(context, symbol, part, to, size),
        };
        let answer = call(null_mut(), 0);
        assert_eq!(CStr::from_ptr(kmangle_error(context)).is_empty(), answer >= 0);

        // The result is whole if there is room for it and its NUL, and else empty.
        let length = usize::try_from(answer).unwrap_or(0);
        let mut buffer = vec![b'x'; (length + choices.below(2)).max(1)];
        assert_eq!(call(buffer.as_mut_ptr().cast(), buffer.len()), answer);
        let written = CStr::from_bytes_until_nul(&buffer).unwrap().count_bytes();
        assert_eq!(written, if length < buffer.len() { length } else { 0 });

        let (mut start, mut end) = (0, 0);
        if function == 5 && kmangle_range(context, symbol, part, &mut start, &mut end) == 0 {
            assert_eq!(end - start, length);
        }
        kmangle_free(context);
    }
}

unsafe fn without_heap(symbol: &CStr, choices: &mut Choices) {
    let mut text = vec![b'x'; 1 + choices.below(200)];
    let mut memory = Vec::<u8>::with_capacity(1 + choices.below(16_384));
    let (to, room) = (text.as_mut_ptr().cast(), memory.capacity());
    let answer =
        unsafe { kmangle_demangle_in(symbol.as_ptr(), to, text.len(), memory.as_mut_ptr(), room) };
    let text = CStr::from_bytes_until_nul(&text).unwrap().to_str().unwrap();
    assert_eq!(text.len().cast_signed(), answer.max(0));
    if answer != LIMIT {
        assert_eq!(text, kmangle::demangle(symbol.to_bytes()).unwrap_or_default());
    }
}

unsafe fn as_cxa(symbol: &CStr, choices: &mut Choices) {
    let (mut size, mut status) = (choices.below(40), 1);
    unsafe {
        let given = if size == 0 { null_mut() } else { libc::malloc(size).cast() };
        let text = kmangle_cxa_demangle(symbol.as_ptr(), given, &mut size, &mut status);
        assert_eq!(text.is_null(), status != 0);
        assert!(text.is_null() || CStr::from_ptr(text).count_bytes() < size);
        libc::free(if text.is_null() { given } else { text }.cast());
    }
}
