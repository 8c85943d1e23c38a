// The shapes of three-dimensional memory. Widths and x are in bytes. There are no texture arrays.
#pragma once
#include <hip/detail/types.h>

typedef struct hipPos {
  size_t x, y, z;
} hipPos;

typedef struct hipExtent {
  size_t width, height, depth;
} hipExtent;

typedef struct hipPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
} hipPitchedPtr;

typedef struct hipArray* hipArray_t;

typedef struct hipMemcpy3DParms {
  hipArray_t srcArray;
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  hipArray_t dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
} hipMemcpy3DParms;

static inline hipPos make_hipPos(size_t x, size_t y, size_t z) {
  hipPos position = {x, y, z};
  return position;
}

static inline hipExtent make_hipExtent(size_t width, size_t height, size_t depth) {
  hipExtent extent = {width, height, depth};
  return extent;
}

static inline hipPitchedPtr make_hipPitchedPtr(void* pointer, size_t pitch, size_t width,
                                               size_t height) {
  hipPitchedPtr pitched = {pointer, pitch, width, height};
  return pitched;
}
