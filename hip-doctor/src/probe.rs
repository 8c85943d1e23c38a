//! Builds the programs in `probe/` as Cargo would build a user's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use hip_build::{Compiler, Error, Options, Platform, Result, cpu, run};

use crate::child::{self, Outcome};
use crate::report::Card;

const SOURCES: &[(&str, &str)] = &[
    ("api.h", include_str!("../probe/api.h")),
    ("cards.cpp", include_str!("../probe/cards.cpp")),
    ("kernel.cpp", include_str!("../probe/kernel.cpp")),
    ("library.cpp", include_str!("../probe/library.cpp")),
];

/// The probe programs.
pub struct Probes {
    /// Lists the cards, for [`parse_cards`].
    pub cards: PathBuf,
    /// Takes a card's number and runs a kernel on it.
    pub kernel: PathBuf,
    /// Opens a vendor's library, and makes one call of it.
    pub library: PathBuf,
}

/// Builds the probes in `folder`.
///
/// On `cpu` it only compiles the kernel: that runtime is a Rust crate, which the machine cannot
/// upset.
pub fn build(compiler: &Compiler, folder: &Path) -> Result<Option<Probes>> {
    write(folder, SOURCES)?;
    let options = Options::default();
    let mut kernels = compiler.kernel_command(&options)?;
    let libraries: &[&str] = match compiler.toolkit().platform() {
        Platform::Amd => &["-lamdhip64", "-ldl"],
        Platform::Nvidia => &["-lcudart_static", "-ldl", "-lrt", "-lpthread"],
        Platform::Cpu => {
            // The doctor may have been copied away from hip-build's own folder of them.
            write(folder, cpu::HEADERS)?;
            let (source, object) = (folder.join("kernel.cpp"), folder.join("kernel.o"));
            return cpu::compile(kernels.arg("-I").arg(folder), &source, &object).map(|_| None);
        }
    };
    let program = |name, mut compile: Command| -> Result<PathBuf> {
        let program = folder.join(name);
        let (source, object) = (program.with_extension("cpp"), program.with_extension("o"));
        run(compile.arg("-c").arg(source).arg("-o").arg(&object))?;
        let mut link = compiler.host_command(&options)?;
        for folder in compiler.library_dirs() {
            link.arg("-L").arg(folder);
        }
        link.arg(object).args(libraries).args(compiler.rpath_arguments());
        run(link.arg("-o").arg(&program))?;
        Ok(program)
    };
    Ok(Some(Probes {
        kernel: program("kernel", kernels)?,
        cards: program("cards", compiler.host_command(&options)?)?,
        library: program("library", compiler.host_command(&options)?)?,
    }))
}

/// Runs a probe in its own folder, so that a core dump goes away with it.
pub fn start(
    probe: &Path,
    arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    limit: Duration,
) -> std::io::Result<Outcome> {
    let mut command = Command::new(probe);
    child::run(command.args(arguments).current_dir(probe.parent().unwrap_or(probe)), limit)
}

fn write(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(&path, text))
            .map_err(Error::io(&path))?;
    }
    Ok(())
}

/// Picks the cards from among whatever else the runtime printed.
pub fn parse_cards(listing: &str) -> Vec<Card> {
    let card = |line: &str| {
        let mut fields = line.strip_prefix("card\t")?.splitn(5, '\t');
        Some(Card {
            target: fields.next()?.to_owned(),
            compute_units: fields.next()?.parse().ok()?,
            wave_width: fields.next()?.parse().ok()?,
            memory: fields.next()?.parse().ok()?,
            name: fields.next()?.to_owned(),
            probe_passed: false,
        })
    };
    listing.lines().filter_map(card).collect()
}
