//! Reading the files that flags name, and writing files that hold secrets.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::NamedTempFile;

const FILE_BYTES: u64 = 64 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(FILE_BYTES + 1).read_to_end(&mut bytes));
    let count = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(count as u64 <= FILE_BYTES, "{} is larger than the limit of 64 MiB", path.display());
    Ok(bytes)
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !malformed,
        "{} is not UTF-8 text; save it as UTF-8, which in Excel is \"CSV UTF-8\"",
        path.display()
    );
    Ok(text.into_owned())
}

/// `path` with every link followed. The file need not exist, but its folder must.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    let in_its_folder = || {
        let absolute = std::path::absolute(path).ok()?;
        Some(fs::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?))
    };
    let resolved = fs::canonicalize(path).ok().or_else(in_its_folder);
    resolved.with_context(|| format!("there is no folder for {}", path.display()))
}

/// A file's new content, readable only by its owner. Nothing is replaced until it is committed.
pub struct SecretFile {
    written: NamedTempFile,
    target: PathBuf,
}

impl SecretFile {
    /// `target` must be [resolved](resolve).
    pub fn write(target: PathBuf, text: &str) -> Result<Self> {
        ensure!(!target.exists() || target.is_file(), "{} is not a plain file", target.display());
        let write = || {
            let mut file = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all().map(|()| file)
        };
        // The whole error would name the temporary file, which the user has never heard of.
        let written = write()
            .map_err(|error| anyhow!("cannot write {}: {}", target.display(), error.kind()))?;
        Ok(Self { written, target })
    }

    pub fn commit(self) -> Result<()> {
        let Self { written, target } = self;
        let unwritable = || format!("cannot write {}", target.display());
        written.persist(&target).map_err(|failed| failed.error).with_context(unwritable)?;
        // Only Unix can open a folder, to make the new name last.
        let folder = target.parent().and_then(|folder| File::open(folder).ok());
        folder.map_or(Ok(()), |folder| folder.sync_all()).with_context(unwritable)
    }
}
