//! Kernels through nvcc.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use super::Compiler;
use crate::process::run;
use crate::{Options, Result, Targets, nvidia_cards};

/// One for each generation: a card also runs code for the lower minor versions of its own.
const COMMON: [&str; 6] = ["sm_70", "sm_75", "sm_80", "sm_90", "sm_100", "sm_120"];

/// The variables that change what nvcc does.
pub(super) const VARIABLES: &[&str] =
    &["CUDAARCHS", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"];

/// Settles the flags and the targets, and proves that nvcc works with the host's compiler.
pub(super) fn probe(compiler: &mut Compiler) -> Result<()> {
    if std::env::var_os("NVCC_CCBIN").is_none() {
        let host = compiler.base.try_get_compiler()?;
        compiler.probed_flags = vec!["-ccbin".to_owned(), host.path().display().to_string()];
    }
    let source = compiler.write_probe("empty.cpp", "")?;
    let command = || compiler.kernel_command(&Options::default());
    run(command()?.args(["-E", "-o", "/dev/null"]).arg(&source))?;
    let accepts = |target: &str| {
        let arch = format!("-arch={target}");
        run(command()?.args([&arch, "--dryrun", "-c"]).arg(&source)).map(drop)
    };
    compiler.targets = Targets::choose(&["CUDAARCHS"], spell, nvidia_cards, &COMMON, accepts)?;
    Ok(())
}

/// Turns CMake's `90` and `90-real` into `sm_90`.
fn spell(entry: &str) -> String {
    let number = entry.trim_end_matches("-real").trim_end_matches("-virtual");
    if number.starts_with(|c: char| c.is_ascii_digit()) {
        format!("sm_{number}")
    } else {
        entry.to_owned()
    }
}

pub(super) fn configure(build: &mut cc::Build, compiler: &Compiler, options: &Options) {
    build.flags(["-x", "cu", "-Xcompiler", "-fPIC", "-D__HIPCC__"]);
    // HIP lets device code call constexpr functions and take lambdas.
    build.flags(["--expt-relaxed-constexpr", "--extended-lambda"]);
    build.flags(architectures(&compiler.targets.names));
    if options.relocatable {
        build.flag(crate::nvcc::RELOCATABLE);
    }
}

/// Defines the user's macros through a header, since nvcc lets a shell interpret the value of a -D.
pub(super) fn define_flags(compiler: &Compiler, options: &Options) -> Result<Vec<String>> {
    if options.defines.is_empty() {
        return Ok(Vec::new());
    }
    let line = |(name, value): &(String, Option<String>)| {
        let value = value.as_deref().unwrap_or("1").replace('\n', " ");
        format!("#define {name} {value}\n\n")
    };
    let text: String = options.defines.iter().map(line).collect();
    let header = compiler.scratch.join(format!("defines-{:x}.h", crate::util::hash(&text)));
    // Threads that compile with the same macros share the file, and it must keep its time.
    static WRITING: Mutex<()> = Mutex::new(());
    let _alone = WRITING.lock();
    crate::util::write_if_changed(&header, &text)?;
    Ok(vec!["-include".to_owned(), header.display().to_string()])
}

/// Machine code for each target, and PTX for the newest, which later cards compile on loading.
fn architectures(targets: &[String]) -> Vec<String> {
    let numbers = targets.iter().map(|target| target.trim_start_matches("sm_"));
    let newest = numbers.clone().filter_map(|number| number.parse::<u32>().ok()).max();
    let code = numbers.map(|number| format!("-gencode=arch=compute_{number},code=sm_{number}"));
    let ptx = newest.map(|number| format!("-gencode=arch=compute_{number},code=compute_{number}"));
    code.chain(ptx).collect()
}

/// Links the device code of relocatable `objects` into `output`, and lists what to archive.
pub(super) fn link_device_code(
    compiler: &Compiler,
    objects: Vec<PathBuf>,
    output: &Path,
) -> Result<Vec<PathBuf>> {
    let mut command = Command::new(&compiler.toolkit.compiler);
    command.args(["-dlink", "-Xcompiler", "-fPIC"]).args(&compiler.probed_flags);
    command.args(architectures(&compiler.targets.names));
    run(command.args(&objects).arg("-o").arg(output))?;
    Ok([objects, vec![output.to_owned()]].concat())
}
