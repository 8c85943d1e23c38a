use std::ffi::OsString;
use std::path::PathBuf;

/// What a user adds to a compilation.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Compiler arguments. They follow hip-build's own, and so override them.
    pub flags: Vec<OsString>,
    /// Preprocessor macros, each with its value if it has one.
    pub defines: Vec<(String, Option<String>)>,
    /// Folders to search for headers.
    pub includes: Vec<PathBuf>,
    /// Lets device code call functions and use variables of other files in the same archive.
    pub relocatable: bool,
}
