//! Stands in for rival.rs without the feature `cudarc`: no contenders.

use std::cell::RefCell;

use anyhow::Result;

use crate::calls::Call;
use crate::timing::Contender;
use crate::transfers::Transfer;

pub fn transfer(_: Transfer, _: &RefCell<Vec<u32>>) -> Result<Vec<Contender<'_>>> {
    Ok(Vec::new())
}

pub fn launches<'a>() -> Result<Vec<Contender<'a>>> {
    Ok(Vec::new())
}

pub fn call<'a>(_: Call) -> Result<Vec<Contender<'a>>> {
    Ok(Vec::new())
}
