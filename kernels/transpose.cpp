// The transpose, through tiles whose shape the host chooses.
#include "tile.hpp"

namespace hip_kernels {

// The most runs that are longer than a block. Their threads come in multiples of it too.
constexpr unsigned kFewRuns = 16;

struct TransposePlan {
  // Of the input.
  size_t rows, cols;
  // In words.
  size_t in_pitch, out_pitch;
  // Words in an element. Each has blocks of its own.
  unsigned words;
  // If one of them is over kBlock, the other is at most kFewRuns.
  unsigned tile_rows, tile_cols;
  // Words from one row of a tile to the next, in shared memory.
  unsigned tile_pitch;
  unsigned tiles_down, tiles_across;
  // A tile's part of each output row moves back by up to so many elements, to start on a boundary
  // of `slack + 1`. That is a power of two which divides `tile_rows`.
  unsigned slack;
  bool down_first;
};

// A thread's straight path through `runs` runs of `len` elements: across short runs, and along
// long ones. Neighbouring threads are at neighbouring elements.
struct Path {
  unsigned run, place, run_step = 0, place_step = 0, steps = 0;

  __device__ Path(unsigned runs, unsigned len) {
    const bool along = len > kBlock;
    const unsigned lanes = along ? kBlock / kFewRuns / runs * kFewRuns : len;
    run = threadIdx.x / lanes;
    place = threadIdx.x % lanes;
    if (along) {
      place_step = lanes;
      if (run < runs) steps = (len - place + lanes - 1) / lanes;
    } else {
      run_step = kBlock / lanes;
      if (run < run_step) steps = (runs + run_step - 1 - run) / run_step;
    }
  }
};

template <class Word>
__global__ void __launch_bounds__(kBlock, kResident)
    transpose(const Word* in, Word* out, TransposePlan plan) {
  extern __shared__ Bits shared[];
  Word* tile = reinterpret_cast<Word*>(shared);

  const unsigned word = block_index() % plan.words, index = block_index() / plan.words;
  const unsigned side = plan.down_first ? plan.tiles_down : plan.tiles_across;
  const unsigned down = plan.down_first ? index % side : index / side;
  const unsigned across = plan.down_first ? index / side : index % side;
  if (down >= plan.tiles_down || across >= plan.tiles_across) return;

  const size_t start = size_t(down) * plan.tile_rows, left = size_t(across) * plan.tile_cols;
  const unsigned above = smaller<size_t>(start, plan.slack);
  const size_t top = start - above;
  const unsigned height = smaller<size_t>(above + plan.tile_rows, plan.rows - top);
  const unsigned width = smaller<size_t>(plan.tile_cols, plan.cols - left);

  const Path load(height, width);
  stage<(sizeof(Word) <= 4 ? 16 : 64 / sizeof(Word))>(
      load.steps, in + (top + load.run) * plan.in_pitch + (left + load.place) * plan.words + word,
      load.run_step * plan.in_pitch + load.place_step * plan.words,
      tile + load.run * plan.tile_pitch + load.place,
      load.run_step * plan.tile_pitch + load.place_step);
  __syncthreads();

  const Path store(width, plan.tile_rows);
  const size_t out_step = store.run_step * plan.out_pitch;
  const auto store_if = [&](auto inside) {
    Word* out_row = out + (left + store.run) * plan.out_pitch + top * plan.words + word;
    unsigned phase = reinterpret_cast<uintptr_t>(out_row) / sizeof(Word) + above;
    unsigned col = store.run, place = above + store.place;
#pragma unroll 4
    for (unsigned k = 0; k < store.steps; k++) {
      // Above the matrix, this wraps to a large number.
      const unsigned row = place - (phase & plan.slack);
      if (inside(row)) out_row[row * plan.words] = tile[row * plan.tile_pitch + col];
      out_row += out_step, phase += out_step, col += store.run_step, place += store.place_step;
    }
  };
  if (height == plan.slack + plan.tile_rows) {
    store_if([](unsigned) { return true; });
  } else {
    store_if([&](unsigned row) { return row < height; });
  }
}

}  // namespace hip_kernels

using namespace hip_kernels;
