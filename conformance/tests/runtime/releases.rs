//! What differs between releases of AMD's runtime, against hip-cpu's imitation of their faults.

use hip_conformance::runtime::{dawdle, kernels, stream};
use hip_rt::{Arg, Device, Launch, Module, Program};

use crate::{refused, with_settings};

const FAULTS: (&str, &str) = ("HIP_CPU_FAULTS", "1");

#[test]
fn programs_compile_whatever_the_releases_hiprtc_dislikes() {
    with_settings(&[FAULTS], || {
        let source = r#"
            #include <hip/hip_fp16.h>
            #include "empty.h"
            __device__ unsigned seen;
            template <class T, unsigned N> __global__ void put(T* out) {
              if constexpr (N > 1) seen = *out = N + T(__half2float(__float2half(2.f)));
            }"#;
        let (stream, name) = (stream()?, "put<unsigned, 4 * 4>");
        let program = Program::new(source).header("empty.h", "").instance("&seen");
        let code = program.instance(name).instance(name).compile(stream.device())?;
        let mut out = stream.zeros::<u32>(1)?;
        // SAFETY: the code object is the compiler's own, and one thread writes one element.
        let seen = unsafe {
            let module = Module::load(stream.device(), code.bytes())?;
            let kernel = module.kernel(code.symbol(name))?;
            kernel.launch(&stream, Launch::new(1, 1), [Arg::output(&mut out)])?;
            module.global::<u32>(code.symbol("&seen"), &stream)?
        };
        assert_eq!([out.to_vec()?, seen.to_vec()?], [[18], [18]]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn a_module_for_another_card_never_reaches_the_runtime() {
    with_settings(&[FAULTS, ("HIP_CPU_ARCH", "gfx906:xnack-")], || {
        let device = Device::new(0)?;
        let load = |target: &str| {
            let name = format!("hipv4-amdgcn-amd-amdhsa--{target}");
            let table = [1, 0, 0, name.len() as u64].map(u64::to_le_bytes).concat();
            let bundle = [b"__CLANG_OFFLOAD_BUNDLE__", &table[..], name.as_bytes()].concat();
            // SAFETY: the bundle is whole, and its one entry is empty.
            unsafe { Module::load(device, &bundle) }
        };
        refused(load("gfx90a"), &["for [gfx90a]", "--offload-arch=gfx906"]);
        refused(load("gfx906:xnack+"), &["for [gfx906:xnack+]", "card is gfx906:xnack-"]);
        refused(load("gfx906"), &["hipModuleLoadData"]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn an_earlier_card_without_code_is_named_with_the_cure() {
    with_settings(&[FAULTS, ("HIP_CPU_DEVICES", "2"), ("HIP_CPU_ARCH", "gfx1036,cpu")], || {
        let stream = Device::new(1)?.stream()?;
        let cure = ["a gfx1036, is visible", "HIP_VISIBLE_DEVICES", "=cpu,gfx1036"];
        refused(dawdle(&stream), &cure);
        refused(kernels::ledger.on(&stream), &cure);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn a_z100_is_a_gfx906_under_either_name() {
    with_settings(&[("HIP_CPU_ARCH", "gfx916:sramecc+:xnack-")], || {
        assert_eq!(Device::new(0)?.properties().target(), "gfx906");
        refused(dawdle(&stream()?), &["=gfx906", "HIP_RT_CHECK_TARGET=0"]);
        Ok(())
    });
}
