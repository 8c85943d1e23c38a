//! What is written, and where.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;

use hip_npy::{Dtype, Reader, Writer, load, save, save_matrix};
use hip_rt::Result;
use tempfile::TempDir;

use crate::{refused, stream, with_header};

#[test]
fn a_block_of_a_matrix_is_saved_as_numpy_saves_it() -> Result<()> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.npy");
    let values = stream().upload(&[1_i16, 2, 3, 4, 5, 6])?;
    save_matrix(&path, &*values.matrix(2, 3)?.block(.., 1..)?)?;
    let text = format!("{:117}\n", "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2), }");
    assert_eq!(fs::read(&path).unwrap(), with_header(text.as_bytes(), &[2, 0, 3, 0, 5, 0, 6, 0]));

    save(&path, &values)?;
    assert_eq!(load::<i16>(&stream(), &path)?.to_vec()?, [1, 2, 3, 4, 5, 6]);
    Ok(())
}

#[test]
fn a_writer_shows_nothing_until_it_is_complete() -> Result<()> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.npy");
    // More than waits in memory, and more than one download brings.
    let len = (8 << 20) + 5;
    let mut middle = stream().zeros::<u64>(len)?;
    middle.slice_mut(len - 1..)?.fill(7)?;

    let mut writer = Writer::create(&path, Dtype::U64, &[1, len + 3, 1])?;
    writer.append(&[1_u64, 2])?;
    writer.append_slice(&middle)?;
    refused(writer.append(&[0_i64]), "it holds uint64, not int64");
    refused(writer.append(&[0_u64; 2]), "room for 1 more elements, not 2");
    assert!(writer.write_all(&[0; 9]).is_err());
    writer.write_all(&9_u64.to_ne_bytes()).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    writer.finish()?;

    refused(Writer::create(&path, Dtype::U8, &[2])?.finish(), "2 of its elements are missing");
    let file = Reader::open(&path)?;
    assert_eq!(file.shape(), [1, len + 3, 1]);
    assert_eq!(file.to_vec::<u64>(&file.flat().part(..3, ..)?)?, [1, 2, 0]);
    assert_eq!(file.to_vec::<u64>(&file.flat().part(len.., ..)?)?, [0, 7, 9]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    Ok(())
}

#[test]
fn a_failed_download_leaves_the_old_file() -> Result<()> {
    let folder = TempDir::new().unwrap();
    let (path, stream) = (folder.path().join("a.npy"), stream());
    fs::write(&path, "old").unwrap();
    let values = stream.zeros::<f32>(3)?;
    refused(stream.capture(|_| save(&path, &values)).map(drop), "captur");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    Ok(())
}

#[test]
fn a_path_that_cannot_become_the_file_is_refused_at_once() {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("file"), "old").unwrap();
    let _socket = UnixListener::bind(at("socket")).unwrap();
    let long = "n".repeat(256);
    for (name, cause) in [
        ("new/", "names a directory"),
        ("new/.", "names a directory"),
        ("new/./", "names a directory"),
        ("new/..", "names a directory"),
        ("new/a.npy", "No such file"),
        ("new/../a.npy", "No such file"),
        ("file/", "Not a directory"),
        ("file/.", "Not a directory"),
        ("file/a.npy", "Not a directory"),
        (".", "Is a directory"),
        ("socket", "No such device"),
        (&long, "too long"),
    ] {
        // By its name, through a link, and through a link to that link.
        symlink(name, at("link")).unwrap();
        symlink(at("link"), at("far")).unwrap();
        for path in [name, "link", "far"] {
            let error = Writer::create(at(path), Dtype::U8, &[0]).unwrap_err().to_string();
            assert!(error.contains(cause), "{path} for {name}: {error}");
        }
        fs::remove_file(at("link")).and(fs::remove_file(at("far"))).unwrap();
    }
    refused(Writer::create("", Dtype::U8, &[0]), "cannot write");
    refused(Writer::create(at("a.npy"), Dtype::F64, &[1 << 61]), "too big");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_link_is_followed_from_its_own_folder() -> Result<()> {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir_all(at("deep/er")).unwrap();
    symlink("deep/er", at("short")).unwrap();
    symlink("../a.npy", at("deep/er/link")).unwrap();
    save(at("short/link"), &stream().upload(&[1_u8])?)?;
    assert!(Reader::open(at("deep/a.npy"))?.is_at(at("short/link")));
    Ok(())
}
