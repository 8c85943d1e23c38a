#![doc = include_str!("../README.md")]

mod api;
mod call;
mod fault;
mod handles;
mod hazard;
mod kernel;
mod leaks;
mod memory;
mod module;
mod rtc;
mod settings;
mod status;
mod thread;
mod variables;
mod work;
