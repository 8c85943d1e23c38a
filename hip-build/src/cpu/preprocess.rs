//! Preprocesses a source, and finds what it makes of the macros that hipcc defines.
//!
//! hipcc reads a source once for the host and once for each card. Here there is one compilation, so
//! a source that tests those macros is preprocessed under several settings, which are compared.

use crate::Result;
use crate::cpp::Tokens;
use std::ops::Range;

const OUTSIDE_A_FUNCTION: &str = "on the cpu platform, __HIP_DEVICE_COMPILE__ can add code only \
    inside a __device__ or __global__ function: move it there, or test __HIP_PLATFORM_CPU__ too";

pub(super) struct Preprocessed {
    pub text: Vec<u8>,
    pub warnings: String,
    pub assumed_width: Option<u32>,
}

/// `run` preprocesses with a flag that `hip/cpu_detail/card_macros.h` reads, and gives the text and
/// the warnings.
pub(super) fn preprocess(run: impl Fn(&str) -> Result<(Vec<u8>, String)>) -> Result<Preprocessed> {
    let (text, warnings) = run("-DHIP_CPU_AS_HOST")?;
    if run("-DHIP_CPU_FORBID_MACROS").is_ok() {
        return Ok(Preprocessed { text, warnings, assumed_width: None });
    }
    let (for_device, _) = run("-DHIP_CPU_AS_DEVICE")?;
    let device = Tokens::new(&for_device);
    let count =
        |tokens: &Tokens, word| (0..tokens.len()).filter(|&at| tokens.at(at) == word).count();
    let is_wider = |amd: &Tokens| {
        count(amd, "64") > count(&device, "64") && count(amd, "32") < count(&device, "32")
    };
    let assumed_width =
        if !run("-DHIP_CPU_AS_NARROW").is_ok_and(|(it, _)| device.is_same(&Tokens::new(&it))) {
            Some(64)
        } else if run("-DHIP_CPU_AS_AMD").is_ok_and(|(it, _)| is_wider(&Tokens::new(&it))) {
            Some(32)
        } else {
            None
        };
    Ok(Preprocessed { text: merge(&text, &for_device), warnings, assumed_width })
}

/// The host's text, with the device's bodies of device functions. Outside those, the device's text
/// may only leave things out.
fn merge(for_host: &[u8], for_device: &[u8]) -> Vec<u8> {
    let (host, device) = (Tokens::new(for_host), Tokens::new(for_device));
    let heads = device.device_heads();
    let bytes = |tokens: &Tokens, body: &Range<usize>| {
        tokens.span(body.start).start..tokens.span(body.end - 1).end
    };

    let (mut merged, mut copied) = (Vec::new(), 0);
    let (mut at, mut next) = (0, 0);
    while at < device.len() {
        // System headers come in another order if only the host includes some.
        if device.origin(at).is_system && !heads.contains_key(&at) {
            at += 1;
            continue;
        }
        let is_twin = |&it: &usize| {
            let (a, b) = (host.origin(it), device.origin(at));
            (a.line, a.is_system, host.at(it)) == (b.line, b.is_system, device.at(at))
        };
        let Some(twin) = (next..host.len()).find(is_twin) else {
            let (before, after) = for_device.split_at(device.span(at).start);
            let line = device.origin(at).line;
            let error =
                format!("\n# {line}\n#pragma GCC error \"{OUTSIDE_A_FUNCTION}\"\n# {line}\n");
            return [before, error.as_bytes(), after].concat();
        };
        let Some(head) = heads.get(&at) else {
            (at, next) = (at + 1, twin + 1);
            continue;
        };
        let (host_body, device_body) = (twin..host.skip(twin), at..device.skip(at));
        (at, next) = (device_body.end, host_body.end);
        if host.text(host_body.clone()) == device.text(device_body.clone()) {
            continue;
        }
        let replaced = bytes(&host, &host_body);
        merged.extend(&for_host[copied..replaced.start]);
        merged.push(b'{');
        if !device.is_for_device_only(head.clone()) {
            merged.extend(b" if (::hip_cpu::is_host_side()) ");
            merged.extend(&for_host[replaced.clone()]);
            merged.extend(format!(" else\n# {}\n", device.origin(device_body.start).line).bytes());
        }
        merged.extend(&for_device[bytes(&device, &device_body)]);
        merged.push(b'}');
        copied = replaced.end;
    }
    merged.extend(&for_host[copied..]);
    merged
}

#[cfg(test)]
mod tests {
    fn merge(host: &str, device: &str) -> String {
        String::from_utf8(super::merge(host.as_bytes(), device.as_bytes())).unwrap()
    }

    #[test]
    fn outside_functions_the_device_may_only_lack_code() {
        assert_eq!(merge("int a;\nint b;", "\nint b;"), "int a;\nint b;");
        let refused = merge("\n\nint w = 32; int b = 64;", "\nint w = 64;");
        assert!(refused.starts_with("\n\n# 2\n#pragma GCC error"), "{refused}");
    }
}
