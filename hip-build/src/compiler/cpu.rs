//! Kernels through the system's C++ compiler.

use crate::{Options, Targets};

pub(super) fn targets() -> Targets {
    Targets { names: vec!["cpu".to_owned()], reason: "the platform is cpu".to_owned() }
}

pub(super) fn configure(build: &mut cc::Build, options: &Options) {
    build.flags(["-x", "c++"]).define("__HIPCC__", None);
    build.define("HIP_CPU_REVISION", &*crate::cpu::revision().to_string());
    if options.relocatable {
        build.flag(crate::cpu::RELOCATABLE);
    }
}
