//! The tuning file: lines of `key = value`, with comments from `#` on.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use super::Tuning;

const VARIABLE: &str = "HIP_KERNELS_TUNING";
/// It goes up when a key is dropped or changes its meaning.
const VERSION: &str = "1";
const MOST_BYTES: usize = 1 << 16;

#[derive(Debug, PartialEq)]
struct Stored {
    architecture: String,
    tuning: Tuning,
}

/// The values in the file that the variable names, if it names one.
pub fn selected(architecture: &str) -> Result<Option<Tuning>, String> {
    static FILE: LazyLock<Option<(PathBuf, Result<Stored, String>)>> = LazyLock::new(|| {
        let path = PathBuf::from(env::var_os(VARIABLE).filter(|path| !path.is_empty())?);
        let stored = read(&path).and_then(|text| parse(&text));
        Some((path, stored))
    });
    let Some((path, stored)) = &*FILE else { return Ok(None) };
    let problem = match stored {
        Ok(stored) if stored.architecture == architecture => return Ok(Some(stored.tuning)),
        Ok(stored) => {
            format!("it is for {}, but the device is {architecture}", quoted(&stored.architecture))
        }
        Err(problem) => problem.clone(),
    };
    Err(format!("cannot use {path:?}, which {VARIABLE} names: {problem}"))
}

fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let file = fs::File::open(path);
    file.and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() > MOST_BYTES {
        return Err(format!("it is larger than {MOST_BYTES} bytes"));
    }
    String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text".to_owned())
}

fn parse(text: &str) -> Result<Stored, String> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let mut entries = lines.zip(1..).filter(|(line, _)| !line.is_empty()).map(|(line, number)| {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        (key.trim(), value.trim(), number)
    });
    match entries.next() {
        Some(("version", VERSION, _)) => {}
        Some(("version", other, _)) => {
            let other = quoted(other);
            return Err(format!("it has version {other}, but this release reads {VERSION}"));
        }
        _ => return Err(format!("it does not begin with `version = {VERSION}`")),
    }
    let Some(("architecture", architecture, _)) = entries.next() else {
        return Err("its version is not followed by `architecture = \"...\"`".to_owned());
    };
    let architecture = architecture.trim_matches('"').to_owned();
    let (mut tuning, mut seen) = (Tuning::built_in(&architecture), Vec::new());
    for (key, value, number) in entries {
        let threshold = Tuning::THRESHOLDS.iter().find(|threshold| threshold.name == key);
        tuning = match (threshold, value.parse()) {
            (None, _) => Err(format!("there is no threshold {}", quoted(key))),
            _ if seen.contains(&key) => Err(format!("{key} is set twice")),
            (_, Err(_)) => Err(format!("{key} is {}, which is no count", quoted(value))),
            (Some(threshold), Ok(value)) => tuning.checked(threshold, value),
        }
        .map_err(|problem| format!("line {number}: {problem}"))?;
        seen.push(key);
    }
    Ok(Stored { architecture, tuning })
}

/// Text from the file, short and with no control characters.
fn quoted(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(40)))
}

pub fn write(tuning: Tuning, architecture: &str) -> String {
    let mut text = format!(
        "# Thresholds for hip-kernels. Set {VARIABLE} to this file's path.\n\
         version = {VERSION}\narchitecture = \"{architecture}\"\n"
    );
    for threshold in Tuning::THRESHOLDS {
        let _ = writeln!(text, "{} = {}", threshold.name, tuning.get(threshold));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "version = 1\narchitecture = \"gfx906\"\n";

    #[test]
    fn a_written_file_reads_back() {
        let tuning = Tuning { lane_packs: 40, streaming: 0, ..Tuning::built_in("cpu") };
        let stored = Stored { architecture: "sm_90".to_owned(), tuning };
        assert_eq!(parse(&write(tuning, "sm_90")), Ok(stored));
    }

    #[test]
    fn missing_keys_come_from_the_architectures_row() {
        let stored = parse(&format!("# Ours.\r\n\r\n{HEAD}  turns=7  # by hand\r\n")).unwrap();
        assert_eq!(stored.tuning, Tuning { turns: 7, ..Tuning::built_in("gfx906") });
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let after_head = [
            ("lane_pack = 8", "line 3: there is no threshold \"lane_pack\""),
            ("\x1b[2J", "line 3: there is no threshold \"\\u{1b}[2J\""),
            ("lane_packs = 3", "line 3: lane_packs is 3, but must be from 4 to 1024"),
            ("lane_packs = -8", "line 3: lane_packs is \"-8\", which is no count"),
            ("lane_packs", "line 3: lane_packs is \"\", which is no count"),
            ("turns = 2\n\nturns = 2", "line 5: turns is set twice"),
        ];
        for (text, problem) in after_head {
            assert_eq!(parse(&format!("{HEAD}{text}")), Err(problem.to_owned()));
        }
        let whole = [
            ("", "does not begin with `version = 1`"),
            ("{\"version\": 1}", "does not begin with `version = 1`"),
            ("version = 2\nnew = 1", "has version \"2\", but this release reads 1"),
            ("version = 1\nturns = 2", "not followed by `architecture"),
        ];
        for (text, problem) in whole {
            assert!(parse(text).unwrap_err().contains(problem), "{text}");
        }
    }

    #[test]
    fn the_table_keeps_to_its_own_ranges() {
        for threshold in Tuning::THRESHOLDS {
            let rows = ["cpu", "gfx906", "sm_90"].map(|row| Tuning::built_in(row).get(threshold));
            for value in rows.iter().chain(threshold.worth_trying) {
                assert!(threshold.range.contains(value), "{} = {value}", threshold.name);
            }
        }
    }
}
