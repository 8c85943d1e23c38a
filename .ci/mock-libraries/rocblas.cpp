// rocBLAS in plain loops, against its real header. It insists on what hip-blas promises to set,
// and its trsm asks for more workspace or reports a slow path, as the real one can.
#include <rocblas.h>

#include <complex>
#include <cstring>
#include <vector>

#undef rocblas_gemm_ex
#undef rocblas_gemm_strided_batched_ex

using Wide = std::complex<double>;

struct _rocblas_handle {
  hipStream_t stream = nullptr;
  size_t workspace = 0, wanted = 0;
  bool atomics = true, asking = false;
};

namespace {

// A column-major matrix under an operation.
struct Matrix {
  const void* data;
  rocblas_datatype type;
  rocblas_stride ld = 1, start = 0;
  rocblas_operation op = rocblas_operation_none;

  bool plain() const { return op == rocblas_operation_none; }
  bool fits(int rows, int cols) const { return data && ld >= (plain() ? rows : cols); }

  template <class T>
  T& at(int row, int col) const {
    return ((T*)data)[start + (plain() ? row + col * ld : col + row * ld)];
  }

  Wide get(int row = 0, int col = 0) const {
    Wide value;
    switch (type) {
      case rocblas_datatype_f16_r: return double(at<_Float16>(row, col));
      case rocblas_datatype_bf16_r: return __builtin_bit_cast(float, at<uint16_t>(row, col) << 16);
      case rocblas_datatype_f32_r: return at<float>(row, col);
      case rocblas_datatype_f64_r: return at<double>(row, col);
      case rocblas_datatype_f32_c: value = at<std::complex<float>>(row, col); break;
      default: value = at<Wide>(row, col);
    }
    return op == rocblas_operation_conjugate_transpose ? conj(value) : value;
  }

  void set(int row, int col, Wide value) const {
    const auto bits = __builtin_bit_cast(uint32_t, float(value.real()));
    switch (type) {
      case rocblas_datatype_f16_r: at<_Float16>(row, col) = _Float16(value.real()); break;
      case rocblas_datatype_bf16_r: at<uint16_t>(row, col) = (bits + 0x8000) >> 16; break;
      case rocblas_datatype_f32_r: at<float>(row, col) = value.real(); break;
      case rocblas_datatype_f64_r: at<double>(row, col) = value.real(); break;
      case rocblas_datatype_f32_c: at<std::complex<float>>(row, col) = value; break;
      default: at<Wide>(row, col) = value;
    }
  }
};

bool holds(rocblas_fill fill, int row, int col) {
  return fill == rocblas_fill_full || (fill == rocblas_fill_upper ? row <= col : row >= col);
}

rocblas_status product(rocblas_handle handle, rocblas_fill fill, int m, int n, int k, Wide alpha, Matrix a,
                       Matrix b, Wide beta, Matrix c, Matrix d) {
  if (!handle->stream || !handle->workspace || handle->atomics) return rocblas_status_invalid_handle;
  if (!a.fits(m, k) || !b.fits(k, n) || !c.fits(m, n) || !d.fits(m, n)) return rocblas_status_invalid_size;
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      Wide sum;
      for (int l = 0; l < k; ++l) sum += a.get(i, l) * b.get(l, j);
      if (holds(fill, i, j)) d.set(i, j, alpha * sum + (beta == 0.0 ? 0 : beta * c.get(i, j)));
    }
  }
  return rocblas_status_success;
}

rocblas_status solve(rocblas_handle handle, rocblas_side side, rocblas_fill fill, rocblas_diagonal diagonal,
                     int m, int n, Wide alpha, Matrix a, Matrix b) {
  const bool left = side == rocblas_side_left;
  const int order = left ? m : n;
  handle->wanted = size_t(order) << 18;
  if (handle->asking) return rocblas_status_size_increased;
  if (handle->wanted > handle->workspace) return rocblas_status_memory_error;
  if (!a.fits(order, order) || !b.fits(m, n)) return rocblas_status_invalid_size;
  const bool forward = ((fill == rocblas_fill_lower) == a.plain()) == left;
  for (int system = 0; system < (left ? n : m); ++system) {
    std::vector<Wide> x(order);
    for (int step = 0; step < order; ++step) {
      const int i = forward ? step : order - 1 - step, row = left ? i : system, col = left ? system : i;
      x[i] = alpha * b.get(row, col);
      for (int j = forward ? 0 : i + 1; j < (forward ? i : order); ++j) x[i] -= (left ? a.get(i, j) : a.get(j, i)) * x[j];
      if (diagonal == rocblas_diagonal_non_unit) x[i] /= a.get(i, i);
      b.set(row, col, x[i]);
    }
  }
  return order % 2 ? rocblas_status_perf_degraded : rocblas_status_success;
}

}  // namespace

