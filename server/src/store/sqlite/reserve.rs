//! Keeping some of the disk in reserve, so that sessions can be deleted when it is full.
//!
//! A deletion is a write too. It needs space in the write-ahead log, and the log can only be emptied
//! if the data file can grow to take it. So a file of zeros holds that much space. When the disk is
//! full that file is deleted, and only deletions may make the data file grow until it is back.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, Result, ffi};

use super::file::{FILE_NAME, RESERVE_NAME};

/// Space for the largest commit, several times over.
const MARGIN_BYTES: u64 = 1 << 20;
/// The reserve changes by this much at a time.
const STEP_BYTES: u64 = 1 << 20;
/// Under a limit on the size of files, this many pages are left for deletions.
const SPARE_PAGES: u64 = 32;
const LOOK_FOR_SPACE_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Adding,
    Removing,
}

pub struct Reserve {
    dir: PathBuf,
    bytes: u64,
    /// While the disk is full: when to look for space again.
    next_look: Option<Instant>,
    /// What `ulimit -f` allows.
    largest_file: u64,
    page_limit: u64,
}

/// SQLite reports a file that has reached its limit, or a quota, as a failed write.
pub fn is_lack_of_space(error: &rusqlite::Error) -> bool {
    let lacks_space = |error: &ffi::Error| {
        error.code == ErrorCode::DiskFull
            || [ffi::SQLITE_IOERR_WRITE, ffi::SQLITE_IOERR_SHMSIZE]
                .contains(&error.extended_code.get())
    };
    error.sqlite_error().is_some_and(lacks_space)
}

impl Reserve {
    pub fn new(dir: &Path) -> Self {
        #[cfg(unix)]
        let largest_file = rlimit::Resource::FSIZE.get_soft().unwrap_or(u64::MAX);
        #[cfg(not(unix))]
        let largest_file = u64::MAX;
        let bytes = length(&dir.join(RESERVE_NAME));
        Self { dir: dir.to_owned(), bytes, next_look: None, largest_file, page_limit: 0 }
    }

    /// Comes before each transaction. It sizes the reserve, and sets how far the data may grow.
    pub fn prepare(&mut self, db: &Connection, purpose: Purpose) -> Result<()> {
        let number = |sql| db.prepare_cached(sql)?.query_row([], |row| row.get::<_, u64>(0));
        let (pages, page_bytes) = (number("PRAGMA page_count")?, number("PRAGMA page_size")?);
        let only_in_log = (pages * page_bytes).saturating_sub(length(&self.dir.join(FILE_NAME)));
        let needed = (only_in_log + MARGIN_BYTES).next_multiple_of(STEP_BYTES);
        match self.next_look {
            None if (needed..=needed + STEP_BYTES).contains(&self.bytes) => {}
            None => self.resize(needed),
            Some(time) if Instant::now() < time => {}
            // The reserve's own space coming back is no sign that the disk has any to spare.
            Some(_) => {
                self.next_look = None;
                self.resize(needed + 2 * STEP_BYTES);
            }
        }
        let page_limit = match (purpose, self.next_look) {
            (Purpose::Removing, _) => u32::MAX.into(),
            (Purpose::Adding, None) => (self.largest_file / page_bytes).saturating_sub(SPARE_PAGES),
            (Purpose::Adding, Some(_)) => pages,
        };
        let page_limit = page_limit.clamp(1, u64::from(u32::MAX) - 1);
        if std::mem::replace(&mut self.page_limit, page_limit) != page_limit {
            db.pragma_update(None, "max_page_count", page_limit)?;
        }
        Ok(())
    }

    /// The disk is full, so the reserve's space is needed now.
    pub fn release(&mut self) {
        let _ = fs::remove_file(self.dir.join(RESERVE_NAME));
        (self.bytes, self.next_look) = (0, Some(Instant::now() + LOOK_FOR_SPACE_EVERY));
    }

    /// Space has just been freed, so the next transaction need not wait to look for it.
    pub fn look_at_once(&mut self) {
        self.next_look = self.next_look.map(|_| Instant::now());
    }

    fn resize(&mut self, bytes: u64) {
        let bytes = bytes.min(self.largest_file);
        let resize = || {
            let mut file =
                File::options().create(true).append(true).open(self.dir.join(RESERVE_NAME))?;
            // Setting a greater length would make a hole, which takes no space.
            io::copy(&mut io::repeat(0).take(bytes.saturating_sub(self.bytes)), &mut file)?;
            file.set_len(bytes)
        };
        match bytes == self.bytes || resize().is_ok() {
            true => self.bytes = bytes,
            false => self.release(),
        }
    }
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}
