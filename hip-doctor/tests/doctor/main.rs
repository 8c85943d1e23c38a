//! Runs hip-doctor on mock nodes, each with one thing wrong.

mod access;
mod build;
mod libraries;
mod report;
mod run;
mod site;
mod vendors;
