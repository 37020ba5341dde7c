//! The text of a type, in the two parts that a declarator's name stands between.

/// As much of a type's kind as decides what may be made of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Void,
    Object,
    Pointer,
    Reference,
    Array,
    Function,
}

#[derive(Clone, Debug)]
pub struct Ty {
    left: String,
    right: String,
    pub shape: Shape,
}

impl Ty {
    pub fn named(name: impl Into<String>, shape: Shape) -> Self {
        Self { left: name.into(), right: String::new(), shape }
    }

    pub fn object(name: impl Into<String>) -> Self {
        Self::named(name, Shape::Object)
    }

    pub fn declare(&self, name: &str) -> String {
        let space = if name.is_empty() { "" } else { " " };
        format!("{}{space}{name}{}", self.left, self.right)
    }

    pub fn text(&self) -> String {
        self.declare("")
    }

    /// With `*`, `&` or the like.
    pub fn behind(self, operator: &str, shape: Shape) -> Self {
        let Self { left, right, .. } = self;
        // `A ::B::*` would be read as one name.
        if right.starts_with(['(', '[']) || operator.starts_with("::") {
            Self { left: format!("{left} ({operator}"), right: format!("){right}"), shape }
        } else {
            Self { left: format!("{left} {operator}"), right, shape }
        }
    }

    /// With `[N]` or a list of parameters.
    pub fn before(self, suffix: &str, shape: Shape) -> Self {
        Self { left: self.left, right: format!("{suffix}{}", self.right), shape }
    }

    /// With a qualifier, which goes first only if `first` and that means the same.
    pub fn qualified(mut self, qualifier: &str, first: bool) -> Self {
        if first && self.right.is_empty() && !self.left.contains(['*', '&']) {
            self.left = format!("{qualifier} {}", self.left);
        } else if !qualifier.is_empty() {
            self.left = format!("{} {qualifier}", self.left);
        }
        self
    }
}
