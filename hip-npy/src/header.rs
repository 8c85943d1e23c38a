//! The start of a file: a magic string, a version, a length, and a Python dictionary.

use std::io::{self, Read};

use winnow::Parser;
use winnow::ascii::{dec_uint, multispace0};
use winnow::combinator::{alt, delimited, opt, separated, separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::token::take_till;

use crate::dtype::SUPPORTED;
use crate::error::{excerpt, invalid};
use crate::{Dtype, Order};

const MAGIC: &[u8] = b"\x93NUMPY";
/// `numpy.load` takes headers of up to 10,000 bytes. A matrix needs about 100.
const MAX_BYTES: usize = 1 << 16;
/// As in NumPy 2.
const MAX_DIMENSIONS: usize = 64;

#[derive(Debug)]
pub(crate) struct Header {
    pub dtype: Dtype,
    /// Whether the bytes of each number are the other way round from the host's.
    pub swapped: bool,
    pub order: Order,
    pub shape: Vec<usize>,
    /// Where the first element lies.
    pub offset: u64,
}

impl Header {
    pub fn read(file: impl Read) -> io::Result<Self> {
        let mut start = Vec::new();
        file.take(MAX_BYTES as u64).read_to_end(&mut start)?;
        let (text, offset) = find_text(&start).map_err(invalid)?;
        let mut entries =
            dictionary.parse(text).map_err(|error| match &text[error.offset()..] {
                rest if rest.starts_with(b"'descr': [") => {
                    invalid(format!("it holds a structured array of records; {SUPPORTED}"))
                }
                [] => invalid("its header is damaged: it ends early"),
                rest => invalid(format!("its header is damaged at {}", excerpt(rest))),
            })?;
        entries.sort_by_key(|&(key, _)| key);
        let [
            (b"descr", Value::Text(descr)),
            (b"fortran_order", Value::Order(order)),
            (b"shape", Value::Shape(shape)),
        ] = &entries[..]
        else {
            return Err(invalid("its header is damaged: it needs descr, fortran_order and shape"));
        };
        check_rank(shape)?;
        let (dtype, swapped) = Dtype::parse(descr)?;
        Ok(Self { dtype, swapped, order: *order, shape: shape.clone(), offset: offset as u64 })
    }
}

/// The header of an array in C order.
pub(crate) fn to_bytes(dtype: Dtype, shape: &[usize]) -> io::Result<Vec<u8>> {
    check_rank(shape)?;
    let sizes = match shape {
        [len] => format!("{len},"),
        _ => shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    };
    let text =
        format!("{{'descr': '{}', 'fortran_order': False, 'shape': ({sizes}), }}", dtype.descr());
    // The elements start at a multiple of 64 bytes. Ten come before the text, and a newline after.
    let width = (text.len() + 11).next_multiple_of(64) - 11;
    let text = format!("{text:width$}\n");
    Ok([MAGIC, &[1, 0], &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat())
}

/// The bytes of an array's elements, if a file can hold so many.
pub(crate) fn data_bytes(dtype: Dtype, shape: &[usize]) -> Option<usize> {
    // Saturating, so that a later size of zero still gives zero.
    let bytes = shape.iter().fold(dtype.size(), |bytes, &size| bytes.saturating_mul(size));
    (bytes <= isize::MAX as usize).then_some(bytes)
}

fn check_rank(shape: &[usize]) -> io::Result<()> {
    match shape.len() {
        ..=MAX_DIMENSIONS => Ok(()),
        rank => Err(invalid(format!("it has {rank} dimensions; the limit is {MAX_DIMENSIONS}"))),
    }
}

/// The dictionary's text, and where it ends.
fn find_text(start: &[u8]) -> Result<(&[u8], usize), String> {
    const TRUNCATED: &str = "it is truncated inside the header";
    let (first, length) = match (start, start.strip_prefix(MAGIC)) {
        ([], _) => return Err("it is empty".into()),
        ([b'P', b'K', 3 | 5, ..], _) => {
            return Err("it is an .npz (zip) archive: save one array with numpy.save".into());
        }
        (_, None) => return Err("it is not an .npy file: save the array with numpy.save".into()),
        (_, Some(&[1, _, a, b, ..])) => (10, u16::from_le_bytes([a, b]).into()),
        (_, Some(&[2 | 3, _, a, b, c, d, ..])) => (12, u32::from_le_bytes([a, b, c, d])),
        (_, Some([major @ (0 | 4..), minor, ..])) => {
            return Err(format!(
                "its format version is {major}.{minor}; only 1 to 3 are supported"
            ));
        }
        _ => return Err(TRUNCATED.into()),
    };
    let end = first + length as usize;
    if end > MAX_BYTES {
        return Err(format!("the header claims {length} bytes, far more than an array needs"));
    }
    Ok((start.get(first..end).ok_or(TRUNCATED)?, end))
}

#[derive(Clone)]
enum Value<'a> {
    Text(&'a [u8]),
    Order(Order),
    Shape(Vec<usize>),
}

type Parsed<T> = Result<T, EmptyError>;

/// The grammar has no nesting, so its time is linear in the text.
fn dictionary<'a>(input: &mut &'a [u8]) -> Parsed<Vec<(&'a [u8], Value<'a>)>> {
    // Python 2 wrote some shapes as `(3L, 4L)`.
    let size = terminated(dec_uint::<_, usize, _>, opt(b'L'));
    let value = alt((
        text.map(Value::Text),
        "True".value(Value::Order(Order::Fortran)),
        "False".value(Value::Order(Order::C)),
        list(b'(', size, b')').map(Value::Shape),
    ));
    list(b'{', separated_pair(text, sign(b':'), value), b'}').parse_next(input)
}

fn text<'a>(input: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    let quoted = |quote: u8| delimited(quote, take_till(0.., quote), quote);
    alt((quoted(b'\''), quoted(b'"'))).parse_next(input)
}

fn list<'a, T>(
    open: u8,
    item: impl Parser<&'a [u8], T, EmptyError>,
    close: u8,
) -> impl Parser<&'a [u8], Vec<T>, EmptyError> {
    delimited(sign(open), separated(0.., item, sign(b',')), (opt(sign(b',')), sign(close)))
}

fn sign<'a>(sign: u8) -> impl Parser<&'a [u8], u8, EmptyError> {
    delimited(multispace0, sign, multispace0)
}