#define SETTER(name, statement, ...)                               \
  rocblas_status name(rocblas_handle handle, ##__VA_ARGS__) {      \
    statement;                                                     \
    return rocblas_status_success;                                 \
  }
SETTER(rocblas_set_stream, handle->stream = stream, hipStream_t stream)
SETTER(rocblas_set_workspace, handle->workspace = bytes, void*, size_t bytes)
SETTER(rocblas_set_pointer_mode, , rocblas_pointer_mode)
SETTER(rocblas_set_atomics_mode, handle->atomics = mode == rocblas_atomics_allowed, rocblas_atomics_mode mode)
SETTER(rocblas_start_device_memory_size_query, handle->asking = true)
SETTER(rocblas_stop_device_memory_size_query, (handle->asking = false, *bytes = handle->wanted), size_t* bytes)

rocblas_status rocblas_create_handle(rocblas_handle* handle) {
  *handle = new _rocblas_handle;
  return rocblas_status_success;
}

rocblas_status rocblas_get_version_string(char* text, size_t room) {
  std::strncpy(text, "2.47.0", room);
  return rocblas_status_success;
}

using Type = rocblas_datatype;
using Stride = rocblas_stride;

rocblas_status rocblas_gemm_strided_batched_ex(
    rocblas_handle handle, rocblas_operation op_a, rocblas_operation op_b, int m, int n, int k, const void* alpha,
    const void* a, Type a_type, int lda, Stride a_stride, const void* b, Type b_type, int ldb, Stride b_stride,
    const void* beta, const void* c, Type c_type, int ldc, Stride c_stride, void* d, Type d_type, int ldd,
    Stride d_stride, int count, Type sums, rocblas_gemm_algo, int32_t, uint32_t) {
  rocblas_status status = count > 65535 ? rocblas_status_invalid_size : rocblas_status_success;
  for (int i = 0; i < count && !status; ++i) {
    status = product(handle, rocblas_fill_full, m, n, k, Matrix{alpha, sums}.get(), {a, a_type, lda, i * a_stride, op_a},
                     {b, b_type, ldb, i * b_stride, op_b}, Matrix{beta, sums}.get(), {c, c_type, ldc, i * c_stride},
                     {d, d_type, ldd, i * d_stride});
  }
  return status;
}

rocblas_status rocblas_gemm_ex(rocblas_handle handle, rocblas_operation op_a, rocblas_operation op_b, int m, int n,
                               int k, const void* alpha, const void* a, Type a_type, int lda, const void* b,
                               Type b_type, int ldb, const void* beta, const void* c, Type c_type, int ldc, void* d,
                               Type d_type, int ldd, Type sums, rocblas_gemm_algo algorithm, int32_t, uint32_t) {
  return rocblas_gemm_strided_batched_ex(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0,
                                         beta, c, c_type, ldc, 0, d, d_type, ldd, 0, 1, sums, algorithm, 0, 0);
}

#define TRIANGULAR(letter, T, type)                                                                               \
  rocblas_status rocblas_##letter##syrk(rocblas_handle handle, rocblas_fill fill, rocblas_operation op, int n,    \
                                        int k, const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc) { \
    const auto other = op == rocblas_operation_none ? rocblas_operation_transpose : rocblas_operation_none;       \
    return product(handle, fill, n, n, k, Matrix{alpha, type}.get(), {a, type, lda, 0, op},                       \
                   {a, type, lda, 0, other}, Matrix{beta, type}.get(), {c, type, ldc}, {c, type, ldc});           \
  }                                                                                                               \
  rocblas_status rocblas_##letter##trsm(rocblas_handle handle, rocblas_side side, rocblas_fill fill,              \
                                        rocblas_operation op, rocblas_diagonal diagonal, int m, int n,            \
                                        const T* alpha, const T* a, int lda, T* b, int ldb) {                     \
    return solve(handle, side, fill, diagonal, m, n, Matrix{alpha, type}.get(), {a, type, lda, 0, op},            \
                 {b, type, ldb});                                                                                 \
  }
TRIANGULAR(s, float, rocblas_datatype_f32_r)
TRIANGULAR(d, double, rocblas_datatype_f64_r)
TRIANGULAR(c, rocblas_float_complex, rocblas_datatype_f32_c)
TRIANGULAR(z, rocblas_double_complex, rocblas_datatype_f64_c)
