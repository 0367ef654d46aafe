//! The cache of tiles, which all threads share and which is bounded in bytes.

use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::FxBuildHasher;

/// The capacity of the global cache, in bytes.
const GLOBAL_CAPACITY: usize = 192 << 20;

/// The cache is divided into shards, each with its own lock and an equal share of the capacity.
/// More shards let more threads in at once, but a tile must fit in one shard to be kept.
const SHARDS: usize = 16;

/// About what one entry costs besides its tile: its key, its links and its allocations' headers.
const ENTRY_BYTES: usize = 160;

/// Costly tiles get one part in this many of the capacity.
const RESERVED_PART: usize = 16;

type Pool = Cache<TileKey, Arc<dyn Tile>, ByBytes, FxBuildHasher>;

/// Memory for work that later requests can use again, such as the traced border of a partition.
///
/// Threads share a cache, and so do its clones. When it is full, the tiles that were used least are
/// dropped, to be computed again if they are needed. So its capacity changes how fast samples come,
/// and never what they are. Any capacity works, including 0.
///
/// Everything uses the [global](Self::global) cache, unless a recipe's field is given another.
#[derive(Clone)]
pub struct TileCache {
    /// Ordinary tiles, and then [costly](Tile::is_costly) ones.
    pools: Arc<[Pool; 2]>,
    capacity: usize,
}

impl TileCache {
    /// An empty cache that holds at most `capacity` bytes. It takes memory only as it is filled.
    pub fn new(capacity: usize) -> Self {
        let reserved = capacity / RESERVED_PART;
        Self { pools: Arc::new([capacity - reserved, reserved].map(Self::pool)), capacity }
    }

    fn pool(capacity: usize) -> Pool {
        // The library rounds each shard's share up, which could pass the capacity.
        let shared_out = capacity - capacity % SHARDS;
        let options = OptionsBuilder::new()
            .shards(SHARDS)
            .weight_capacity(shared_out as u64)
            // This only sets how many dropped keys are remembered, so that tiles which come back are kept longer.
            .estimated_items_capacity(SHARDS * 1024)
            // A new tile is dropped when the rest of the capacity has been filled after it, unless it was used again.
            // The library's default leaves 3% for that, which is less than a row of tiles.
            .hot_allocation(0.25)
            .build()
            .expect("both capacities are set");
        Cache::with_options(options, ByBytes, FxBuildHasher, DefaultLifecycle::default())
    }

    /// The cache that the whole process shares. It holds at most 192 MiB.
    pub fn global() -> &'static Self {
        static GLOBAL: LazyLock<TileCache> = LazyLock::new(|| TileCache::new(GLOBAL_CAPACITY));
        &GLOBAL
    }

    /// How many bytes it holds now.
    pub fn bytes(&self) -> usize {
        self.pools.iter().map(|pool| pool.weight() as usize).sum()
    }

    /// Drops all that it holds.
    pub fn clear(&self) {
        self.pools.iter().for_each(Pool::clear);
    }

    pub(super) fn get<T: Tile>(&self, key: &TileKey) -> Option<Arc<T>> {
        let tile: Arc<dyn Any + Send + Sync> = self.pools.iter().find_map(|pool| pool.get(key))?;
        tile.downcast().ok()
    }

    pub(super) fn insert(&self, key: TileKey, tile: Arc<dyn Tile>) {
        self.pools[usize::from(tile.is_costly())].insert(key, tile);
    }
}

impl fmt::Debug for TileCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileCache").field("bytes", &self.bytes()).field("capacity", &self.capacity).finish()
    }
}

/// The result of a generator's work on one fixed area of the world.
pub trait Tile: Any + Send + Sync {
    /// The bytes that it has allocated, not counting its own size.
    fn heap_bytes(&self) -> usize;

    /// Whether it is small, but was computed from a great many other tiles. It is then kept apart, where those cannot push it out.
    fn is_costly(&self) -> bool {
        false
    }
}

/// Names one tile. It must hold everything that the tile depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileKey {
    /// Stands for all the settings that the generator was built with.
    pub generator: GeneratorId,
    /// Whatever else differs between requests, such as the bits of the time.
    pub variant: [u64; 2],
    /// Which of the generator's lattices the tile lies on.
    pub layer: u32,
    /// Where the tile lies on that lattice.
    pub corner: [i64; 2],
}

/// Tells one generator's tiles from all others in a cache. The clones of a generator share its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GeneratorId(u64);

impl GeneratorId {
    /// An id that this process has not used before.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<TileKey, Arc<dyn Tile>> for ByBytes {
    fn weight(&self, _: &TileKey, tile: &Arc<dyn Tile>) -> u64 {
        (ENTRY_BYTES + size_of_val(&**tile) + tile.heap_bytes()) as u64
    }
}
