//! `demangle` takes a shortcut through common symbols, and `parse` never does. They must agree.

use kmangle::Demangler;

const SUBSTITUTIONS: &[&str] = &["S_", "S0_", "S1_", "S2_", "S3_"];

/// Writes random symbols from the part of the grammar that the shortcut takes.
struct Writer(fastrand::Rng, String);

impl Writer {
    /// Writes one of `forms`, in which `t` is a type, `n` a name, `a` an argument, `e` an encoding,
    /// `s` a substitution and `u` an unqualified name, each after a `%`.
    fn write(&mut self, forms: &[&str], depth: u32) {
        // The first form of each list holds no others.
        let form = if depth == 0 { forms[0] } else { forms[self.0.usize(..forms.len())] };
        let mut pieces = form.split('%');
        self.1.push_str(pieces.next().unwrap());
        for piece in pieces {
            let forms: &[&str] = match piece.as_bytes()[0] {
                b't' => &[
                    "i", "Ss", "T_", "T_", "T0_", "%s", "%s", "%n", "P%t", "R%t", "O%t", "K%t",
                    "Dp%t", "DpOT_", "A2_%t", "AT__%t", "F%t%tE", "%sI%aE",
                ],
                b'n' => &["1f", "1fI%aE", "1fI%a%aE", "N1n%uE", "NK%s%uI%aEE", "Z%eE%u", "Z%eE%n"],
                b'a' => &["c", "%t", "%t", "JE", "J%t%tE", "Lin1E", "L1a2E", "XT_E", "XadL_Z%eEE"],
                b'u' => &["1g", "cl", "lt", "C1", "D2", "1hB1t", "Ul%tE_", "Ul%tE0_"],
                b'e' => &["1fv", "%n%t%t", "1fI%a%aE%t%t%t"],
                _ => SUBSTITUTIONS,
            };
            self.write(forms, depth - 1);
            self.1.push_str(&piece[1..]);
        }
    }
}

#[test]
fn the_shortcut_gives_the_printers_text() {
    let mut writer = Writer(fastrand::Rng::with_seed(1), String::new());
    let (mut demangler, mut valid) = (Demangler::default(), 0);
    for round in 0..50_000 {
        writer.1.clear();
        writer.write(&["_Z%e"], 3 + round % 5);
        let symbol = &writer.1;
        let printed = demangler.parse(symbol);
        let printed = printed.as_ref().map(|parsed| parsed.text()).map_err(|&error| error);
        assert_eq!(demangler.demangle(symbol), printed, "{symbol}");
        valid += usize::from(printed.is_ok());
    }
    assert!(valid > 10_000, "only {valid} symbols were valid");
}
