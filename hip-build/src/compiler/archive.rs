//! Turns sources into a static archive that Cargo links.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::command::refuse_shell_characters;
use super::stamp::Stamp;
use super::{Compiler, amd, nvidia};
use crate::process::run;
use crate::{Error, Options, Platform, Result};

/// Runs a compiler's command on a source and an object, and returns the warnings.
type Step = fn(&mut Command, &Path, &Path) -> Result<String>;

const DIRECT: Step =
    |command, source, object| Ok(run(command.arg("-c").arg(source).arg("-o").arg(object))?.stderr);

impl Compiler {
    /// Compiles HIP C++ into the archive `name` and tells Cargo to link it.
    ///
    /// Cargo reruns the build script when a file that the compiler read changes.
    pub fn compile_kernels(
        &self,
        name: &str,
        sources: &[PathBuf],
        options: &Options,
    ) -> Result<()> {
        self.link(&self.kernel_archive(name, sources, options)?)
    }

    /// Builds the archive of [`Compiler::compile_kernels`], and leaves the linking to the caller.
    pub(crate) fn kernel_archive(
        &self,
        name: &str,
        sources: &[PathBuf],
        options: &Options,
    ) -> Result<PathBuf> {
        if self.toolkit.platform() == Platform::Nvidia {
            sources.iter().try_for_each(|source| refuse_shell_characters(source))?;
        }
        let step: Step = match self.toolkit.platform() {
            Platform::Cpu => |command, source, object| crate::cpu::compile(command, source, object),
            Platform::Nvidia => crate::nvcc::compile,
            Platform::Amd => DIRECT,
        };
        let objects = self.objects(name, sources, || self.kernel_command(options), step)?;
        let linked = self.scratch.join(format!("{name}-device.o"));
        let objects = match self.toolkit.platform() {
            Platform::Amd if options.relocatable => amd::link_device_code(self, objects, &linked)?,
            Platform::Nvidia if options.relocatable => {
                nvidia::link_device_code(self, objects, &linked)?
            }
            _ => objects,
        };
        self.archive(name, &objects)
    }

    /// Does for plain C++ what [`Compiler::compile_kernels`] does for kernels.
    pub fn compile_host(&self, name: &str, sources: &[PathBuf], options: &Options) -> Result<()> {
        let objects = self.objects(name, sources, || self.host_command(options), DIRECT)?;
        self.link(&self.archive(name, &objects)?)
    }

    fn objects(
        &self,
        name: &str,
        sources: &[PathBuf],
        command: impl Fn() -> Result<Command> + Sync,
        step: Step,
    ) -> Result<Vec<PathBuf>> {
        let numbered: Vec<_> = sources.iter().enumerate().collect();
        let outcomes = crate::in_parallel(&numbered, |&(number, source)| {
            let object = self.scratch.join(format!("{name}-{number}.o"));
            for line in self.object(source, &object, &command, step)?.lines() {
                println!("cargo::warning={line}");
            }
            Ok(object)
        });
        let objects = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
        self.watch_prerequisites(objects.iter().map(|object| object.with_extension("d")))?;
        Ok(objects)
    }

    /// Compiles `source` unless `object` is up to date, and returns the compiler's warnings.
    fn object(
        &self,
        source: &Path,
        object: &Path,
        command: impl Fn() -> Result<Command>,
        step: Step,
    ) -> Result<String> {
        let rule = object.with_extension("d");
        let inputs = || {
            let program = self.toolkit.root.as_ref().map(|_| self.toolkit.compiler.clone());
            read_rule(&rule).map(|files| [files, Vec::from_iter(program)].concat())
        };
        let mut command = command()?;
        command.args(["-MD", "-MF"]).arg(&rule);
        let variables = self.variables().into_iter().chain(["PATH"]);
        let values: Vec<_> = variables.map(std::env::var_os).collect();
        let stamp = Stamp::new(object, format!("{command:?} {source:?} {values:?}"));
        let earlier = inputs().ok().and_then(|inputs| stamp.unchanged(&inputs));
        if let Some(warnings) = earlier.filter(|_| object.is_file()) {
            return Ok(warnings);
        }
        let start = stamp.begin()?;
        if self.toolkit.platform() == Platform::Amd {
            // clang's rule covers only its pass over host code. Every pass appends to this log.
            let log = rule.with_extension(HEADER_LOG);
            std::fs::write(&log, "").map_err(Error::io(&log))?;
            command.env("CC_PRINT_HEADERS", "1").env("CC_PRINT_HEADERS_FILE", log);
        }
        let warnings = step(&mut command, source, object)?;
        stamp.finish(start, &inputs()?, &warnings)?;
        Ok(warnings)
    }

    /// Tells Cargo to watch the files in the make rules that a compiler's `-MD` wrote.
    pub(crate) fn watch_prerequisites(
        &self,
        rules: impl IntoIterator<Item = PathBuf>,
    ) -> Result<()> {
        let mut files = BTreeSet::new();
        for rule in rules {
            files.extend(read_rule(&rule)?);
        }
        for file in files {
            // nvcc cuts a name short at a quote. Cargo always reruns for a file that is missing.
            let real = file.canonicalize().unwrap_or_else(|_| file.clone());
            // What the build script itself wrote is always newer than the script's start.
            let written =
                self.scratch.canonicalize().is_ok_and(|scratch| real.starts_with(scratch));
            if !written && !is_system_header(&real) {
                println!("cargo::rerun-if-changed={}", file.display());
            }
        }
        Ok(())
    }

    fn archive(&self, name: &str, objects: &[PathBuf]) -> Result<PathBuf> {
        Ok(self.base.try_create_archive(name, objects)?)
    }

    fn link(&self, archive: &Path) -> Result<()> {
        let mut build = self.base.clone();
        Ok(cc::try_emit_link_directives(build.cargo_metadata(true), archive)?)
    }
}

const HEADER_LOG: &str = "headers";

/// The files in a make rule, and in the log of headers beside it if there is one.
fn read_rule(rule: &Path) -> Result<Vec<PathBuf>> {
    let text = std::fs::read(rule).map_err(Error::io(rule))?;
    let mut files = BTreeSet::from_iter(prerequisites(&String::from_utf8_lossy(&text)));
    let log = std::fs::read(rule.with_extension(HEADER_LOG)).unwrap_or_default();
    let unescape = |line: &str| PathBuf::from(line.replace("\\\"", "\"").replace("\\\\", "\\"));
    files.extend(String::from_utf8_lossy(&log).lines().map(unescape));
    Ok(Vec::from_iter(files))
}

/// Cargo would list these hundreds of files above each compile error.
fn is_system_header(file: &Path) -> bool {
    (file.starts_with("/usr/include") || file.starts_with("/usr/lib"))
        && !file.starts_with("/usr/include/hip")
}

/// The files that a make rule depends on.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let joined =
        rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let lists = joined.lines().filter_map(|line| Some(line.split_once(": ")?.1));
    lists.flat_map(str::split_ascii_whitespace).map(|file| file.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn make_rules_keep_odd_file_names() {
        let files = prerequisites("/o\\ ut/a.o : a.cpp \\\n  my\\ dir/b\\#1.hpp c$$.h\n\nc$$.h:\n");
        assert_eq!(files, ["a.cpp", "my dir/b#1.hpp", "c$.h"].map(PathBuf::from));
    }
}
