//! Compiles with nvcc so that a wave joins up again after every loop, as AMD's do.
//!
//! An NVIDIA wave does so by itself, but for loops that may be waiting for another thread. There the
//! first lanes run ahead, and HIP's shuffles and votes, which name no lanes, would see only those.
//! If a source's PTX shows that case, its preprocessed device code gets a guard round each statement
//! that leads to such a loop, and nvcc's later steps are run again.

mod ptx;

use crate::cpp::{Edits, Function, Tokens};
use crate::{Error, Result, run};
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

/// From `hip/detail/wave.h`.
const GUARD: &str = "Rejoin";

/// Compiles `source` to `object`, and returns the warnings.
pub(crate) fn compile(nvcc: &mut Command, source: &Path, object: &Path) -> Result<String> {
    let kept = object.with_extension("steps");
    _ = fs::remove_dir_all(&kept);
    fs::create_dir_all(&kept).map_err(Error::io(&kept))?;
    nvcc.args(["--keep", "--keep-dir"]).arg(&kept).arg("-c").arg(source).arg("-o").arg(object);
    let warnings = run(nvcc)?.stderr;
    if !affected(&kept)?.is_empty() {
        run(nvcc.arg("-lineinfo"))?;
        for (path, lines) in affected(&kept)? {
            let text = fs::read(&path).map_err(Error::io(&path))?;
            fs::write(&path, guard(&text, &lines)).map_err(Error::io(&path))?;
        }
        let steps = run(nvcc.arg("--dryrun"))?.stderr;
        run_after_preprocessing(&steps)?;
    }
    fs::remove_dir_all(&kept).map_err(Error::io(&kept))?;
    Ok(warnings)
}

/// The preprocessed source of each target that needs guards, and where.
fn affected(kept: &Path) -> Result<Vec<(std::path::PathBuf, ptx::Lines)>> {
    let mut found = Vec::new();
    for entry in kept.read_dir().map_err(Error::io(kept))? {
        let path = entry.map_err(Error::io(kept))?.path();
        if path.extension().is_some_and(|it| it == "ptx") {
            let text = fs::read(&path).map_err(Error::io(&path))?;
            let lines = ptx::find(&String::from_utf8_lossy(&text));
            found.extend(lines.map(|lines| (path.with_extension("cpp1.ii"), lines)));
        }
    }
    Ok(found)
}

/// `steps` is what `--dryrun` printed: variables, and then commands for a shell.
fn run_after_preprocessing(steps: &str) -> Result<()> {
    let mut variables = Vec::new();
    for step in steps.lines().filter_map(|line| line.strip_prefix("#$ ")) {
        match step.split_once('=').filter(|(name, _)| !name.contains(' ')) {
            Some(variable) => variables.push(variable),
            None if step.starts_with("--") || step.contains(" -E -x c++ ") => {}
            None if step.starts_with("rm ") => {}
            None => _ = run(Command::new("sh").args(["-c", step]).envs(variables.clone()))?,
        }
    }
    Ok(())
}

fn guard(source: &[u8], lines: &ptx::Lines) -> Vec<u8> {
    let tokens = Tokens::new(source);
    // Only code that follows HIP's header can use HIP's shuffles.
    let first = tokens.find(0..tokens.len(), GUARD).unwrap_or(tokens.len());
    let functions = [tokens.functions("global"), tokens.functions("device"), tokens.lambdas()];
    let can_take_code = |Function { head, brace }: &Function| {
        let is_marked = tokens.find(head.clone(), "__attribute__").is_some();
        (is_marked || tokens.at(head.start) == "[")
            && *brace > first
            && !tokens.origin(*brace).is_system
            && matches!(tokens.before(tokens.close(*brace)), ";" | "}")
            && tokens.find(head.clone(), "constexpr").is_none()
    };
    let mut guards = Guards { tokens: &tokens, lines, edits: Edits::new(&tokens) };
    let mut seen = BTreeSet::new();
    for Function { head, brace } in functions.into_iter().flatten().filter(can_take_code) {
        if seen.insert(brace) {
            // Lanes that leave a kernel need not wait for the others.
            if tokens.find(head, "global").is_none() && guards.is_needed(brace..tokens.skip(brace))
            {
                guards.open(brace, "");
            }
            guards.visit(brace..tokens.skip(brace));
        }
    }
    guards.edits.apply(source)
}

struct Guards<'a> {
    tokens: &'a Tokens<'a>,
    lines: &'a ptx::Lines,
    edits: Edits<'a>,
}

impl Guards<'_> {
    fn has(&self, lines: &BTreeSet<usize>, code: Range<usize>) -> bool {
        code.into_iter().any(|at| lines.contains(&self.tokens.origin(at).line))
    }

    /// Round a barrier, a guard could keep a lane that has returned from letting the others pass.
    fn is_needed(&self, code: Range<usize>) -> bool {
        self.has(&self.lines.waits, code.clone()) && !self.has(&self.lines.barriers, code)
    }

    fn open(&mut self, after: usize, brace: &str) {
        self.edits
            .insert_after(after, format!(" {brace} ::hip_detail::{GUARD} __hip_guard_{after};"));
    }

    fn visit(&mut self, statement: Range<usize>) {
        let tokens = self.tokens;
        if !self.has(&self.lines.waits, statement.clone()) {
            return;
        }
        if tokens.at(statement.start) == "{" {
            let mut at = statement.start + 1;
            while at < statement.end - 1 {
                let end = tokens.statement(at).end;
                self.visit(at..end);
                at = end;
            }
            return;
        }
        let parts = tokens.statement(statement.start).parts;
        // Code goes after the token before, which keeps it ahead of a `#pragma unroll`.
        let is_guarded = !parts.is_empty() && self.is_needed(statement.clone());
        if is_guarded {
            self.open(statement.start - 1, "{");
        }
        parts.into_iter().for_each(|part| self.visit(part));
        if is_guarded {
            self.edits.insert_after(statement.end - 1, " }");
        }
    }
}
