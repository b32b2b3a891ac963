//! Writes fixed files in place, so that each keeps its owner, its permissions and its hard links.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use opaque_fixes::FixedFile;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Apply,
    TakeBack,
}

/// A fix may span files, so none is written unless all still have the text that is to be replaced.
pub(super) fn write(files: &[FixedFile], direction: Direction) -> Result<(), (&Path, io::Error)> {
    let texts = |file: &FixedFile| match direction {
        Direction::Apply => (file.before.to_string(), file.after.clone()),
        Direction::TakeBack => (file.after.clone(), file.before.to_string()),
    };
    for file in files {
        open(&file.path, &texts(file).0).map_err(|error| (file.path.as_path(), error))?;
    }
    for file in files {
        let (old, new) = texts(file);
        let replace = |mut opened: File| overwrite(&mut opened, &new).inspect_err(|_| _ = overwrite(&mut opened, &old));
        open(&file.path, &old).and_then(replace).map_err(|error| (file.path.as_path(), error))?;
    }
    Ok(())
}

fn open(path: &Path, expected: &str) -> io::Result<File> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let file = File::options().read(true).write(true).open(path)?;
    match io::read_to_string(&file)? == expected {
        true => Ok(file),
        false => Err(io::Error::other("it was saved meanwhile, and is left as it is")),
    }
}

/// The file is not emptied first, so that a full disk still has room for its old text.
fn overwrite(file: &mut File, text: &str) -> io::Result<()> {
    file.rewind()?;
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)?;
    file.sync_all()
}
