//! What one request for samples carries with it: a cache of tiles, and a way to be stopped.
//!
//! Most generators compute each sample from its position alone, and need neither. A generator that
//! works on an area, such as the border of a partition, divides the world into fixed tiles and gets
//! each one through [`Context::tile`]. A tile depends only on its key, so the cache changes how
//! long a request takes, and never what it gives.

mod cache;
mod interrupt;

use std::sync::Arc;

pub use self::cache::{GeneratorId, Tile, TileCache, TileKey};
use self::interrupt::Interrupt;

/// The cache and the interrupt of a request. It is cheap to clone, and clones share both.
///
/// The default uses the [global cache](TileCache::global), and is never stopped.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// `None` stands for the global cache, which is only made when a tile is first asked for.
    cache: Option<TileCache>,
    interrupt: Option<Interrupt>,
}

impl Default for &Context {
    fn default() -> Self {
        static DEFAULT: Context = Context { cache: None, interrupt: None };
        &DEFAULT
    }
}

impl Context {
    /// The same context, but its tiles are kept in `cache`.
    #[must_use]
    pub fn with_cache(self, cache: TileCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// The same context, but it stops for good as soon as `should_stop` returns true.
    #[must_use]
    pub fn with_interrupt(self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { interrupt: Some(Interrupt::new(should_stop)), ..self }
    }

    /// The same context, but it is never stopped.
    #[must_use]
    pub fn without_interrupt(self) -> Self {
        Self { interrupt: None, ..self }
    }

    /// Whether anything can stop the request.
    #[inline]
    pub fn is_interruptible(&self) -> bool {
        self.interrupt.is_some()
    }

    /// Asks whether to skip the next piece of work. Once the answer has been yes, it always is.
    #[inline]
    pub fn should_stop(&self) -> bool {
        self.interrupt.as_ref().is_some_and(Interrupt::should_stop)
    }

    /// Whether any work has been skipped, in which case the request's results are incomplete.
    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.interrupt.as_ref().is_some_and(Interrupt::has_stopped)
    }

    /// The tile of this key, if the cache holds it.
    pub fn cached_tile<T: Tile>(&self, key: &TileKey) -> Option<Arc<T>> {
        self.cache().get(key)
    }

    fn cache(&self) -> &TileCache {
        self.cache.as_ref().unwrap_or_else(|| TileCache::global())
    }

    /// The tile of this key: from the cache if it is there, and otherwise from `compute`.
    ///
    /// `compute` may itself ask for tiles, and may sample other fields with this context. A tile
    /// that was computed after the request stopped may be incomplete, so it is not cached.
    ///
    /// A thread never waits for a tile that another thread is computing. It computes its own copy,
    /// because waiting inside a work-stealing thread pool can deadlock.
    pub fn tile<T: Tile>(&self, key: TileKey, compute: impl FnOnce() -> T) -> Arc<T> {
        let cache = self.cache();
        cache.get(&key).unwrap_or_else(|| {
            let tile = Arc::new(compute());
            if !self.has_stopped() {
                cache.insert(key, tile.clone());
            }
            tile
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    impl Tile for Vec<u8> {
        fn heap_bytes(&self) -> usize {
            self.capacity()
        }
    }

    fn key(generator: GeneratorId, column: i64) -> TileKey {
        TileKey { generator, variant: [0; 2], layer: 0, corner: [column, 0] }
    }

    #[test]
    fn a_tile_is_computed_once_for_all_threads() {
        let context = Context::default().with_cache(TileCache::new(1 << 20));
        let generator = GeneratorId::unique();
        let first = context.tile(key(generator, 0), || vec![1_u8]);
        std::thread::scope(|scope| {
            let again = scope.spawn(|| context.tile(key(generator, 0), || vec![2_u8]));
            assert!(Arc::ptr_eq(&first, &again.join().unwrap()));
        });
        assert_eq!(*context.tile(key(generator, 1), || vec![3_u8]), [3]);
        assert_eq!(*context.tile(key(GeneratorId::unique(), 0), || vec![4_u8]), [4]);
    }

    #[test]
    fn a_cache_stays_within_its_capacity() {
        for capacity in [0, 1, 5000, 1 << 20] {
            let cache = TileCache::new(capacity);
            let context = Context::default().with_cache(cache.clone());
            let generator = GeneratorId::unique();
            let tiles = (0..3000).map(|column| context.tile(key(generator, column), || vec![0_u8; 1000]));
            let tiles: Vec<_> = tiles.map(|tile| Arc::downgrade(&tile)).collect();

            let held = 1000 * tiles.iter().filter(|tile| tile.strong_count() > 0).count();
            assert!(held <= cache.bytes() && cache.bytes() <= capacity, "{held} bytes of {capacity}");
            assert!(capacity < 1 << 20 || held > capacity / 2, "only {held} bytes of {capacity}");
        }
    }

    #[test]
    fn a_tile_that_was_interrupted_is_not_cached() {
        let context = Context::default().with_cache(TileCache::new(1 << 20));
        let stopped = context.clone().with_interrupt(|| true);
        let (generator, computed) = (GeneratorId::unique(), Cell::new(0));
        for context in [&stopped, &context, &context] {
            context.tile(key(generator, 0), || {
                computed.set(computed.get() + 1);
                vec![u8::from(context.should_stop())]
            });
        }
        assert_eq!(computed.get(), 2);
        assert_eq!(*context.tile(key(generator, 0), || vec![9_u8]), [0]);
    }
}
