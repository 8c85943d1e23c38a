//! Writes and reads `.npy` files by hand, apart from the examples' own code.

use std::fs;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use tempfile::TempDir;

/// A scratch folder with room for one input and one output.
pub struct Files {
    pub folder: TempDir,
    pub input: PathBuf,
    pub output: PathBuf,
}

impl Files {
    pub fn with_input(bytes: &[u8]) -> Self {
        let folder = TempDir::new().unwrap();
        let (input, output) = (folder.path().join("a matrix.npy"), folder.path().join("sums.npy"));
        fs::write(&input, bytes).unwrap();
        Self { folder, input, output }
    }

    pub fn args(&self) -> [&Path; 4] {
        ["--input".as_ref(), &self.input, "--output".as_ref(), &self.output]
    }

    pub fn count(&self) -> usize {
        fs::read_dir(&self.folder).unwrap().count()
    }
}

/// A file of format `version`. `descr` and `shape` are Python source.
pub fn file(version: u8, descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let text = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}   \n");
    let length = (text.len() as u32).to_le_bytes();
    let length = if version == 1 { &length[..2] } else { &length };
    [&b"\x93NUMPY"[..], &[version, 0], length, text.as_bytes(), data].concat()
}

/// A file of `rows`, stored in either order and with the byte order that `descr` names.
pub fn matrix<T: Pod>(descr: &str, fortran: bool, rows: &[impl AsRef<[T]>]) -> Vec<u8> {
    let (height, width) = (rows.len(), rows[0].as_ref().len());
    let mut data = Vec::new();
    for index in 0..height * width {
        let (row, col) =
            if fortran { (index % height, index / height) } else { (index / width, index % width) };
        data.extend(bytemuck::bytes_of(&rows[row].as_ref()[col]));
    }
    if descr.starts_with('>') {
        data.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
    file(1, &format!("'{descr}'"), fortran, &format!("({height}, {width})"), &data)
}

/// The elements of a 1-D file, which must have the type `descr`.
#[track_caller]
pub fn vector<T: Pod>(descr: &str, bytes: &[u8]) -> Vec<T> {
    assert_eq!(&bytes[..8], b"\x93NUMPY\x01\x00");
    let (text, data) = bytes[10..].split_at(u16::from_le_bytes([bytes[8], bytes[9]]).into());
    let (text, len) = (String::from_utf8_lossy(text), data.len() / size_of::<T>());
    assert!(text.contains(&format!("'{descr}'")) && text.contains(&format!("({len},)")), "{text}");
    data.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// The sums in the file at `path`.
#[track_caller]
pub fn sums<T: Pod>(descr: &str, path: &Path) -> Vec<T> {
    vector(descr, &fs::read(path).unwrap())
}

/// Rows of small whole numbers, whose sums are exact in any order, and those sums.
pub fn whole_numbers(rows: usize, cols: usize) -> (Vec<Vec<f32>>, Vec<f32>) {
    let row = |row| (0..cols).map(|col| ((row * 31 + col * col * 7) % 101) as f32 - 40.0).collect();
    let rows: Vec<Vec<f32>> = (0..rows).map(row).collect();
    let sums = rows.iter().map(|row| row.iter().sum()).collect();
    (rows, sums)
}
