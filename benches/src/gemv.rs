//! Sums as a product with ones, and transposes, by cuBLAS or rocBLAS if the loader finds it.

use std::ffi::{c_int, c_void};

use anyhow::{Result, ensure};
use hip_rt::sys::hipStream_t;
use hip_rt::{Arg, DeviceMatrix, DeviceSlice, PLATFORM, Stream};
use libloading::Library;

type Handle = *mut c_void;
type Create = unsafe extern "C" fn(&mut Handle) -> c_int;
type SetStream = unsafe extern "C" fn(Handle, hipStream_t) -> c_int;
type Destroy = unsafe extern "C" fn(Handle) -> c_int;
#[rustfmt::skip]
type Sgemv = unsafe extern "C" fn(
    Handle, c_int, c_int, c_int, &f32, *const f32, c_int, *const f32, c_int, &f32, *mut f32, c_int,
) -> c_int;
#[rustfmt::skip]
type Sgeam = unsafe extern "C" fn(
    Handle, c_int, c_int, c_int, c_int,
    &f32, *const f32, c_int, &f32, *const f32, c_int, *mut f32, c_int,
) -> c_int;

struct Vendor {
    name: &'static str,
    files: &'static [&'static str],
    /// Those of type `Create`, `SetStream`, `Sgemv`, `Sgeam` and `Destroy`.
    functions: [&'static str; 5],
    /// The operations "as it is" and "transposed".
    operations: [c_int; 2],
}

const CUBLAS: Vendor = Vendor {
    name: "cuBLAS",
    files: &["libcublas.so", "libcublas.so.13", "libcublas.so.12"],
    functions: [
        "cublasCreate_v2",
        "cublasSetStream_v2",
        "cublasSgemv_v2",
        "cublasSgeam",
        "cublasDestroy_v2",
    ],
    operations: [0, 1],
};

const ROCBLAS: Vendor = Vendor {
    name: "rocBLAS",
    files: &["librocblas.so"],
    functions: [
        "rocblas_create_handle",
        "rocblas_set_stream",
        "rocblas_sgemv",
        "rocblas_sgeam",
        "rocblas_destroy_handle",
    ],
    operations: [111, 112],
};

pub struct Gemv {
    vendor: &'static Vendor,
    handle: Handle,
    sgemv: Sgemv,
    sgeam: Sgeam,
    destroy: Destroy,
}

impl Gemv {
    pub fn load(stream: &Stream) -> Result<Option<Self>> {
        let vendor = match PLATFORM {
            "nvidia" => &CUBLAS,
            "amd" => &ROCBLAS,
            _ => return Ok(None),
        };
        // SAFETY: the vendor's library is sound to load.
        let open = |file: &&str| unsafe { Library::new(file) }.ok();
        let Some(library) = vendor.files.iter().find_map(open) else {
            eprintln!("{} is left out: the loader does not find it", vendor.name);
            return Ok(None);
        };
        // It has exit handlers, so it stays loaded.
        let library = Box::leak(Box::new(library));
        let [create, set_stream, sgemv, sgeam, destroy] = vendor.functions.map(str::as_bytes);
        // SAFETY: the types are those of the vendors' headers, and the stream outlives the handle.
        unsafe {
            let (create, mut handle) = (library.get::<Create>(create)?, std::ptr::null_mut());
            let set_stream = library.get::<SetStream>(set_stream)?;
            let start = |raw| create(&mut handle) == 0 && set_stream(handle, raw) == 0;
            ensure!(stream.with_raw(&[], start)?, "{} does not start", vendor.name);
            Ok(Some(Self {
                vendor,
                handle,
                sgemv: *library.get(sgemv)?,
                sgeam: *library.get(sgeam)?,
                destroy: *library.get(destroy)?,
            }))
        }
    }

    pub fn name(&self) -> &'static str {
        self.vendor.name
    }

    /// Sets `out` to `matrix` × `vector` or, if `down`, to `vector` × `matrix`.
    pub fn multiply(
        &self,
        matrix: &DeviceMatrix<f32>,
        down: bool,
        vector: &DeviceSlice<f32>,
        out: &mut DeviceSlice<f32>,
    ) -> Result<()> {
        let (rows, cols) = (matrix.rows(), matrix.cols());
        assert_eq!((vector.len(), out.len()), if down { (rows, cols) } else { (cols, rows) });
        // BLAS is column-major, so it sees the transpose.
        let operation = self.vendor.operations[usize::from(!down)];
        let (m, n, pitch) = (cols.try_into()?, rows.try_into()?, matrix.pitch().try_into()?);
        let (a, x, y) = (matrix.as_ptr(), vector.as_ptr(), out.as_mut_ptr());
        let used = [Arg::input(matrix), Arg::input(vector), Arg::output(out)];
        let status = matrix.stream().with_raw(&used, |_| {
            // SAFETY: the sizes were checked, and the handle has this stream.
            unsafe { (self.sgemv)(self.handle, operation, m, n, &1.0, a, pitch, x, 1, &0.0, y, 1) }
        })?;
        ensure!(status == 0, "sgemv failed with status {status}");
        Ok(())
    }

    /// Returns whether the library takes this shape.
    #[cfg_attr(not(feature = "algorithms"), allow(dead_code))]
    pub fn transpose(
        &self,
        matrix: &DeviceMatrix<f32>,
        out: &mut DeviceMatrix<f32>,
    ) -> Result<bool> {
        assert_eq!((out.cols(), out.rows()), (matrix.rows(), matrix.cols()));
        let [plain, turned] = self.vendor.operations;
        let (m, n) = (matrix.rows().try_into()?, matrix.cols().try_into()?);
        let (a, lda) = (matrix.as_ptr(), matrix.pitch().try_into()?);
        let (c, ldc) = (out.as_mut_ptr(), out.pitch().try_into()?);
        let status = matrix.stream().with_raw(&[Arg::input(matrix), Arg::output(out)], |_| {
            // SAFETY: the sizes were checked, and the handle has this stream.
            unsafe {
                (self.sgeam)(self.handle, turned, plain, m, n, &1.0, a, lda, &0.0, c, ldc, c, ldc)
            }
        })?;
        Ok(status == 0)
    }
}

impl Drop for Gemv {
    fn drop(&mut self) {
        // SAFETY: the handle is valid, and this is its last use.
        unsafe { (self.destroy)(self.handle) };
    }
}
