//! What the environment says, read once when the first device is opened.

use std::env;
use std::sync::OnceLock;

use crate::raw::{Cause, Result};

#[derive(Clone, Copy)]
pub struct Settings {
    /// `HIP_RT_SYNC`: wait after each launch.
    pub sync: bool,
    /// `HIP_RT_STAGING`: stage large copies, or leave them to the vendor's runtime.
    pub staging: bool,
}

impl Settings {
    pub fn get() -> Result<Self> {
        static SETTINGS: OnceLock<Settings> = OnceLock::new();
        if let Some(settings) = SETTINGS.get() {
            return Ok(*settings);
        }
        let settings = Self {
            sync: switch("HIP_RT_SYNC")?.unwrap_or(false),
            // AMD's runtime pins the caller's pages in place, which staging may not beat.
            staging: switch("HIP_RT_STAGING")?.unwrap_or(hip_sys::PLATFORM == "nvidia"),
        };
        Ok(*SETTINGS.get_or_init(|| settings))
    }
}

/// The value of a variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

fn switch(name: &str) -> Result<Option<bool>> {
    let parse = |value: String| match value.to_ascii_lowercase().as_str() {
        "1" | "on" | "true" => Ok(true),
        "0" | "off" | "false" => Ok(false),
        _ => Err(Cause::Invalid(format!("{name} is {value:?}; set it to 1 or 0"))),
    };
    variable(name).map(parse).transpose()
}
