//! Makes device functions record how far each thread has got.
//!
//! On a device, the lanes of a wave that part at a branch meet again after it. Here each lane runs
//! alone from one shuffle or vote to the next, and the runtime lets the lanes that are furthest
//! behind go first. It tells who they are from a `Frame` for each function and loop. Only
//! statements that can reach a wave operation get any code, so other loops lose no speed.

use super::outline::Outline;
use crate::cpp::{Edits, Tokens};
use std::ops::Range;

/// Returns whether any of the functions uses volatile memory.
pub(super) fn record_progress<'a>(
    tokens: &'a Tokens<'a>,
    outline: &Outline,
    edits: &mut Edits<'a>,
) -> bool {
    let mut recorder = Recorder { tokens, outline, edits };
    let mut uses_volatile = false;
    for (brace, head) in tokens.device_functions() {
        let body = brace..tokens.skip(brace);
        uses_volatile |= outline.reaches_volatile(body.clone());
        if outline.reaches_wave(body.clone()) && recorder.make_room(head, body) {
            recorder.open_frame(brace, brace);
            recorder.compound(brace, brace);
        }
    }
    uses_volatile
}

/// Statements are given by their first token, and frames by their function's brace or their loop's
/// keyword.
struct Recorder<'a, 'e> {
    tokens: &'a Tokens<'a>,
    outline: &'e Outline,
    edits: &'e mut Edits<'a>,
}

impl Recorder<'_, '_> {
    /// A `constexpr` function can hold no frame. One that branches needs it, and so loses that word.
    /// Returns whether there is room now.
    fn make_room(&mut self, head: Range<usize>, mut body: Range<usize>) -> bool {
        let tokens = self.tokens;
        let Some(word) = tokens.find(head.clone(), "constexpr") else {
            return true;
        };
        if !self.outline.calls_on_device(body.clone()) && !tokens.is_marked_for_device(head.clone())
        {
            return false;
        }
        let is_branch = |at| matches!(tokens.at(at), "if" | "for" | "while" | "switch");
        let skips_wave = |at| {
            tokens.conditional_operands(at).into_iter().any(|it| self.outline.reaches_wave(it))
        };
        let branches =
            body.any(|at| (is_branch(at) && tokens.at(at + 1) != "constexpr") || skips_wave(at));
        if branches {
            let is_inline = tokens.at(head.start) == "[" || tokens.find(head, "inline").is_some();
            self.edits.replace(word, if is_inline { "" } else { "inline" });
        }
        branches
    }

    fn open_frame(&mut self, after: usize, frame: usize) {
        self.edits.insert_after(after, format!(" ::hip_cpu::Frame __hip_frame_{frame};"));
    }

    /// Code goes after the token before, which keeps it ahead of a `#pragma unroll`.
    fn mark(&mut self, at: usize, frame: usize) {
        let position = at - frame;
        self.edits.insert_after(at - 1, format!(" __hip_frame_{frame}.reach({position});"));
    }

    fn compound(&mut self, brace: usize, frame: usize) {
        let (mut at, close) = (brace + 1, self.tokens.close(brace));
        while at < close {
            let end = self.tokens.statement(at).end;
            if self.outline.reaches_wave(at..end) {
                self.statement(at, frame);
                // Lanes that took different branches are level again from here on.
                if self.tokens.at(at) != "return" {
                    self.mark(end, frame);
                    // What follows may read through a plain pointer what a volatile one wrote.
                    if self.outline.reaches_volatile(at..end) {
                        self.edits.insert_after(end - 1, " ::hip_cpu::step();");
                    }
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
        self.operands(at..statement.parts.first().map_or(statement.end, |part| part.start));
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

    /// Lanes that evaluate different wave operations of one expression must not meet.
    fn operands(&mut self, expression: Range<usize>) {
        if !self.outline.reaches_several_waves(expression.clone()) {
            return;
        }
        let mut at = expression.start;
        while at < expression.end {
            for operand in self.tokens.conditional_operands(at) {
                if self.outline.reaches_wave(operand.clone()) {
                    let number = operand.start - expression.start;
                    // A bit-field can be passed on only by value.
                    let cast = if self.tokens.at(at) == "?" { "" } else { "static_cast<bool>" };
                    let opening = format!("(::hip_cpu::Branch({number}), {cast}(");
                    self.edits.insert_before(operand.start, opening);
                    self.edits.insert_before(operand.end, "))");
                }
            }
            at = if self.tokens.at(at) == "{" { self.tokens.skip(at) } else { at + 1 };
        }
    }

    /// Puts braces round the statements that another controls.
    fn parts(&mut self, parts: Vec<Range<usize>>, frame: usize, opening: &str) {
        for part in parts {
            self.edits.insert_after(part.start - 1, format!(" {{ {opening}"));
            if self.outline.reaches_wave(part.clone()) {
                self.statement(part.start, frame);
            }
            self.edits.insert_after(part.end - 1, " }");
        }
    }
}
