//! Guards against the faults of old runtimes, which no header or symbol tells of.

use std::ffi::{CStr, c_int, c_uint, c_void};
use std::sync::OnceLock;

use crate::{DTK, PLATFORM, has_code_for, hipShimHeaderVersion};

/// Whether the runtime may have a fault that ROCm lost in `version`. Any DTK may: releases that
/// call themselves HIP 6.3 still name their library 5.2.
fn may_predate(version: c_int) -> bool {
    // SAFETY: the function returns a constant.
    PLATFORM == "amd" && (DTK || unsafe { hipShimHeaderVersion() } < version)
}

/// Whether a capture is sure to hold a module's kernel. HIP 5.2 runs it at once, and leaves it out
/// of the graph.
pub fn captures_module_kernels() -> bool {
    !may_predate(50_700_000)
}

/// The architecture of a visible card that would end the process at the first HIP call.
///
/// HIP 5 looks for each visible card's code as it starts, and some releases abort or crash when
/// one has none. So call this before any HIP function: it asks the HSA runtime beneath HIP. ROCm 6
/// and later wait until a kernel is used, where [`has_code_for`] is enough; there this does nothing.
pub fn card_without_code() -> Option<&'static str> {
    static CARD: OnceLock<Option<String>> = OnceLock::new();
    let find = || {
        if !may_predate(60_000_000) {
            return None;
        }
        let names = ["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"];
        let list =
            names.iter().find_map(|name| std::env::var(name).ok().filter(|list| !list.is_empty()));
        visible(Hsa::start()?.cards(), list.as_deref()).into_iter().find(|arch| !has_code_for(arch))
    };
    CARD.get_or_init(find).as_deref()
}

/// The cards that HIP keeps: those in `list`, up to its first entry that is no card's index.
fn visible(cards: Vec<String>, list: Option<&str>) -> Vec<String> {
    let Some(list) = list else { return cards };
    let card = |entry: &str| cards.get(entry.parse::<usize>().ok()?).cloned();
    list.split(',').map_while(card).collect()
}

// The values and signatures are those of the HSA standard, in which a handle is 64 bits.
const AGENT_INFO_DEVICE: c_uint = 17;
const AGENT_INFO_ISA: c_uint = 19;
const DEVICE_TYPE_GPU: c_uint = 1;
const ISA_INFO_NAME_LENGTH: c_uint = 0;
const ISA_INFO_NAME: c_uint = 1;

type Visit = unsafe extern "C" fn(u64, *mut c_void) -> c_int;
type GetInfo = unsafe extern "C" fn(u64, c_uint, *mut c_void) -> c_int;

struct Hsa {
    iterate_agents: unsafe extern "C" fn(Visit, *mut c_void) -> c_int,
    agent_info: GetInfo,
    isa_info: GetInfo,
}

impl Hsa {
    /// Starts the HSA runtime that HIP's library has loaded. It stays up, for HIP to share.
    fn start() -> Option<Self> {
        // SAFETY: each symbol is given its standard signature, and hsa_init counts its callers.
        unsafe {
            let init: unsafe extern "C" fn() -> c_int = function(c"hsa_init")?;
            let hsa = Self {
                iterate_agents: function(c"hsa_iterate_agents")?,
                agent_info: function(c"hsa_agent_get_info")?,
                isa_info: function(c"hsa_isa_get_info_alt")?,
            };
            (init() == 0).then_some(hsa)
        }
    }

    /// The architecture of each GPU in order, or an empty name where HSA does not tell it.
    fn cards(&self) -> Vec<String> {
        unsafe extern "C" fn collect(agent: u64, agents: *mut c_void) -> c_int {
            // SAFETY: `agents` is the vector below.
            unsafe { &mut *agents.cast::<Vec<u64>>() }.push(agent);
            0
        }
        let mut agents = Vec::<u64>::new();
        // SAFETY: the callback runs only during this call, while `agents` is alive.
        unsafe { (self.iterate_agents)(collect, (&raw mut agents).cast()) };
        agents.retain(|&agent| {
            let mut kind: c_uint = 0;
            // SAFETY: the attribute is a C enum.
            unsafe { (self.agent_info)(agent, AGENT_INFO_DEVICE, (&raw mut kind).cast()) };
            kind == DEVICE_TYPE_GPU
        });
        agents.iter().map(|&agent| self.architecture(agent).unwrap_or_default()).collect()
    }

    fn architecture(&self, agent: u64) -> Option<String> {
        let succeeded = |status| (status == 0).then_some(());
        let (mut isa, mut length) = (0_u64, 0_u32);
        // SAFETY: the attributes are a handle, a 32-bit length, and text of that length.
        let name = unsafe {
            succeeded((self.agent_info)(agent, AGENT_INFO_ISA, (&raw mut isa).cast()))?;
            succeeded((self.isa_info)(isa, ISA_INFO_NAME_LENGTH, (&raw mut length).cast()))?;
            let mut name = vec![0_u8; length as usize + 1];
            succeeded((self.isa_info)(isa, ISA_INFO_NAME, name.as_mut_ptr().cast()))?;
            name
        };
        // Such as "amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-".
        let (_, arch) = CStr::from_bytes_until_nul(&name).ok()?.to_str().ok()?.split_once("--")?;
        Some(arch.to_owned())
    }
}

/// Looks up a function in the libraries that are already loaded.
///
/// # Safety
///
/// `F` is the function's pointer type.
unsafe fn function<F>(name: &CStr) -> Option<F> {
    // SAFETY: `name` is a C string.
    let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
    // SAFETY: the caller vouches for the type.
    (!address.is_null()).then(|| unsafe { std::mem::transmute_copy(&address) })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_ends_at_its_first_bad_entry() {
        let visible =
            |list| super::visible(["a", "b", "c"].map(String::from).to_vec(), list).concat();
        assert_eq!(visible(None), "abc");
        assert_eq!(visible(Some("2,0")), "ca");
        assert_eq!(visible(Some("1,3,0")), "b");
        assert_eq!(visible(Some("-1")), "");
    }
}
