//! Asks the drivers which cards this machine has.

use std::path::Path;
use std::process::Command;

use crate::process::run;

/// The target of each AMD card or DCU that the kernel's KFD driver lists.
pub fn amd_cards() -> Vec<String> {
    let nodes = Path::new("/sys/class/kfd/kfd/topology/nodes").read_dir();
    let mut nodes: Vec<_> = nodes.into_iter().flatten().flatten().map(|node| node.path()).collect();
    nodes.sort();
    let properties =
        nodes.iter().filter_map(|node| std::fs::read_to_string(node.join("properties")).ok());
    properties.filter_map(|properties| kfd_target(&properties)).collect()
}

fn kfd_target(properties: &str) -> Option<String> {
    let value = properties.lines().find_map(|line| line.strip_prefix("gfx_target_version "))?;
    match value.trim().parse::<u32>().ok()? {
        // A node that is a CPU.
        0 => None,
        // Hygon's Z100 runs gfx906 code.
        90106 => Some("gfx906".to_owned()),
        number => Some(format!("gfx{}{:x}{:x}", number / 10000, number / 100 % 100, number % 100)),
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
    use super::kfd_target;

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
