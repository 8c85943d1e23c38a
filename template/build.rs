fn main() {
    hip_build::Kernels::new("kernels/saxpy.rs").compile();
}
