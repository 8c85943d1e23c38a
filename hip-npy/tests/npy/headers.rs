//! Headers that are unusual, and headers that are damaged.

use hip_npy::{Dtype, Order, Reader, load, load_matrix};
use hip_rt::Result;

use crate::{array, file_of, refused, stream, with_header};

fn open(text: &[u8]) -> Result<Reader> {
    Reader::open(file_of(&with_header(text, &[0; 64])))
}

#[test]
fn any_spelling_of_the_dictionary_is_read() -> Result<()> {
    for text in [
        "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }      \n",
        "{\"shape\":(2,3),\"fortran_order\":True,\"descr\":\"f4\"}",
        " { 'fortran_order' : True ,\n'descr' : '=f4' , 'shape' : ( 2L , 3L , ) , }\n",
    ] {
        let file = open(text.as_bytes())?;
        assert_eq!((file.dtype(), file.order()), (Dtype::F32, Order::Fortran), "{text}");
        assert_eq!(file.shape(), [2, 3]);
    }
    Ok(())
}

#[test]
fn another_rank_is_refused_by_name() {
    refused(load::<u8>(&stream(), array("|u1", false, &[1, 1], &[0_u8])), "2-D array, not a 1-D");
    refused(
        load_matrix::<u8>(&stream(), array("|u1", false, &[], &[0_u8])),
        "0-D array, not a 2-D",
    );
}

#[test]
fn a_huge_or_hostile_header_gets_one_short_line() {
    let noise = "\x1b[31m\u{9b}\r\n\x07".repeat(5000);
    let rest = "'fortran_order': False, 'shape'";
    for (text, cause) in [
        (noise.clone(), "damaged"),
        ("[".repeat(60_000), "damaged"),
        (format!("{{'descr': '<f4', {rest}: {}", "(".repeat(60_000)), "damaged"),
        (format!("{{'descr': '{noise}', {rest}: ()}}"), "unknown type"),
        (format!("{{'{noise}': '<f4', {rest}: ()}}"), "damaged"),
        (format!("{{'descr': '<f4', {rest}: ()}}{noise}"), "damaged"),
        (format!("{{'descr': '<f4', {rest}: (), 'shape': (1,)}}"), "damaged"),
        (format!("{{'descr': '<f4', {rest}: ({},)}}", "9".repeat(60_000)), "damaged"),
        (format!("{{'descr': '<f4', {rest}: ({})}}", "1,".repeat(30_000)), "30000 dimensions"),
        (format!("{{'descr': '<f4', {rest}: ({})}}", "4294967296,".repeat(64)), "truncated"),
        (format!("{{'descr': [{}], {rest}: ()}}", "('x', '<f4'), ".repeat(4000)), "records"),
    ] {
        refused(open(text.as_bytes()), cause);
    }
    refused(Reader::open("no\nsuch\x1b[2J file"), "no\\nsuch\\u{1b}[2J file");
}

#[test]
fn no_damage_to_a_header_panics_or_prints_it_raw() {
    let good =
        with_header(b"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }\n", &[0; 24]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut bytes = good.clone();
        for _ in 0..random.usize(1..4) {
            let copied = good[random.usize(..good.len())];
            bytes[random.usize(..good.len())] = if random.bool() { random.u8(..) } else { copied };
        }
        match Reader::open(file_of(&bytes)) {
            Ok(file) => assert!(file.flat().len() * file.dtype().size() < bytes.len()),
            error => refused(error, "cannot read"),
        }
    }
}

#[test]
fn an_empty_array_of_any_size_costs_nothing() -> Result<()> {
    for fortran in [false, true] {
        let file = array::<u8>("<f8", fortran, &[1 << 40, 1 << 40, 0], &[]);
        assert!(Reader::open(&file)?.load::<f64>(&stream())?.is_empty());

        let file = array::<u8>("<f8", fortran, &[u32::MAX as usize, 0], &[]);
        let matrix = load_matrix::<f64>(&stream(), &file)?;
        hip_npy::save_matrix(&file, &matrix)?;
        assert_eq!(Reader::open(&file)?.shape(), [u32::MAX as usize, 0]);
    }
    Ok(())
}

#[test]
fn a_file_that_shrinks_is_an_error() -> Result<()> {
    let file = array("<f4", false, &[100], &[0_f32; 100]);
    let reader = Reader::open(&file)?;
    file.as_file().set_len(200).unwrap();
    refused(reader.load::<f32>(&stream()), "truncated while it was being read");
    Ok(())
}
