use std::env;
use std::time::Duration;

use hip_rt::{Cause, PLATFORM};

/// What moves the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// RCCL, or NCCL on `nvidia`. Calls are queued on the stream. It is the default on a GPU.
    Rccl,
    /// The host: MPI through pinned buffers between processes, and plain copies in
    /// [`Cards`](crate::Cards). A call waits for the stream and for its peers. It is the default
    /// on `cpu`, and serves clusters whose RCCL does not cross nodes.
    Host,
}

/// The choices at a start. What the program leaves open comes from the environment.
///
/// ```
/// use std::time::Duration;
///
/// let options = hip_comm::Options::new().timeout(Duration::from_secs(60));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options {
    backend: Option<Backend>,
    timeout: Option<Duration>,
}

impl Options {
    /// Leaves everything open.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the back end. Otherwise `HIP_COMM_BACKEND` does (`rccl` or `nccl`; `host` or `mpi`),
    /// and then the platform.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Sets how long the start, or one call, may wait for peers. Otherwise it is
    /// `HIP_COMM_TIMEOUT`, in seconds, or ten minutes.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    pub(crate) fn settle(self) -> Result<(Backend, Duration), Cause> {
        let variable = |name| Some(env::var_os(name)?.to_string_lossy().into_owned());
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let backend = self.backend.map_or_else(|| backend(variable("HIP_COMM_BACKEND")), Ok)?;
        let timeout = self.timeout.map_or_else(|| timeout(variable("HIP_COMM_TIMEOUT")), Ok)?;
        Ok((backend, timeout))
    }
}

fn backend(value: Option<String>) -> Result<Backend, Cause> {
    match value.as_deref() {
        None if PLATFORM == "cpu" => Ok(Backend::Host),
        None | Some("rccl" | "nccl") => Ok(Backend::Rccl),
        Some("host" | "mpi") => Ok(Backend::Host),
        Some(other) => Err(Cause::Invalid(format!(
            "HIP_COMM_BACKEND is {other:?}, but must be rccl, nccl, host or mpi"
        ))),
    }
}

fn timeout(value: Option<String>) -> Result<Duration, Cause> {
    let Some(value) = value else { return Ok(Duration::from_secs(600)) };
    let timeout = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    timeout.filter(|timeout| !timeout.is_zero()).ok_or_else(|| {
        Cause::Invalid(format!("HIP_COMM_TIMEOUT is {value:?}, but must be seconds above zero"))
    })
}

/// The text of every missed deadline.
pub(crate) fn overdue(what: &str, timeout: Duration) -> String {
    format!(
        "{what} did not end within {timeout:?}: a peer is dead, missing or late, or makes another \
         call (HIP_COMM_TIMEOUT or `Options::timeout` sets this limit)"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_values_name_their_variable() {
        assert_eq!(timeout(Some("1.5".into())).unwrap(), Duration::from_millis(1500));
        for bad in ["0", "-1", "nan", "inf", "10s"] {
            let error = timeout(Some(bad.into())).unwrap_err();
            assert!(error.to_string().starts_with("HIP_COMM_TIMEOUT is"), "{error}");
        }
        assert_eq!(backend(Some("mpi".into())).unwrap(), Backend::Host);
        assert!(backend(Some("gloo".into())).unwrap_err().to_string().contains("HIP_COMM_BACKEND"));
    }
}
