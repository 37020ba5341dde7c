//! The rules of the language: lookup, types, templates and constants.

mod addresses;
mod calls;
mod classes;
mod declare;
mod deduce;
mod evaluate;
mod layout;
mod linkage;
mod lookup;
mod substitute;
mod templates;
mod types;

pub(super) use evaluate::Constant;
pub(super) use lookup::Wanted;
