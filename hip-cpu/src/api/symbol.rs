use super::copy::copy_bytes;
use super::device::require_linked_code;
use super::{Out, give};
use crate::call::call;
use crate::handles::Handle;
use crate::kernel::abi::VariableRecord;
use crate::memory::{self, Kind};
use crate::status::{Result, Status};
use crate::thread::DEVICE;
use crate::variables;

#[unsafe(no_mangle)]
extern "C" fn hipCpuRegisterVariable(record: &VariableRecord) {
    variables::register(record);
}

/// A symbol's handle is the address that linked code has for it.
fn size(symbol: usize) -> Result<usize> {
    require_linked_code()?;
    let variable = memory::find(symbol).filter(|it| matches!(it.kind, Kind::Variable { .. }));
    let variable = variable.filter(|variable| variable.data.start == symbol);
    Ok(variable.ok_or(Status::INVALID_SYMBOL)?.data.len())
}

/// The address of `len` bytes of a variable on the current device.
fn part(symbol: usize, offset: usize, len: usize) -> Result<usize> {
    Status::INVALID_VALUE.unless(offset.saturating_add(len) <= size(symbol)?)?;
    Ok(variables::address_on(DEVICE.get(), symbol) + offset)
}

#[unsafe(no_mangle)]
extern "C" fn hipGetSymbolAddress(address: Out<usize>, symbol: usize) -> Status {
    call("hipGetSymbolAddress", || give(address, || part(symbol, 0, 0)))
}

#[unsafe(no_mangle)]
extern "C" fn hipGetSymbolSize(len: Out<usize>, symbol: usize) -> Status {
    call("hipGetSymbolSize", || give(len, || size(symbol)))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpyToSymbol(
    symbol: usize,
    from: usize,
    len: usize,
    offset: usize,
    kind: u32,
) -> Status {
    call("hipMemcpyToSymbol", || copy_bytes(part(symbol, offset, len)?, from, len, kind, None))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpyToSymbolAsync(
    symbol: usize,
    from: usize,
    len: usize,
    offset: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    call("hipMemcpyToSymbolAsync", || {
        copy_bytes(part(symbol, offset, len)?, from, len, kind, Some(stream))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpyFromSymbol(
    to: usize,
    symbol: usize,
    len: usize,
    offset: usize,
    kind: u32,
) -> Status {
    call("hipMemcpyFromSymbol", || copy_bytes(to, part(symbol, offset, len)?, len, kind, None))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpyFromSymbolAsync(
    to: usize,
    symbol: usize,
    len: usize,
    offset: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    call("hipMemcpyFromSymbolAsync", || {
        copy_bytes(to, part(symbol, offset, len)?, len, kind, Some(stream))
    })
}
