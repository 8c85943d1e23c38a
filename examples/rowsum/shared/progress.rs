//! Progress as a bar on a terminal, or as lines in a log.

use indicatif::ProgressBar;

use crate::common;

pub struct Progress {
    bar: ProgressBar,
    elements: u64,
    as_lines: bool,
}

impl Progress {
    pub fn new(elements: usize, as_lines: bool) -> Self {
        let elements = elements as u64;
        let bar = if as_lines { ProgressBar::hidden() } else { common::progress(LABEL, elements) };
        bar.tick();
        Self { bar, elements, as_lines }
    }

    pub fn advance(&self, elements: usize) {
        let tenths = || u128::from(self.bar.position()) * 10 / u128::from(self.elements);
        let before = tenths();
        self.bar.inc(elements as u64);
        if self.as_lines && tenths() > before {
            common::complain(format_args!("{LABEL} {}0%", tenths()));
        }
    }
}

const LABEL: &str = "summing and checking";
