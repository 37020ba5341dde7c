//! The productions that need no state.

use nom::Parser as _;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, digit1};
use nom::combinator::opt;
use nom::error::context;
use nom::sequence::terminated;

use crate::compiler::Case;
use crate::msvc::tree::{Access, Dispatch, FunctionClass, PointerKind, Quals};
use crate::support::{BLOCK, ErrorKind, Parsed, expected, fail, position_in};

/// `hex-digits = { "A".."P" } "@"`, without the `@`.
pub fn hex_digits(input: &[u8]) -> Parsed<'_, &[u8]> {
    let digits = take_while(|byte| matches!(byte, b'A'..=b'P'));
    terminated(digits, context("a number", char('@'))).parse(input)
}

/// `number = "0".."9" | hex-digits`, where a decimal digit stands for one more than itself.
#[inline]
pub fn number(input: &[u8]) -> Parsed<'_, u64> {
    if let [digit @ b'0'..=b'9', rest @ ..] = input {
        return Ok((rest, u64::from(digit - b'0') + 1));
    }
    let (rest, digits) = hex_digits(input)?;
    if digits.len() > 16 {
        return fail(input, ErrorKind::BadNumber);
    }
    Ok((rest, digits.iter().fold(0, |value, digit| value << 4 | u64::from(digit - b'A'))))
}

/// `[ "?" ]`, which makes a number negative.
#[inline]
pub fn sign(input: &[u8]) -> Parsed<'_, bool> {
    opt(char('?')).map(|sign| sign.is_some()).parse(input)
}

/// A `number` of up to 32 bits.
pub fn small_number(input: &[u8]) -> Parsed<'_, u32> {
    let (rest, value) = number(input)?;
    u32::try_from(value).map_or_else(|_| fail(input, ErrorKind::BadNumber), |n| Ok((rest, n)))
}

/// One byte or more, then `@`, which is left out.
#[inline(never)]
pub fn word(input: &[u8]) -> Parsed<'_, &[u8]> {
    match memchr::memchr(b'@', input) {
        Some(0) => expected(input, "a name"),
        Some(length) => Ok((&input[length + 1..], &input[..length])),
        None => expected(&input[input.len()..], "@"),
    }
}

/// As [`word`], without a call if the word ends within `block`, which starts as `input` does.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn short_word<'a>(input: &'a [u8], block: Option<&[u8; BLOCK]>) -> Parsed<'a, &'a [u8]> {
    match block.map(|block| position_in(block, b'@')) {
        Some(length @ 1..BLOCK) if length < input.len() => {
            Ok((&input[length + 1..], &input[..length]))
        }
        _ => {
            core::hint::cold_path();
            word(input)
        }
    }
}

/// `pointer-code = "P".."S" | "A" | "B" | "$$Q" | "$$R"`
#[inline(always)]
pub fn pointer_code(input: &[u8]) -> Option<(&[u8], PointerKind, Quals)> {
    use PointerKind::{LValueReference, Pointer, RValueReference};
    let (rest, kind, cv) = match input {
        [code @ b'P'..=b'S', rest @ ..] => (rest, Pointer, code - b'P'),
        [code @ (b'A' | b'B'), rest @ ..] => (rest, LValueReference, (code - b'A') * 2),
        [b'$', b'$', code @ (b'Q' | b'R'), rest @ ..] => (rest, RValueReference, (code - b'Q') * 2),
        _ => return None,
    };
    Some((rest, kind, Quals::from_cv_index(cv)))
}

/// `modifiers = native-modifiers [ managed-modifier ] | managed-modifier native-modifiers`
#[inline(always)]
pub fn modifiers(input: &[u8]) -> (&[u8], Quals) {
    match input {
        [b'A'..=b'D', ..] => (input, Quals::NONE),
        [b'E', b'A'..=b'D', ..] => (&input[1..], Quals::PTR64),
        _ => rare_modifiers(input),
    }
}

fn rare_modifiers(input: &[u8]) -> (&[u8], Quals) {
    if let Some((after, managed)) = managed_modifier(input) {
        let (rest, native) = native_modifiers(after);
        let order = if native == Quals::NONE { Quals::NONE } else { Quals::MANAGED_FIRST };
        return (rest, managed | native | order);
    }
    let (rest, native) = native_modifiers(input);
    managed_modifier(rest).map_or((rest, native), |(rest, managed)| (rest, native | managed))
}

