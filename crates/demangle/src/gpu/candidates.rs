//! An index of the decorations by the bytes at either end of a name, so that few are tried.

use super::form::Form;
use super::forms::{AROUND_NAMES, MODULE_NAMES};
use super::pattern::is_hex_digit;

/// A set of positions in `AROUND_NAMES`.
type Forms = u128;

/// The bytes that the index tells apart: the printable ones, and then all others as one.
const COLUMNS: usize = 96;

#[inline(always)]
const fn column(byte: u8) -> usize {
    let column = byte.wrapping_sub(b' ') as usize;
    if column < COLUMNS { column } else { COLUMNS - 1 }
}

/// The forms that agree with the first three and the last two bytes of `name`, in the table's order.
#[inline]
pub(super) fn candidates(name: &[u8]) -> impl Iterator<Item = &'static Form> {
    static INDEX: [[Forms; COLUMNS]; 5] = index();
    let mut forms = match (name, name) {
        (&[a, b, ref rest @ ..], &[.., y, z]) => {
            let bytes = [a, b, rest.first().copied().unwrap_or(0), z, y];
            INDEX.iter().zip(bytes).fold(!0, |forms, (by, byte)| forms & by[column(byte)])
        }
        _ => 0,
    };
    core::iter::from_fn(move || {
        let form = AROUND_NAMES.get(forms.trailing_zeros() as usize)?;
        forms &= forms - 1;
        Some(form)
    })
}

/// Whether each of the first four bytes of `name` is in that place in one of `MODULE_NAMES`.
pub(super) fn may_be_module_name(name: &[u8]) -> bool {
    /// For each byte, a bit for each place.
    static PLACES: [u8; COLUMNS] = {
        let (mut places, mut cell) = ([0; COLUMNS], 0);
        while cell < MODULE_NAMES.len() * 4 {
            places[column(MODULE_NAMES[cell / 4].prefix.start()[cell % 4])] |= 1 << (cell % 4);
            cell += 1;
        }
        places
    };
    name.iter().take(4).enumerate().all(|(place, &byte)| PLACES[column(byte)] >> place & 1 == 1)
}

const fn index() -> [[Forms; COLUMNS]; 5] {
    assert!(AROUND_NAMES.len() < Forms::BITS as usize);
    let mut index = [[0; COLUMNS]; 5];
    let mut cell = 0;
    while cell < AROUND_NAMES.len() * COLUMNS {
        let (position, column) = (cell / COLUMNS, cell % COLUMNS);
        let (Form { prefix, suffix, .. }, byte) = (&AROUND_NAMES[position], b' ' + column as u8);
        let (start, mut row) = (prefix.start(), 0);
        let (last, before_last) = allows_at_end(suffix.0.as_bytes(), byte);
        while row < index.len() {
            let is_allowed = match row {
                ..3 => row >= start.len() || start[row] == byte,
                3 => last,
                _ => before_last,
            };
            index[row][column] |= (is_allowed as Forms) << position;
            row += 1;
        }
        cell += 1;
    }
    index
}

/// Whether `byte` can be the last of what `suffix` matches, and whether the one before the last.
const fn allows_at_end(suffix: &[u8], byte: u8) -> (bool, bool) {
    match *suffix {
        [.., before, b'{', b'n', b'}'] => {
            (byte.is_ascii_digit(), byte.is_ascii_digit() || byte == before)
        }
        [.., before, b'{', b'h', b'a', b's', b'h', b'}'] => {
            (is_hex_digit(&byte), is_hex_digit(&byte) || byte == before)
        }
        [] | [.., b'}'] => (true, true),
        [last] | [.., b'}', last] => (byte == last, true),
        [.., before, last] => (byte == last, byte == before),
    }
}
