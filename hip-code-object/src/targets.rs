use object::{Object, ObjectSection};

use crate::Elf;

/// The AMD targets, such as `gfx90a:xnack-`, for which `code` holds kernels.
///
/// It reads offload bundles, and bare code objects from version 4 on. Anything else gives `None`,
/// a compressed bundle included.
pub fn targets(code: &[u8]) -> Option<Vec<&str>> {
    let names = match code.strip_prefix(b"__CLANG_OFFLOAD_BUNDLE__") {
        Some(table) => entry_names(table)?,
        None => vec![noted_name(Elf::parse(code).ok()?.section_by_name(".note")?.data().ok()?)?],
    };
    // Such as "hipv4-amdgcn-amd-amdhsa--gfx906". The host's entry has another system.
    let triples = names.into_iter().filter_map(|name| name.split_once("-amdhsa-"));
    Some(triples.map(|(_, target)| target.trim_start_matches('-')).collect())
}

/// The table is a count, and for each entry an offset, a size, its name's length and the name.
fn entry_names(table: &[u8]) -> Option<Vec<&str>> {
    let (count, mut rest) = table.split_first_chunk()?;
    let mut next = || {
        let (length, text) = rest.get(16..)?.split_first_chunk()?;
        let name;
        (name, rest) = text.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        std::str::from_utf8(name).ok()
    };
    (0..u64::from_le_bytes(*count)).map(|_| next()).collect()
}

/// The value of `amdhsa.target` in the metadata, which is MessagePack.
fn noted_name(note: &[u8]) -> Option<&str> {
    const KEY: &[u8] = b"\xadamdhsa.target";
    let key = note.windows(KEY.len()).rposition(|window| window == KEY)?;
    let (length, text) = match &note[key + KEY.len()..] {
        [0xd9, length, text @ ..] => (*length, text),
        [tag @ 0xa0..=0xbf, text @ ..] => (tag - 0xa0, text),
        _ => return None,
    };
    std::str::from_utf8(text.get(..length.into())?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_lists_its_cards_unless_it_is_cut_short() {
        let mut bundle = [b"__CLANG_OFFLOAD_BUNDLE__", &3u64.to_le_bytes()[..]].concat();
        let host = "host-x86_64-unknown-linux";
        for name in [host, "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-", "hip-amdgcn-amd-amdhsa-gfx906"]
        {
            bundle.extend([&[0; 16], &name.len().to_le_bytes()[..], name.as_bytes()].concat());
        }
        assert_eq!(targets(&bundle).unwrap(), ["gfx90a:xnack-", "gfx906"]);
        assert!((0..bundle.len()).all(|end| targets(&bundle[..end]).is_none()));
    }

    #[test]
    fn metadata_holds_short_and_long_names() {
        assert_eq!(noted_name(b"\x83\xadamdhsa.target\xa2abc"), Some("ab"));
        assert_eq!(noted_name(b"\x83\xadamdhsa.target\xd9\x03abc"), Some("abc"));
        assert_eq!(noted_name(b"\x83\xadamdhsa.target\xd9\x04abc"), None);
    }
}
