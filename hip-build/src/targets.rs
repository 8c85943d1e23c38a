use crate::{Error, Result};

/// The GPU architectures that kernels are built for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Targets {
    /// Such as `gfx906`, `sm_90` or `cpu`.
    pub names: Vec<String>,
    /// Why these were chosen, such as "GPU_TARGETS is set".
    pub reason: String,
}

impl Targets {
    /// Chooses among the targets that the compiler takes, which `probe` tells.
    ///
    /// The first of `variables` that lists any decides, and `spell` gives each entry its proper
    /// name. Failing that, the `cards` of this machine decide, and last the `common` targets.
    pub(crate) fn choose(
        variables: &[&'static str],
        spell: fn(&str) -> String,
        cards: impl FnOnce() -> Vec<String>,
        common: &[&str],
        probe: impl Fn(&str) -> Result<()> + Sync,
    ) -> Result<Self> {
        let chosen = |names, reason: &str| Ok(Self { names, reason: reason.to_owned() });
        for &variable in variables {
            let list = std::env::var_os(variable).unwrap_or_default();
            let names = crate::unique(split(&list.to_string_lossy()).map(spell));
            // CMake's word for the cards present, which is what an empty list means here.
            if !names.is_empty() && names != ["native"] {
                check_listed(&names, variable, &probe)?;
                return chosen(names, &format!("{variable} is set"));
            }
        }
        let (names, _) = accepted(crate::unique(cards()), &probe);
        if !names.is_empty() {
            return chosen(names, "these are the cards of this machine");
        }
        match accepted(common.iter().map(|&name| name.to_owned()).collect(), &probe) {
            (names, Some(refusal)) if names.is_empty() => Err(refusal),
            (names, _) => chosen(names, "these are the common targets that the compiler accepts"),
        }
    }
}

fn split(list: &str) -> impl Iterator<Item = &str> {
    let separator = |c: char| c == ',' || c == ';' || c.is_whitespace();
    list.split(separator).filter(|name| !name.is_empty())
}

fn check_listed(
    names: &[String],
    variable: &'static str,
    probe: &(impl Fn(&str) -> Result<()> + Sync),
) -> Result<()> {
    let outcomes = crate::in_parallel(names, |name| {
        let refused = |output| Error::Target { target: name.clone(), variable, output };
        // hipcc hands the name to a shell unquoted.
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || "_:+-".contains(c)) {
            return Err(refused("a target's name has only letters, digits and `_:+-`".into()));
        }
        probe(name).map_err(|error| match error {
            Error::Failed { output, .. } => refused(output),
            other => other,
        })
    });
    outcomes.into_iter().collect()
}

/// Those of `names` that pass `probe`, and the first refusal.
fn accepted(
    names: Vec<String>,
    probe: &(impl Fn(&str) -> Result<()> + Sync),
) -> (Vec<String>, Option<Error>) {
    let outcomes = crate::in_parallel(&names, |name| probe(name));
    let passed = names.into_iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_ok());
    (passed.map(|(name, _)| name).collect(), outcomes.into_iter().find_map(Result::err))
}
