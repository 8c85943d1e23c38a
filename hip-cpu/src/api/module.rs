use super::launch::{Attributes, launch, occupancy};
use super::{Out, Text, give, give_if_wanted};
use crate::call::call;
use crate::handles::Handle;
use crate::hazard::Hazard;
use crate::kernel::abi::Dim3;
use crate::kernel::{Arguments, Shape};
use crate::module::{self, FUNCTIONS, MODULES, Module};
use crate::settings::SETTINGS;
use crate::status::{Result, Status};
use crate::thread::DEVICE;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// The keys of `hipModuleLaunchKernel`'s `extra` list.
const BUFFER_POINTER: usize = 1;
const BUFFER_SIZE: usize = 2;

#[unsafe(no_mangle)]
unsafe extern "C" fn hipModuleLoad(module: Out<Handle>, path: Text) -> Status {
    call("hipModuleLoad", || {
        let path = OsStr::from_bytes(path.get().ok_or(Status::INVALID_VALUE)?.to_bytes());
        let image = std::fs::read(path).map_err(|_| Status::FILE_NOT_FOUND)?;
        // SAFETY: HIP's caller trusts the file.
        give(module, || Ok(MODULES.insert(unsafe { Module::load(&image, DEVICE.get()) }?)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipModuleLoadData(module: Out<Handle>, image: *const u8) -> Status {
    call("hipModuleLoadData", || {
        Status::INVALID_VALUE.unless(!image.is_null())?;
        let arch = SETTINGS.arch(DEVICE.get());
        // SAFETY: HIP's caller passes a whole code object.
        Hazard::BundleForAnotherCard.stop_if(|| unsafe { module::is_bundle_without(image, arch) });
        // SAFETY: HIP's caller passes a whole code object, and trusts it.
        let load = || unsafe { Module::load(module::image(image)?, DEVICE.get()) };
        give(module, || Ok(MODULES.insert(load()?)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipModuleUnload(module: Handle) -> Status {
    call("hipModuleUnload", || MODULES.remove(module).map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn hipModuleGetFunction(function: Out<Handle>, module: Handle, name: Text) -> Status {
    call("hipModuleGetFunction", || {
        give(function, || MODULES.get(module)?.function(name.get().ok_or(Status::INVALID_VALUE)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipModuleGetGlobal(
    address: Out<usize>,
    len: Out<usize>,
    module: Handle,
    name: Text,
) -> Status {
    call("hipModuleGetGlobal", || {
        let variable = MODULES.get(module)?.variable(name.get().ok_or(Status::INVALID_VALUE)?)?;
        give_if_wanted(address, variable.0);
        give_if_wanted(len, variable.1);
        Ok(())
    })
}

/// # Safety
/// `extra` must be a list of keys and values that ends in `HIP_LAUNCH_PARAM_END`.
unsafe fn packed<'a>(extra: *const usize) -> Result<&'a [u8]> {
    // SAFETY: each entry is read only once the key before it has shown that the list goes on.
    unsafe {
        Status::INVALID_VALUE.unless(*extra == BUFFER_POINTER && *extra.add(2) == BUFFER_SIZE)?;
        let (bytes, len) = (*extra.add(1) as *const u8, *extra.add(3) as *const usize);
        Status::INVALID_VALUE.unless(!bytes.is_null() && !len.is_null())?;
        Ok(std::slice::from_raw_parts(bytes, *len))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipModuleLaunchKernel(
    function: Handle,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared: u32,
    stream: Handle,
    pointers: *const *const u8,
    extra: *const usize,
) -> Status {
    call("hipModuleLaunchKernel", || {
        let function = FUNCTIONS.get(function)?;
        Status::INVALID_HANDLE.unless(function.device == DEVICE.get())?;
        Status::INVALID_VALUE.unless(pointers.is_null() || extra.is_null())?;
        let shape = Shape {
            grid: Dim3 { x: grid_x, y: grid_y, z: grid_z },
            block: Dim3 { x: block_x, y: block_y, z: block_z },
            shared: shared as usize,
        };
        // SAFETY: HIP's caller vouches for the arguments, in either form.
        unsafe {
            let arguments = match extra.is_null() {
                true => Arguments::Pointers(pointers),
                false => Arguments::Packed(packed(extra)?),
            };
            launch(function.kernel.clone(), shape, arguments, stream)
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipFuncGetAttribute(value: Out<u32>, attribute: u32, function: Handle) -> Status {
    call("hipFuncGetAttribute", || {
        let attributes = Attributes::of(&FUNCTIONS.get(function)?.kernel);
        // The values of `hipFunction_attribute`.
        give(value, || match attribute {
            0 => Ok(attributes.max_threads),
            1 => Ok(attributes.static_shared as u32),
            3 => Ok(attributes.local_memory as u32),
            4 => Ok(attributes.registers),
            8 => Ok(attributes.max_dynamic_shared),
            _ => Err(Status::INVALID_VALUE),
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<u32>,
    function: Handle,
    threads: i32,
    shared: usize,
) -> Status {
    call("hipModuleOccupancyMaxActiveBlocksPerMultiprocessor", || {
        give(blocks, || occupancy(&FUNCTIONS.get(function)?.kernel, threads, shared))
    })
}
