// What the doctor calls of rocBLAS, hipFFT and RCCL. MOCK_FAULT names what goes wrong.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool fault(const char* name) { return !strcmp(getenv("MOCK_FAULT") ?: "", name); }

extern "C" {
int rocblas_create_handle(void**) { return 0; }

int rocblas_sgemm(void*, int op_a, int op_b, int m, int n, int k, const float* alpha, const float* a,
                  int lda, const float* b, int ldb, const float*, float* c, int ldc) {
  if (fault("tensile")) {
    fputs("rocBLAS error: Cannot read TensileLibrary.dat\n", stderr);
    abort();
  }
  for (int at = 0; at < m * n * k; ++at) {
    int i = at % m, j = at / m % n, l = at / m / n;
    c[i + j * ldc] += *alpha * a[i + l * lda] * b[l + j * ldb];
  }
  return op_a == 111 && op_b == 111 ? 0 : 11;
}

int hipfftPlan1d(void**, int points, int type, int) { return points == 2 && type == 0x29 ? 0 : 8; }

int hipfftExecC2C(void*, const float* x, float* y, int) {
  for (int part = 0; part < 2 && !fault("fft"); ++part) {
    y[part] = x[part] + x[2 + part];
    y[2 + part] = x[part] - x[2 + part];
  }
  return 0;
}

int ncclCommInitAll(void**, int, const int*) { return fault("rccl") ? 2 : 0; }

int ncclAllReduce(const float* x, float* y, size_t count, int, int, void*, void*) {
  memcpy(y, x, count * sizeof *x);
  return 0;
}

int ncclCommDestroy(void*) { return 0; }
}
