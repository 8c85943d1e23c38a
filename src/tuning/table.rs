//! Every threshold of the planners, and its value on each architecture.

use super::{Threshold, Work};

macro_rules! thresholds {
    ($($(#[doc = $doc:literal])+ $name:ident = $value:literal in $range:expr, $work:ident $tried:tt;)*) => {
        /// The thresholds by which a reduction chooses and sizes its kernel.
        ///
        /// They change the speed and the last bits of a rounded result, but any values within
        /// their ranges give right results. `hip-bench --tune` searches them, and writes a file
        /// that the variable `HIP_KERNELS_TUNING` selects.
        ///
        /// | Threshold | Meaning |
        /// | --- | --- |
        $(#[doc = concat!("| `", stringify!($name), "` |", $($doc,)+ " |")])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $(pub(crate) $name: usize,)*
        }

        impl Tuning {
            const COMMON: Self = Self { $($name: $value,)* };

            /// All the thresholds.
            pub const THRESHOLDS: &[Threshold] = &[$(Threshold {
                name: stringify!($name),
                range: $range,
                work: Work::$work,
                worth_trying: &$tried,
                field: |tuning| &mut tuning.$name,
            },)*];
        }
    };
}

// A pack is 16 bytes, a batch is four packs a thread, and a block is 256 threads.
thresholds! {
    /// The largest operands that count as cached, in percent of the L2 cache.
    cache_percent = 100 in 0..=1000, CachedRows [50, 75, 100];
    /// The threads that count as resident, in percent of what a compute unit holds.
    resident_percent = 50 in 1..=100, Columns [38, 50, 63, 100];
    /// The fewest blocks that keep the memory busy, in percent of the resident ones.
    busy_percent = 50 in 1..=100, Columns [33, 50, 75, 100];
    /// The smallest gap between rows that memory can skip, in bytes.
    burst_bytes = 64 in 1..=256, Rows [];
    /// 1 to mark what is read once as the first to leave the cache.
    streaming = 1 in 0..=1, Rows [0, 1];

    /// Rows of fewer packs go through a tile in shared memory.
    short_row_packs = 64 in 0..=256, Rows [32, 48, 64, 128];
    /// The same for variances, norms, your own operators, and several operands.
    heavy_short_row_packs = 192 in 0..=256, Rows [32, 64, 128, 192, 256];
    /// The same for cached rows.
    cached_short_row_packs = 12 in 0..=128, CachedRows [6, 12, 24, 48];
    /// Rows that start at most this many bytes apart go through the tile despite their gaps.
    close_row_bytes = 128 in 0..=512, Rows [];
    /// The bytes of the tile that a block fills.
    tile_bytes = 16384 in 4096..=16384, Rows [8192, 12288, 16384];
    /// Rows that are further apart go through it only if they fill this percentage of those.
    tile_fill_percent = 85 in 0..=100, Rows [0, 70, 85, 93];
    /// Tiles start equally aligned if they keep this percentage of their rows.
    even_tile_percent = 93 in 0..=100, Rows [0, 85, 93, 100];
    /// The most threads that share a row of the tile.
    tile_lanes = 32 in 1..=32, Rows [4, 8, 16, 32];
    /// The most results for which the tile is streamed, in percent of the L2 cache.
    tile_streaming_percent = 40 in 0..=10000, Rows [0, 20, 40, 80, 10000];
    /// The packs that a thread takes of a long row.
    lane_packs = 12 in 4..=1024, Rows [4, 8, 12, 16, 24, 48];
    /// The packs that a thread takes of a piece of a row.
    piece_lane_packs = 12 in 4..=1024, Rows [8, 12, 24, 36, 48];
    /// Pieces run in the order of their columns if a repeated row is over this percentage of L2.
    repeated_row_percent = 8 in 0..=10000, Rows [];
    /// A row of up to this many pieces is left whole.
    whole_row_pieces = 2 in 1..=64, Rows [1, 2, 4, 8, 16];
    /// The same for cached rows.
    cached_whole_row_pieces = 5 in 1..=64, CachedRows [2, 5, 10];
    /// Few rows get more threads until their blocks are this percentage of the compute units.
    spread_percent = 50 in 0..=1000, CachedRows [25, 50, 100, 200];
    /// Cached rows get fewer threads until their blocks are this percentage of the resident ones.
    cached_row_blocks_percent = 75 in 1..=10000, CachedRows [75, 100, 200, 10000];
    /// When all rows give one result, a thread takes several rows of up to this many elements.
    turn_elements = 64 in 0..=1024, Rows [];
    /// The most rows that it then takes.
    turns = 32 in 1..=256, Rows [];

    /// A thread takes columns of up to this many rows from top to bottom.
    short_column_rows = 8 in 1..=64, Columns [4, 8, 16, 32];
    /// The same in a wide matrix, for each alignment that its rows have.
    wide_column_rows = 16 in 1..=128, Columns [8, 16, 32, 64, 128];
    /// Rows of fewer packs are folded into lines that fill a block.
    fold_packs = 32 in 0..=128, Columns [8, 16, 32, 64, 128];
    /// The same for cached rows.
    cached_fold_packs = 8 in 0..=128, CachedColumns [4, 8, 16, 32];
    /// The least that a folded line fills of a block, in percent.
    fold_percent = 75 in 10..=100, Columns [50, 75, 88];
    /// The fewest threads across a strip of columns.
    strip_lanes = 32 in 2..=256, Columns [8, 16, 32, 64, 128];
    /// The same for cached columns that need pieces.
    cached_strip_lanes = 16 in 2..=256, CachedColumns [8, 16, 32];
    /// Cached strips of up to this many threads need only one block for each compute unit.
    narrow_strip_lanes = 8 in 0..=256, CachedColumns [0, 8, 16];
    /// The batches that take as long as joining the pieces of a strip.
    joining_batches = 8 in 1..=256, CachedColumns [4, 8, 16];
    /// The blocks that share few strips, in percent of the resident ones.
    column_blocks_percent = 100 in 10..=1600, Columns [50, 75, 100, 200, 400];
    /// The same where at least seven in eight of a block's threads have work.
    full_column_blocks_percent = 75 in 10..=1600, Columns [50, 75, 100, 200, 400];
    /// The most such blocks on a compute unit, if each reads two matrices.
    paired_column_blocks = 2 in 1..=64, Columns [];
    /// So many strips, in percent of the resident blocks, that the last few hardly count.
    many_strips_percent = 250 in 100..=10000, Columns [150, 250, 400, 800];
    /// Up to this percentage, strips beyond the resident ones would run alone, so all are cut.
    late_strips_percent = 150 in 100..=10000, Columns [100, 150, 250, 400];
    /// The most pieces into which they are cut.
    late_pieces = 5 in 1..=64, Columns [3, 5, 8, 16];

    /// The fewest packs of terms that a thread of a large scan takes, in a tile of whole rows.
    scan_packs = 5 in 1..=11, Rows [];
    /// The most packs of sums that it takes. Rows that span several tiles get this many.
    long_scan_packs = 11 in 1..=11, Rows [];
    /// How far such a tile prefetches ahead of itself, on targets that can.
    scan_prefetch_bytes = 1048576 in 0..=67108864, Rows [];
    /// The bytes of a tile of a transpose.
    transpose_tile_bytes = 16384 in 4096..=16384, Rows [];
    /// The counters over which a block of a histogram spreads a few bins.
    histogram_counters = 4096 in 1..=8192, Rows [];
    /// The batches of rows that a thread takes of a sum by label.
    label_batches = 8 in 1..=64, Rows [];
}

impl Tuning {
    /// The table's row for an architecture.
    pub(super) fn built_in(architecture: &str) -> Self {
        match architecture {
            // A CPU switches threads at each shuffle, so few of them share a row.
            "cpu" => Self {
                lane_packs: 1024,
                piece_lane_packs: 1024,
                tile_lanes: 1,
                short_row_packs: 32,
                heavy_short_row_packs: 32,
                ..Self::COMMON
            },
            // Four blocks fill the shared memory of a unit that could hold ten. Not yet measured.
            "gfx906" | "gfx908" | "gfx916" | "gfx926" | "gfx928" | "gfx936" => {
                Self { resident_percent: 40, ..Self::COMMON }
            }
            // Measured on an H100, sm_90.
            _ => Self::COMMON,
        }
    }
}
