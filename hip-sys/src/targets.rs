//! Which code runs on which card.

use crate::TARGETS;

/// The members of each generic target in LLVM's table, less the `gfx`. From gfx10 on they are
/// given by how their names begin.
const FAMILIES: [(&str, &[&str]); 6] = [
    ("gfx9-generic", &["900", "902", "904", "906", "909", "90c"]),
    ("gfx9-4-generic", &["940", "941", "942", "950"]),
    ("gfx10-1-generic", &["101"]),
    ("gfx10-3-generic", &["103"]),
    ("gfx11-generic", &["110", "115"]),
    ("gfx12-generic", &["120"]),
];

/// Whether code built for [`TARGETS`] may run on a card whose `gcnArchName` is `arch`.
pub fn has_code_for(arch: &str) -> bool {
    runs_on(TARGETS, arch)
}

/// Whether code built for `targets` may run on a card whose `gcnArchName` is `arch`.
///
/// The answer is `false` only for an AMD card or DCU that has no code, where the runtime may abort
/// or crash. CUDA reports that case as an error by itself. For a card under a name that is unknown
/// here, `HIP_RT_CHECK_TARGET=0` makes every answer `true`.
pub fn runs_on(targets: &[&str], arch: &str) -> bool {
    !arch.starts_with("gfx")
        || targets.iter().any(|target| serves(target, arch))
        || std::env::var_os("HIP_RT_CHECK_TARGET").is_some_and(|value| value == "0")
}

/// The target to build for a card whose `gcnArchName` is `arch`, without its features.
pub fn target_of(arch: &str) -> &str {
    match arch.split(':').next().unwrap_or_default() {
        // Hygon's Z100 runs gfx906 code.
        "gfx916" => "gfx906",
        processor => processor,
    }
}

fn serves(target: &str, arch: &str) -> bool {
    let (built, card) = (target_of(target), target_of(arch));
    let is_member = |start: &&str| card.starts_with(&format!("gfx{start}"));
    let processor = match (FAMILIES.iter().find(|(name, _)| *name == built), built.split_once('-'))
    {
        (Some((_, members)), _) => members.iter().any(is_member),
        // Only the runtime knows the members of a newer family.
        (None, Some((generation, _))) => card.starts_with(generation),
        (None, None) => built == card || built == "amdgcnspirv",
    };
    // A feature that the target leaves out may be on or off.
    processor && target.split(':').skip(1).all(|wanted| arch.split(':').any(|has| has == wanted))
}

#[cfg(test)]
mod tests {
    use super::serves;

    #[test]
    fn the_processor_must_match() {
        assert!(serves("gfx906", "gfx906:sramecc+:xnack-"));
        assert!(serves("gfx906", "gfx916:sramecc+:xnack-"));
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
    fn a_family_serves_only_its_members() {
        for (family, member, others) in [
            ("gfx9-generic", "gfx906", ["gfx908", "gfx90a", "gfx942"]),
            ("gfx9-4-generic", "gfx950", ["gfx906", "gfx90a", "gfx936"]),
            ("gfx10-1-generic", "gfx1012", ["gfx1030", "gfx1100", "gfx906"]),
            ("gfx10-3-generic", "gfx1031", ["gfx1010", "gfx1103", "gfx906"]),
            ("gfx11-generic", "gfx1151", ["gfx1030", "gfx1200", "gfx906"]),
            ("gfx12-generic", "gfx1201", ["gfx1250", "gfx1100", "gfx906"]),
            ("gfx12-5-generic", "gfx1250", ["gfx1100", "gfx942", "gfx906"]),
        ] {
            assert!(serves(family, member), "{family}");
            assert!(!others.iter().any(|card| serves(family, card)), "{family}");
        }
        assert!(serves("amdgcnspirv", "gfx942"));
    }
}
