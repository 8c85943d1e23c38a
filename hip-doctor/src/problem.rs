use hip_build::Error;
use serde::Serialize;

/// What a problem prevents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stops {
    Build,
    Run,
    Nothing,
}

/// Something that is wrong with the set-up, and what to do about it.
#[derive(Debug, Serialize)]
pub struct Problem {
    /// A stable name, for scripts and for docs/troubleshooting.md.
    pub id: &'static str,
    pub stops: Stops,
    pub cause: String,
    pub cure: String,
}

impl Problem {
    pub fn new(
        id: &'static str,
        stops: Stops,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Self {
        Self { id, stops, cause: cause.into(), cure: cure.into() }
    }

    /// A failure that a build would meet too, with the cure that the build would print.
    pub fn of_build(id: &'static str, error: &Error) -> Self {
        let general = "load the toolkit's module in a new shell, or try another toolkit version";
        let id = match error {
            Error::Target { .. } => "target",
            _ => id,
        };
        let cure = error.cure().unwrap_or_else(|| general.to_owned());
        Self::new(id, Stops::Build, error.to_string(), cure)
    }
}
