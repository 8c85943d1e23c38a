use crate::TARGETS;

/// Whether code built for [`TARGETS`] may run on a card whose `gcnArchName` is `arch`.
///
/// The answer is `false` only for an AMD card or DCU that certainly has no code, where the runtime
/// may abort or crash. CUDA reports that case as an error by itself.
pub fn has_code_for(arch: &str) -> bool {
    !arch.starts_with("gfx") || TARGETS.iter().any(|target| serves(target, arch))
}

fn serves(target: &str, arch: &str) -> bool {
    let mut wanted = target.split(':');
    let mut offered = arch.split(':');
    let (built, card) = (wanted.next().unwrap_or_default(), offered.next().unwrap_or_default());
    let processor = match built.split_once('-') {
        // Only the runtime knows the members of a family such as gfx10-3-generic.
        Some((generation, _)) => card.starts_with(generation),
        None => built == card || built == "amdgcnspirv",
    };
    // A feature that the target leaves out may be on or off.
    processor && wanted.all(|feature| offered.clone().any(|has| has == feature))
}

#[cfg(test)]
mod tests {
    use super::serves;

    #[test]
    fn the_processor_must_match() {
        assert!(serves("gfx906", "gfx906:sramecc+:xnack-"));
        assert!(!serves("gfx906", "gfx926:sramecc+:xnack-"));
        assert!(!serves("gfx90", "gfx906"));
        assert!(!serves("cpu", "gfx906"));
    }

    #[test]
    fn a_named_feature_must_match() {
        assert!(serves("gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
        assert!(!serves("gfx90a:xnack+", "gfx90a:sramecc+:xnack-"));
    }

    #[test]
    fn a_family_serves_its_generation() {
        assert!(serves("gfx10-3-generic", "gfx1031"));
        assert!(!serves("gfx11-generic", "gfx906"));
        assert!(serves("amdgcnspirv", "gfx942"));
    }
}
