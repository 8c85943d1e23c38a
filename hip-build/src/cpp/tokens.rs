//! Splits preprocessed C++ into tokens, and matches its brackets.

use std::ops::Range;

/// Operators whose characters must not be taken one by one. `>>` is absent, because
/// it can close two templates.
const OPERATORS: [&str; 11] = ["<<<", "...", "::", "->", "<<", "<=", ">=", "==", "!=", "&&", "||"];

/// The tokens of a translation unit, addressed by index. An index past the end is an empty token.
pub(crate) struct Tokens<'a> {
    source: &'a [u8],
    spans: Vec<Range<usize>>,
    origins: Vec<Origin>,
}

/// Where the preprocessor found a token.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    pub line: usize,
    pub column: usize,
    pub starts_line: bool,
    pub is_system: bool,
}

impl Origin {
    /// Moves past `text`, which may be a line marker such as `# 12 "stdio.h" 3`.
    fn advance(&mut self, text: &[u8]) {
        if let [b'#', b' ', b'0'..=b'9', ..] = text {
            let marker = String::from_utf8_lossy(&text[2..]);
            let line = marker.split_ascii_whitespace().next().and_then(|it| it.parse().ok());
            let flags = marker.rsplit_once('"').map(|(_, flags)| flags.contains('3'));
            let is_system = flags.unwrap_or(self.is_system);
            *self = Self { line: line.unwrap_or(0), column: 0, starts_line: true, is_system };
            return;
        }
        for &byte in text {
            self.column += 1;
            if byte == b'\n' {
                (self.line, self.column, self.starts_line) = (self.line + 1, 0, true);
            }
        }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let (mut spans, mut origins) = (Vec::new(), Vec::new());
        let mut origin = Origin { line: 1, starts_line: true, ..Origin::default() };
        let mut at = 0;
        while at < source.len() {
            let rest = &source[at..];
            let (len, is_token) = match rest {
                [b'#', ..] | [b'/', b'/', ..] => (through(rest, b"\n"), false),
                [b'/', b'*', inside @ ..] => (2 + through(inside, b"*/"), false),
                [space, ..] if space.is_ascii_whitespace() => (1, false),
                _ => (token_len(rest), true),
            };
            if is_token {
                spans.push(at..at + len);
                origins.push(origin);
                origin.starts_line = false;
            }
            origin.advance(&rest[..len]);
            at += len;
        }
        Self { source, spans, origins }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn span(&self, index: usize) -> Range<usize> {
        let end = self.source.len();
        self.spans.get(index).cloned().unwrap_or(end..end)
    }

    pub fn is_same(&self, other: &Tokens) -> bool {
        self.len() == other.len() && (0..self.len()).all(|at| self.at(at) == other.at(at))
    }

    pub fn origin(&self, index: usize) -> Origin {
        self.origins.get(index).or(self.origins.last()).copied().unwrap_or_default()
    }

    /// The token's text. A literal that is not UTF-8 reads as an empty string literal.
    pub fn at(&self, index: usize) -> &'a str {
        std::str::from_utf8(&self.source[self.span(index)]).unwrap_or("\"\"")
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    /// Whether the token is an identifier or a keyword.
    pub fn is_word(&self, index: usize) -> bool {
        let text = self.at(index).as_bytes();
        text.first().is_some_and(|c| !c.is_ascii_digit()) && text.iter().all(|&c| is_word_byte(c))
    }

    pub fn find(&self, mut range: Range<usize>, text: &str) -> Option<usize> {
        range.find(|&index| self.at(index) == text)
    }

    /// The tokens on one line, without the line markers that may lie between them.
    pub fn text(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        for index in range.clone() {
            if index > range.start && self.span(index - 1).end < self.span(index).start {
                text.push(' ');
            }
            text.push_str(self.at(index));
        }
        text
    }

    /// The index after the token, or after the whole group if the token opens one.
    pub fn skip(&self, index: usize) -> usize {
        match self.at(index) {
            "(" | "[" | "{" => self.close(index) + 1,
            "<" if self.is_word(index.wrapping_sub(1)) => {
                self.close_angle(index).unwrap_or(index) + 1
            }
            _ => index + 1,
        }
    }

    /// The first token of `range` that is one of `stops` and inside no group, else the range's end.
    pub fn until(&self, range: Range<usize>, stops: &[&str]) -> usize {
        let mut index = range.start;
        while index < range.end && !stops.contains(&self.at(index)) {
            index = self.skip(index);
        }
        index.min(range.end)
    }

    /// The items of a comma-separated list.
    pub fn items(&self, mut list: Range<usize>) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        while !list.is_empty() {
            let end = self.until(list.clone(), &[","]);
            items.push(list.start..end);
            list.start = end + 1;
        }
        items
    }

