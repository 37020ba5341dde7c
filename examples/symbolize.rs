//! Turns addresses in a HIP library into kernel names.
//!
//! `cargo run --example symbolize -- LIBRARY HEX_ADDRESS...`
//!
//! A host address in a launch is a kernel's handle or lies in its stub. An address in a code
//! object lies in the kernel itself. For each, this prints the source name.

use std::error::Error;

use kmangle::{Demangler, Gpu, Options, Role};
use object::{Object, ObjectSymbol};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let bytes = std::fs::read(arguments.next().ok_or("usage: symbolize LIBRARY HEX_ADDRESS...")?)?;
    let file = object::File::parse(&bytes[..])?;
    let symbols = file.symbols().chain(file.dynamic_symbols());
    let symbols: Vec<_> = symbols.filter(|symbol| symbol.is_definition()).collect();

    let mut options = Options::default();
    options.gpu = Gpu::Strip;
    let mut demangler = Demangler::new(options);
    for argument in arguments {
        let address = u64::from_str_radix(argument.trim_start_matches("0x"), 16)?;
        let offset_in = |symbol: &object::Symbol| address.checked_sub(symbol.address());
        let Some(found) = symbols.iter().find(|s| offset_in(s).is_some_and(|at| at < s.size()))
        else {
            println!("{address:#x}  ??");
            continue;
        };
        let symbol = demangler.parse(found.name_bytes()?)?;
        print!("{address:#x}  {} + {:#x}", symbol.text(), address - found.address());
        match symbol.role() {
            Role::Stub => println!("  (launches {})", symbol.sibling(Role::Handle)?),
            Role::Plain => println!(),
            role => println!("  ({role})"),
        }
    }
    Ok(())
}
