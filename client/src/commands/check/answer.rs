//! The lists to check, read from files or from the records in them.

use std::path::Path;

use hanoi_puzzle::grade::Reading;
use hanoi_puzzle::notation::{ReadError, ReadOptions};
use hanoi_puzzle::record::{Record, bad_record};
use hanoi_puzzle::{Puzzle, Settings};
use serde_json::value::{RawValue, to_raw_value};

use crate::input::{self, Lines};

/// What a verdict copies from its record.
pub struct Identity {
    /// As JSON, since a record's id may be a number.
    pub id: Box<RawValue>,
    pub meta: Option<Box<RawValue>>,
}

/// One text, read but not yet judged. It is an error only where there is no puzzle.
pub struct Answer {
    pub identity: Identity,
    pub reading: Result<Reading, ReadError>,
}

impl Answer {
    fn new(name: &str, reading: Result<Reading, ReadError>) -> Self {
        Self {
            identity: Identity { id: to_raw_value(name).unwrap_or_default(), meta: None },
            reading,
        }
    }
}

pub fn from_file(path: &Path, puzzle: &Puzzle, options: &ReadOptions) -> Answer {
    let read = input::read_text(path, options, |text| {
        Reading::new(puzzle, text, options).map_err(bad_record)
    });
    Answer::new(
        &path.to_string_lossy(),
        Ok(read.flatten().unwrap_or_else(|error| Reading::unread(puzzle, error))),
    )
}

pub fn from_batch<'a>(
    path: &'a Path,
    settings: &'a Settings,
) -> Box<dyn Iterator<Item = Answer> + 'a> {
    let name = path.to_string_lossy();
    let lines = match input::open(path) {
        Ok((reader, _)) => (1_u64..).zip(Lines::new(reader)),
        Err(error) => return Box::new(std::iter::once(Answer::new(&name, Err(error)))),
    };
    // A spreadsheet writes an empty row as its separators.
    let is_empty = |line: &String| {
        line.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == ';').is_empty()
    };
    let records = lines.filter(move |(_, line)| !line.as_ref().is_ok_and(is_empty));
    Box::new(
        records.map(move |(number, line)| from_record(&format!("{name}:{number}"), line, settings)),
    )
}

fn from_record(place: &str, line: Result<String, String>, settings: &Settings) -> Answer {
    let record = match line.as_deref().map_err(bad_record).and_then(Record::parse) {
        Ok(record) => record,
        Err(error) => return Answer::new(place, Err(error)),
    };
    let read = || {
        let (puzzle, options) =
            record.settings(settings.clone())?.for_grading().map_err(bad_record)?;
        match record.text() {
            Ok(text) => Reading::new(&puzzle, &text, &options).map_err(bad_record),
            Err(error) => Ok(Reading::unread(&puzzle, error)),
        }
    };
    let Answer { identity, reading } = Answer::new(place, read());
    let copy = |key| record.get(key).map(RawValue::to_owned);
    Answer {
        identity: Identity { id: copy("id").unwrap_or(identity.id), meta: copy("meta") },
        reading,
    }
}
