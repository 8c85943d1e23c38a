//! Makes device functions record how far each thread has got.
//!
//! On a device, the lanes of a wave that part at a branch meet again after it. Here each lane runs
//! alone from one shuffle or vote to the next, and the runtime lets the lanes that are furthest
//! behind go first. It tells who they are from a `Frame` for each function and loop. Only
//! statements that can reach a wave operation get any code, so other loops lose no speed.

use super::edits::Edits;
use super::lockstep::{self, STEP};
use super::tokens::Tokens;
use std::collections::BTreeSet;
use std::ops::Range;

/// How the names of the wave operations begin.
const OPERATIONS: [&str; 6] =
    ["__shfl", "__ballot", "__any", "__all", "__activemask", "__syncwarp"];

pub(super) fn record_progress<'a>(tokens: &'a Tokens<'a>, edits: &mut Edits<'a>) {
    let markers =
        (0..tokens.len()).filter(|&at| matches!(tokens.at(at), "__global__" | "__device__"));
    let mut functions: Vec<_> = markers.filter_map(|at| function(tokens, at)).collect();
    functions.dedup();

    let shared = lockstep::shared_names(tokens, |at| functions.iter().any(|it| it.1.contains(&at)));
    let accesses = functions.iter().flat_map(|(_, body)| {
        let start = tokens.statement_start(body.start);
        lockstep::accesses(tokens, start..body.end, body.start, &shared)
    });
    let accesses = accesses.collect();

    let mut recorder = Recorder { tokens, edits, callers: BTreeSet::new(), accesses };
    let mut bodies = Vec::new();
    loop {
        let known = bodies.len();
        functions.retain(|(name, body)| {
            let reaches = recorder.reaches_wave(body.clone());
            if reaches {
                recorder.callers.insert(name);
                bodies.push(body.start);
            }
            !reaches
        });
        if bodies.len() == known {
            break;
        }
    }
    for brace in bodies {
        recorder.open_frame(brace, brace);
        recorder.compound(brace, brace);
    }
}

/// The name and body of the function that a marker belongs to, if it defines one.
fn function<'a>(tokens: &Tokens<'a>, marker: usize) -> Option<(&'a str, Range<usize>)> {
    let brace = tokens.until(marker..tokens.len(), &["{", ";"]);
    let parameters = tokens.parameter_list(marker);
    let body = brace..tokens.skip(brace);
    let is_body = parameters < brace && matches!(tokens.before(body.end - 1), ";" | "}");
    let is_constant = tokens.find(tokens.statement_start(marker)..brace, "constexpr").is_some();
    (tokens.at(brace) == "{" && is_body && !is_constant).then(|| (tokens.before(parameters), body))
}

/// Statements are given by their first token, and frames by their function's brace or their loop's
/// keyword.
struct Recorder<'a, 'e> {
    tokens: &'a Tokens<'a>,
    edits: &'e mut Edits<'a>,
    /// The functions that reach a wave operation. Going by name alone only adds needless frames.
    callers: BTreeSet<&'a str>,
    /// The block fences and uses of `volatile` arrays, which count as wave operations.
    accesses: BTreeSet<usize>,
}

impl Recorder<'_, '_> {
    fn reaches_wave(&self, range: Range<usize>) -> bool {
        if self.needs_lockstep(range.clone()) {
            return true;
        }
        let called = range.filter(|&at| matches!(self.tokens.at(at + 1), "(" | "<"));
        called.map(|at| self.tokens.at(at)).any(|name| {
            self.callers.contains(name) || OPERATIONS.iter().any(|it| name.starts_with(it))
        })
    }

    fn needs_lockstep(&self, range: Range<usize>) -> bool {
        !range.is_empty() && self.accesses.range(range).next().is_some()
    }

    /// Makes the lanes meet before token `at`, if `statement` needs them in lockstep.
    fn step(&mut self, at: usize, statement: Range<usize>) {
        if self.needs_lockstep(statement) {
            self.edits.insert_after(at - 1, format!(" {STEP};"));
        }
    }

    fn open_frame(&mut self, after: usize, frame: usize) {
        self.edits.insert_after(after, format!(" ::hip_cpu::Frame __hip_frame_{frame};"));
    }

    /// Code goes after the token before, which keeps it ahead of a `#pragma unroll`.
    fn mark(&mut self, at: usize, frame: usize) {
        let position = at - frame;
        self.edits.insert_after(at - 1, format!(" __hip_frame_{frame}.position = {position};"));
    }

    fn compound(&mut self, brace: usize, frame: usize) {
        let (mut at, close) = (brace + 1, self.tokens.close(brace));
        while at < close {
            let end = self.tokens.statement(at).end;
            if self.reaches_wave(at..end) {
                self.statement(at, frame);
                // Lanes that took different branches are level again from here on.
                if self.tokens.at(at) != "return" {
                    self.mark(end, frame);
                    self.step(end, at..end);
                }
            }
            at = end;
        }
    }

    fn statement(&mut self, at: usize, frame: usize) {
        let tokens = self.tokens;
        let statement = tokens.statement(at);
        if tokens.at(at) == "{" {
            return self.compound(at, frame);
        }
        self.mark(at, frame);
        self.step(at, at..statement.end);
        if self.accesses.contains(&at) {
            lockstep::split_assignment(tokens, self.edits, at);
        }
        match tokens.at(at) {
            "for" | "while" | "do" => {
                self.edits.insert_after(at - 1, " {");
                self.open_frame(at - 1, at);
                let turn = format!("::hip_cpu::Turn __hip_turn_{at}(__hip_frame_{at});");
                self.parts(statement.parts, at, &turn);
                self.edits.insert_after(statement.end - 1, " }");
            }
            _ => self.parts(statement.parts, frame, ""),
        }
    }

    /// Puts braces round the statements that another controls.
    fn parts(&mut self, parts: Vec<Range<usize>>, frame: usize, opening: &str) {
        for part in parts {
            self.edits.insert_after(part.start - 1, format!(" {{ {opening}"));
            if self.reaches_wave(part.clone()) {
                self.statement(part.start, frame);
            }
            self.edits.insert_after(part.end - 1, " }");
        }
    }
}
