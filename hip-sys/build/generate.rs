//! Runs bindgen on the installed headers.

use std::path::Path;

use bindgen::callbacks::{DeriveTrait, ImplementsTrait, ParseCallbacks};
use bindgen::{Builder, CodegenConfig, EnumVariation, RustEdition, RustTarget};
use hip_build::{Options, Toolkit};
use syn::{ForeignItem, Item};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Writes `portable.rs`, which regenerate.sh commits, and `installed.rs`, the rest of the API.
pub fn write(
    toolkit: &Toolkit,
    options: &Options,
    committed: &syn::File,
    out: &Path,
) -> Result<()> {
    let list = include_str!("../shim/portable.txt").lines();
    let patterns = list.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let portable = patterns.fold(builder(toolkit, options)?, Builder::allowlist_item);
    let portable = portable.raw_line("// Written by bindgen through regenerate.sh. Do not edit.");
    portable.layout_tests(false).generate()?.write_to_file(out.join("portable.rs"))?;

    let whole = builder(toolkit, options)?
        .allowlist_item("(hip|HIP).*")
        .parse_callbacks(Box::new(Committed));
    let rest = committed.items.iter().flat_map(names).fold(whole, Builder::blocklist_item);
    Ok(rest.generate()?.write_to_file(out.join("installed.rs"))?)
}

fn builder(toolkit: &Toolkit, options: &Options) -> Result<Builder> {
    let defines = options.defines.iter().map(|(name, _)| format!("-D{name}"));
    let includes = toolkit.include_dirs.iter().map(|folder| format!("-I{}", folder.display()));
    Ok(Builder::default()
        .header_contents("runtime.h", "#include <hip/hip_runtime.h>")
        .header("shim/bindings.h")
        .clang_args(["-x", "c++", "-std=c++17", &format!("-D{}", toolkit.platform().define())])
        .clang_args(includes.chain(defines))
        .rust_target(RustTarget::stable(85, 0).map_err(|error| error.to_string())?)
        .rust_edition(RustEdition::Edition2024)
        .with_codegen_config(CodegenConfig::FUNCTIONS | CodegenConfig::TYPES | CodegenConfig::VARS)
        .default_enum_style(EnumVariation::NewType { is_bitfield: false, is_global: false })
        .use_core()
        .ctypes_prefix("libc")
        .derive_default(true)
        .generate_comments(false)
        .disable_header_comment()
        .merge_extern_blocks(true))
}

fn names(item: &Item) -> Vec<String> {
    match item {
        Item::Const(item) => vec![item.ident.to_string()],
        Item::Struct(item) => vec![item.ident.to_string()],
        Item::Type(item) => vec![item.ident.to_string()],
        Item::ForeignMod(block) => block
            .items
            .iter()
            .filter_map(|item| match item {
                ForeignItem::Fn(item) => Some(item.sig.ident.to_string()),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// Tells bindgen what it may derive for structs that hold a committed type.
#[derive(Debug)]
struct Committed;

impl ParseCallbacks for Committed {
    fn blocklisted_type_implements_trait(
        &self,
        _: &str,
        derive: DeriveTrait,
    ) -> Option<ImplementsTrait> {
        Some(match derive {
            DeriveTrait::Copy | DeriveTrait::Debug => ImplementsTrait::Yes,
            _ => ImplementsTrait::Manually,
        })
    }
}
