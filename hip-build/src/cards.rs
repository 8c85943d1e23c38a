//! Asks the drivers which cards this machine has.

use std::fs::{self, DirEntry};
use std::path::Path;
use std::process::Command;

use crate::process::run;

/// The target of each AMD card or DCU that the kernel's KFD driver lists, or the one that
/// `HSA_OVERRIDE_GFX_VERSION` makes the runtime see in its place.
pub fn amd_cards() -> Vec<String> {
    kfd_cards(Path::new("/sys/class/kfd/kfd/topology/nodes"), |name| std::env::var(name).ok())
}

fn kfd_cards(nodes: &Path, variable: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let mut nodes: Vec<_> = nodes.read_dir().into_iter().flatten().flatten().collect();
    nodes.sort_by_key(DirEntry::file_name);
    let target = |node: &DirEntry| {
        let own = kfd_target(&fs::read_to_string(node.path().join("properties")).ok()?)?;
        // The variable with the node's number outranks the one for all cards.
        let name = "HSA_OVERRIDE_GFX_VERSION";
        let pretended = variable(&format!("{name}_{}", node.file_name().to_string_lossy()));
        Some(pretended.or_else(|| variable(name)).and_then(|it| dotted_target(&it)).unwrap_or(own))
    };
    nodes.iter().filter_map(target).collect()
}

fn kfd_target(properties: &str) -> Option<String> {
    let value = properties.lines().find_map(|line| line.strip_prefix("gfx_target_version "))?;
    // A node that is a CPU has 0.
    let number = value.trim().parse::<u32>().ok().filter(|&number| number > 0)?;
    Some(target([number / 10000, number / 100 % 100, number % 100]))
}

/// The target of a version such as `9.0.10`.
fn dotted_target(version: &str) -> Option<String> {
    let parts: Option<Vec<_>> = version.trim().split('.').map(|part| part.parse().ok()).collect();
    parts?.try_into().ok().map(target)
}

fn target(version: [u32; 3]) -> String {
    match version {
        // Hygon's Z100 runs gfx906 code.
        [9, 1, 6] => "gfx906".to_owned(),
        [major, minor, stepping] => format!("gfx{major}{minor:x}{stepping:x}"),
    }
}

/// The target of each NVIDIA card that `nvidia-smi` lists.
pub fn nvidia_cards() -> Vec<String> {
    let query = ["--query-gpu=compute_cap", "--format=csv,noheader"];
    let listed = run(Command::new("nvidia-smi").args(query)).map(|printed| printed.stdout);
    let target =
        |line: &str| Some(format!("sm_{}", line.trim().replace('.', "").parse::<u32>().ok()?));
    listed.unwrap_or_default().lines().filter_map(target).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_override_replaces_the_cards_own_target() {
        let nodes = tempfile::tempdir().unwrap();
        for (node, number) in [("0", 0), ("1", 100301), ("2", 90012)] {
            let file = nodes.path().join(node).join("properties");
            fs::create_dir(nodes.path().join(node)).unwrap();
            fs::write(file, format!("gfx_target_version {number}\n")).unwrap();
        }
        let cards = |set: &[(&str, &str)]| {
            kfd_cards(nodes.path(), |name| {
                let suffix = name.strip_prefix("HSA_OVERRIDE_GFX_VERSION")?;
                set.iter().find(|(it, _)| *it == suffix).map(|(_, value)| value.to_string())
            })
        };
        assert_eq!(cards(&[]), ["gfx1031", "gfx90c"]);
        assert_eq!(cards(&[("", "10.3")]), ["gfx1031", "gfx90c"]);
        assert_eq!(cards(&[("", "10.3.0")]), ["gfx1030", "gfx1030"]);
        assert_eq!(cards(&[("", "10.3.0"), ("_2", "9.0.10")]), ["gfx1030", "gfx90a"]);
    }

    #[test]
    fn kfd_numbers_become_targets() {
        let target = |number| kfd_target(&format!("simd_count 240\ngfx_target_version {number}\n"));
        assert_eq!(target(0), None);
        assert_eq!(target(90010).unwrap(), "gfx90a");
        assert_eq!(target(90106).unwrap(), "gfx906");
        assert_eq!(target(90402).unwrap(), "gfx942");
        assert_eq!(target(100300).unwrap(), "gfx1030");
        assert_eq!(kfd_target("simd_count 240\n"), None);
    }
}
