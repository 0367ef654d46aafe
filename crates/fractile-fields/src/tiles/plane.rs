//! A buffer with one value for each node of an area.

use std::ops::{Deref, DerefMut};

/// A cache line, and the widest vector, in bytes.
const LINE: usize = 64;

/// After [`reset`](Self::reset), its values start on a cache line. A vector that straddles two lines takes
/// twice as long to read, and that would make a sweep half as slow again.
#[derive(Debug, Default)]
pub(crate) struct Plane<T> {
    store: Vec<T>,
    /// The values are all of `store` from here on.
    start: usize,
}

impl<T: Copy + Default> Plane<T> {
    pub(crate) fn filled(len: usize, value: T) -> Self {
        let mut plane = Self::default();
        plane.reset(len).fill(value);
        plane
    }

    /// Gives it `len` values, which are left over from earlier use.
    pub(crate) fn reset(&mut self, len: usize) -> &mut [T] {
        let room = LINE / size_of::<T>();
        self.store.reserve_exact((len + room).saturating_sub(self.store.len()));
        self.start = self.store.as_ptr().align_offset(LINE) % room;
        self.store.resize(self.start + len, T::default());
        self
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.store.capacity() * size_of::<T>()
    }
}

impl<T> From<Vec<T>> for Plane<T> {
    fn from(store: Vec<T>) -> Self {
        Self { store, start: 0 }
    }
}

impl<T> Deref for Plane<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.store[self.start..]
    }
}

impl<T> DerefMut for Plane<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.store[self.start..]
    }
}
