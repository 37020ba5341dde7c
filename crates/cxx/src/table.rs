//! Stores that can go back to a mark, in time that grows only with what changed since.

use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::{Index, IndexMut};

use hashbrown::{Equivalent, HashMap};

use crate::support::Id;

/// Something whose changes can be undone.
pub(crate) trait Rewind {
    fn mark(&mut self);
    /// Undoes all that was done since the mark, and removes that.
    fn rewind(&mut self);
}

#[derive(Clone, Debug)]
pub struct Table<T> {
    rows: Vec<T>,
    /// The count of rows at the mark, or 0.
    marked: usize,
    /// Those of them that have changed, as they were.
    originals: HashMap<usize, T>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), marked: 0, originals: HashMap::new() }
    }
}

impl<T> Table<T> {
    pub(crate) fn rows(&self) -> &[T] {
        &self.rows
    }

    pub(crate) fn add(&mut self, row: T) -> Id<T> {
        self.rows.push(row);
        Id::from_index(self.rows.len() - 1)
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.rows[id.index()]
    }
}

impl<T: Clone> IndexMut<Id<T>> for Table<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        let row = &mut self.rows[id.index()];
        if id.index() < self.marked {
            self.originals.entry(id.index()).or_insert_with(|| row.clone());
        }
        row
    }
}

impl<T> Rewind for Table<T> {
    fn mark(&mut self) {
        self.marked = self.rows.len();
    }

    fn rewind(&mut self) {
        self.rows.truncate(core::mem::take(&mut self.marked));
        for (index, row) in core::mem::take(&mut self.originals) {
            self.rows[index] = row;
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Map<K, V> {
    entries: HashMap<K, V>,
    /// The entries that have changed since the mark, as they were.
    originals: Option<HashMap<K, Option<V>>>,
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), originals: None }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Map<K, V> {
    pub fn get(&self, key: &(impl Equivalent<K> + Hash + ?Sized)) -> Option<&V> {
        self.entries.get(key)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.save(&key);
        self.entries.insert(key, value)
    }

    pub fn remove(&mut self, key: &K) {
        self.save(key);
        self.entries.remove(key);
    }

    /// The value of `key`, to be changed. It is `new` if there was none.
    pub fn entry(&mut self, key: K, new: impl FnOnce() -> V) -> &mut V {
        self.save(&key);
        self.entries.entry(key).or_insert_with(new)
    }

    fn save(&mut self, key: &K) {
        if let Some(originals) = &mut self.originals {
            originals.entry(key.clone()).or_insert_with(|| self.entries.get(key).cloned());
        }
    }
}

impl<K: Eq + Hash, V> Rewind for Map<K, V> {
    fn mark(&mut self) {
        self.originals = Some(HashMap::new());
    }

    fn rewind(&mut self) {
        for (key, value) in self.originals.take().into_iter().flatten() {
            match value {
                Some(value) => self.entries.insert(key, value),
                None => self.entries.remove(&key),
            };
        }
    }
}