/// `native-modifiers = [ "E" ] [ "I" ] [ "F" ] [ "G" ] [ "H" ]`
fn native_modifiers(input: &[u8]) -> (&[u8], Quals) {
    Quals::MODIFIERS.iter().fold((input, Quals::NONE), |(input, quals), &(modifier, code)| {
        input.strip_prefix(&[code]).map_or((input, quals), |rest| (rest, quals | modifier))
    })
}

/// `managed-modifier = "$" ( "A".."C" | ( "0" | "1" ) hex )`
fn managed_modifier(input: &[u8]) -> Option<(&[u8], Quals)> {
    match input {
        [b'$', code @ b'A'..=b'C', rest @ ..] => {
            Some((rest, Quals::MANAGED[usize::from(code - b'A')]))
        }
        [b'$', high @ (b'0' | b'1'), low @ (b'0'..=b'9' | b'A'..=b'F'), rest @ ..] => {
            let rank = (high - b'0') * 16 + char::from(*low).to_digit(16)? as u8;
            (rank > 0).then_some((rest, Quals::array(rank)))
        }
        _ => None,
    }
}

/// `function-class = "A".."Z" | "$" [ "R" ] "0".."5"`
#[inline(always)]
pub fn function_class(input: &[u8]) -> Parsed<'_, FunctionClass> {
    use Dispatch::{Adjustor, Direct, Static, Virtual, Vtordisp, VtordispEx};
    let (rest, code, access, dispatch) = match input {
        [letter @ b'A'..=b'Z', rest @ ..] => {
            let code = usize::from(letter - b'A');
            (rest, code, code / 8, [Direct, Static, Virtual, Adjustor][code / 2 % 4])
        }
        [b'$', digit @ b'0'..=b'5', rest @ ..] | [b'$', b'R', digit @ b'0'..=b'5', rest @ ..] => {
            let code = usize::from(digit - b'0');
            (rest, code, code / 2, if input[1] == b'R' { VtordispEx } else { Vtordisp })
        }
        _ => return expected(input, "the kind of function or variable"),
    };
    let access = Access::ALL.get(access).copied();
    Ok((rest, FunctionClass { access, dispatch, far: code % 2 == 1 }))
}

/// What follows `input` if it starts with a `label`, such as `dtor$4@`.
#[inline(always)]
pub fn after_label(input: &[u8]) -> Option<&[u8]> {
    let number = match input {
        [b'd', b't', b'o', b'r', b'$', rest @ ..]
        | [b'c', b'a', b't', b'c', b'h', b'$', rest @ ..]
        | [b'f', b'i', b'l', b't', b'$', rest @ ..]
        | [b'f', b'i', b'n', b'$', rest @ ..] => rest,
        _ => return None,
    };
    (digit1::<_, ()>, char('@')).parse(number).ok().map(|(rest, _)| rest)
}

/// Whether `input` starts with the name of a static member's initializer pointer, whose first
/// letter would otherwise be read as an operator.
#[inline]
pub fn names_initializer(input: &[u8]) -> bool {
    word(input)
        .is_ok_and(|(_, name)| name.ends_with(b"$initializer$") && !name[1..].contains(&b'?'))
}

/// The case of the hash of an anonymous namespace, if it shows. cl.exe writes eight lower-case
/// digits, and clang upper-case ones without leading zeros.
pub fn hash_case(namespace: &[u8]) -> Option<Case> {
    let hash = namespace.strip_prefix(b"?A0x")?;
    if hash.iter().any(u8::is_ascii_lowercase) {
        return Some(Case::Lower);
    }
    (hash.len() != 8 || hash.iter().any(u8::is_ascii_uppercase)).then_some(Case::Upper)
}

/// Whether `name` is a constructor or destructor, or a template of one, with no `scopes` after it.
#[inline]
pub fn lacks_class(name: &[u8], scopes: &[u8]) -> bool {
    scopes.starts_with(b"@")
        && matches!(name, [b'?', b'0' | b'1', ..] | [b'?', b'$', b'?', b'0' | b'1', ..])
}
