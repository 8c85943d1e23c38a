//! Kernels through the hipcc of DTK or ROCm.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Compiler;
use crate::process::run;
use crate::{Kind, Options, Result, Targets, Toolkit, amd_cards};

const HYGON: &[&str] = &["gfx906", "gfx926", "gfx928", "gfx936", "gfx938"];
const AMD: &[&str] =
    &["gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];

/// The variables that change what hipcc does.
pub(super) const VARIABLES: &[&str] = &[
    "GPU_TARGETS",
    "AMDGPU_TARGETS",
    "HSA_OVERRIDE_GFX_VERSION",
    "HIPCC_COMPILE_FLAGS_APPEND",
    "HIP_CLANG_PATH",
    "DEVICE_LIB_PATH",
    "HIP_DEVICE_LIB_PATH",
];

/// Settles the targets, and proves that hipcc can read the HIP headers.
pub(super) fn probe(compiler: &mut Compiler) -> Result<()> {
    if let Err(error) = read_headers(compiler) {
        // clang takes the newest GCC on the system, which may lack headers, or be too old or new.
        compiler.probed_flags = host_header_flags(compiler)?;
        read_headers(compiler).map_err(|_| error)?;
    }
    let source = compiler.write_probe("target.cpp", "__attribute__((global)) void probe() {}\n")?;
    let accepts = |target: &str| {
        let mut command = compiler.kernel_command(&Options::default())?;
        command.arg(format!("--offload-arch={target}")).args(["--cuda-device-only", "-c"]);
        run(command.arg(&source).arg("-o").arg(source.with_file_name(format!("{target}.o"))))
            .map(drop)
    };
    let common = if compiler.toolkit.kind == Kind::Dtk { HYGON } else { AMD };
    compiler.targets = Targets::choose(&VARIABLES[..2], str::to_owned, amd_cards, common, accepts)?;
    Ok(())
}

fn read_headers(compiler: &Compiler) -> Result<()> {
    // <optional> shows that the C++ library has C++17, which CentOS 7's own lacks.
    let text = "#include <hip/hip_runtime.h>\n#include <optional>\n";
    let source = compiler.write_probe("headers.cpp", text)?;
    let mut command = compiler.kernel_command(&Options::default())?;
    command.args(["--cuda-host-only", "-nogpulib", "-fsyntax-only", "-c"]);
    run(command.arg(source)).map(drop)
}

/// Flags that make clang use the C++ library of the host's compiler.
fn host_header_flags(compiler: &Compiler) -> Result<Vec<String>> {
    let mut command = compiler.host_command(&Options::default())?;
    let listing = run(command.args(["-x", "c++", "-E", "-v", "/dev/null"]))?.stderr;
    let searched = listing.lines().skip_while(|line| !line.starts_with("#include <"));
    let folders =
        searched.filter_map(|line| line.strip_prefix(' ')).filter(|line| line.contains("/c++"));
    // Unlike -isystem, this leaves clang's wrappers of <new> and <complex> in front.
    Ok(folders.flat_map(|folder| ["-stdlib++-isystem".to_owned(), folder.to_owned()]).collect())
}

/// Points hipcc at its own toolkit, whatever another module left in the environment.
pub(super) fn set_environment(command: &mut Command, toolkit: &Toolkit) {
    // With no target at all, hipcc runs rocm_agent_enumerator, which fails noisily without a card.
    command.envs([("HIP_PLATFORM", "amd"), ("HCC_AMDGPU_TARGET", "gfx906")]);
    // A distribution's clang knows where its device library is, unless it is given a root.
    command.env_remove("ROCM_PATH").env_remove("HIP_PATH");
    if let Some(root) = toolkit.root.as_ref().filter(|_| !toolkit.is_system()) {
        let hip = root.join("hip");
        let nested = hip.join("bin/hipcc").is_file()
            && (toolkit.kind == Kind::Dtk || !root.join("include/hip").is_dir());
        command.env("ROCM_PATH", root).env("HIP_PATH", if nested { &hip } else { root });
    }
}

pub(super) fn configure(build: &mut cc::Build, compiler: &Compiler, options: &Options) {
    // DTK's default bound is 256 threads, and a larger block then gives wrong results.
    build.flags(["-x", "hip", "-fPIC", "--gpu-max-threads-per-block=1024"]);
    // The toolkit's headers draw warnings that no user can act on.
    build.flag("--system-header-prefix=hip/");
    build.flags(architectures(&compiler.targets.names));

    if options.relocatable {
        build.flag("-fgpu-rdc");
    }
}

fn architectures(targets: &[String]) -> impl Iterator<Item = String> {
    targets.iter().map(|target| format!("--offload-arch={target}"))
}

/// Links the device code of relocatable `objects` into `output`, and lists what to archive.
pub(super) fn link_device_code(
    compiler: &Compiler,
    objects: Vec<PathBuf>,
    output: &Path,
) -> Result<Vec<PathBuf>> {
    let mut command = Command::new(&compiler.toolkit.compiler);
    set_environment(&mut command, &compiler.toolkit);
    command.args(architectures(&compiler.targets.names));
    let archive = output.with_extension("a");
    command.args(["-fgpu-rdc", "--hip-link", "-fPIC", "--emit-static-lib"]);
    run(command.args(&objects).arg("-o").arg(&archive))?;
    let merge = ["-r", "-z", "noexecstack", "--whole-archive"];
    run(Command::new("ld").args(merge).arg(&archive).arg("-o").arg(output))?;

    // Older compilers give these the same name in every link, so two archives would collide.
    let suffix = crate::util::hash(output);
    let rename = |name| format!("--redefine-sym={name}={name}_{suffix:x}");
    let renames = ["__hip_fatbin", "__hip_gpubin_handle"].map(rename);
    run(Command::new("objcopy").args(renames).arg(output))?;
    Ok(vec![output.to_owned()])
}
