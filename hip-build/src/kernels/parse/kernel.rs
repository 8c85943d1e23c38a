//! Reads a kernel.

use syn::{Attribute, Result};

use super::attributes::single;
use super::scope::{Scope, fail};
use super::signature;
use super::sizes::Sizes;
use crate::kernels::declarations::{Grid, Kernel, StreamSource};
use crate::kernels::parameter::{Parameter, Size, Term};

const ATTRIBUTES: [&str; 5] = ["threads", "blocks", "block_size", "shared_bytes", "stream"];

/// The blocks of a grid of threads with one, two or three axes. Each row fills a wave of 64.
const DEFAULT_BLOCKS: [&[u64]; 3] = [&[256], &[64, 4], &[64, 2, 2]];

pub fn parse(syntax: &syn::ForeignItemFn, scope: Scope) -> Result<Kernel> {
    let signature = signature::parse(syntax, &ATTRIBUTES, scope)?;
    let parameters = &signature.parameters[..];
    if let Some(raw) = parameters.iter().find(|it| signature.safe && it.ty.holds_raw_pointer()) {
        let cure = "a `safe` kernel takes memory as `&[T]` or `&mut [T]`, also in a struct";
        return fail(&syntax.sig.ident, format!("`{}` holds a raw pointer: {cure}", raw.name));
    }
    let sizes = Sizes { parameters, generics: &signature.generics, scope };
    let grid = grid(&syntax.attrs, &sizes)?;

    let stream = if let Some(attribute) = single(&syntax.attrs, "stream")? {
        match sizes.resolve(&attribute.parse_args()?)? {
            (path, Parameter { memory: Some(memory), .. }) if !memory.optional => {
                StreamSource::Array(path)
            }
            _ => return fail(&attribute.meta, "expected an array that is not optional"),
        }
    } else {
        let relates_sizes =
            |it: &Parameter| it.holds_arrays() || !it.measures.is_empty() || !it.demands.is_empty();
        let asks = signature.safe || grid.is_some() || parameters.iter().any(relates_sizes);
        let mut arrays = parameters.iter().flat_map(Parameter::arrays);
        if asks && arrays.any(|(_, memory)| !memory.optional) {
            StreamSource::Arrays
        } else {
            StreamSource::Caller
        }
    };
    Ok(Kernel { signature, grid, stream })
}

fn grid(attributes: &[Attribute], sizes: &Sizes) -> Result<Option<Grid>> {
    let block = single(attributes, "block_size")?;
    let shared_bytes = single(attributes, "shared_bytes")?;
    let (extent, of_blocks) = match (single(attributes, "threads")?, single(attributes, "blocks")?)
    {
        (Some(threads), None) => (sizes.extent(threads)?, false),
        (None, Some(blocks)) => (sizes.extent(blocks)?, true),
        (Some(_), Some(both)) => return fail(both.path(), "give `threads` or `blocks`, not both"),
        (None, None) => match block.or(shared_bytes) {
            Some(alone) => return fail(alone.path(), "this needs `threads` or `blocks`"),
            None => return Ok(None),
        },
    };
    let number = |&size: &u64| Size { text: size.to_string(), term: Term::Number(size) };
    let block = match block {
        Some(attribute) => sizes.extent(attribute)?,
        None if of_blocks => DEFAULT_BLOCKS[0].iter().map(number).collect(),
        None => DEFAULT_BLOCKS[extent.len() - 1].iter().map(number).collect(),
    };
    let shared_bytes = shared_bytes.map(|it| sizes.size(&it.parse_args()?)).transpose()?;
    Ok(Some(Grid { extent, of_blocks, block, shared_bytes }))
}