    /// The partner of an opening bracket, or the end of the source.
    pub fn close(&self, open: usize) -> usize {
        self.balance(open..self.len()).unwrap_or(self.len())
    }

    /// The partner of a closing bracket, or the start of the source.
    pub fn open(&self, close: usize) -> usize {
        self.balance((0..=close).rev()).unwrap_or(0)
    }

    /// The bracket that is open at a token, or the start of the source.
    pub fn enclosing(&self, mut index: usize) -> usize {
        while index > 0 && !matches!(self.at(index), "(" | "[" | "{") {
            let is_group = matches!(self.at(index), ")" | "]" | "}");
            index = if is_group { self.open(index) } else { index }.saturating_sub(1);
        }
        index
    }

    fn balance(&self, mut indices: impl Iterator<Item = usize>) -> Option<usize> {
        let mut depth = 0;
        indices.find(|&index| {
            match self.at(index) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            depth == 0
        })
    }

    /// The `>` that closes a `<`, or `None` if the `<` is a comparison.
    fn close_angle(&self, open: usize) -> Option<usize> {
        let end = self.until(open + 1..self.len(), &[">", ";", ")", "]", "}"]);
        (self.at(end) == ">").then_some(end)
    }

    /// The `<` that a `>` closes.
    pub fn open_angle(&self, close: usize) -> Option<usize> {
        let mut index = close;
        loop {
            index = index.checked_sub(1)?;
            match self.at(index) {
                "<" => return Some(index),
                ">" => index = self.open_angle(index)?,
                ")" | "]" | "}" => index = self.open(index),
                ";" | "(" | "[" | "{" => return None,
                _ => {}
            }
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// The length of `text` up to and including `end`, or all of it.
fn through(text: &[u8], end: &[u8]) -> usize {
    let found = text.windows(end.len()).position(|window| window == end);
    found.map_or(text.len(), |at| at + end.len())
}

fn token_len(text: &[u8]) -> usize {
    let run = |part: fn(u8) -> bool| text.iter().take_while(|&&byte| part(byte)).count();
    match text[0] {
        b'"' | b'\'' => quoted_len(text),
        b'0'..=b'9' => run(|byte| is_word_byte(byte) || matches!(byte, b'.' | b'\'')),
        first if is_word_byte(first) => match text.split_at(run(is_word_byte)) {
            (prefix @ (b"R" | b"LR" | b"uR" | b"UR" | b"u8R"), rest @ [b'"', ..]) => {
                prefix.len() + raw_string_len(rest)
            }
            (word, _) => word.len(),
        },
        _ => OPERATORS
            .iter()
            .find(|operator| text.starts_with(operator.as_bytes()))
            .map_or(1, |operator| operator.len()),
    }
}

fn quoted_len(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] && text[at] != b'\n' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    // A literal that lacks its closing quote ends before the line does.
    text.len().min(at + usize::from(text.get(at) != Some(&b'\n')))
}

fn raw_string_len(text: &[u8]) -> usize {
    let open = through(text, b"(");
    let delimiter = text.get(1..open - 1).unwrap_or_default();
    open + through(&text[open..], &[b")", delimiter, b"\""].concat())
}
