//! The lists to check, read from files or from the records in them.

use std::path::Path;

use hanoi_puzzle::grade::Reading;
use hanoi_puzzle::notation::{ReadError, ReadOptions};
use hanoi_puzzle::record::{Record, bad_record};
use hanoi_puzzle::{Puzzle, Settings};
use serde_json::value::{RawValue, to_raw_value};

use super::join::{Join, Task};
use super::provider::{self, Reply};
use crate::input;
use crate::json::Completion;

/// What a verdict copies from its record.
pub struct Identity {
    /// As JSON, since a record's id may be a number.
    pub id: Box<RawValue>,
    pub meta: Option<Box<RawValue>>,
    pub completion: Completion,
}

/// One text, read but not yet judged. It is an error only where there is no puzzle.
pub struct Answer {
    pub identity: Identity,
    pub reading: Result<Reading, ReadError>,
}

impl Answer {
    fn new(name: &str, reading: Result<Reading, ReadError>) -> Self {
        let (id, completion) = (to_raw_value(name).unwrap_or_default(), Completion::default());
        Self { identity: Identity { id, meta: None, completion }, reading }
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
    mut join: Option<&'a mut Join>,
) -> Box<dyn Iterator<Item = Answer> + 'a> {
    let name = path.to_string_lossy();
    let records = match input::records(path) {
        Ok(records) => records,
        Err(error) => return Box::new(std::iter::once(Answer::new(&name, Err(error)))),
    };
    Box::new(records.flat_map(move |(number, line)| {
        let place = format!("{name}:{number}");
        match line.as_deref().map_err(bad_record).and_then(Record::parse) {
            Ok(record) => from_record(&place, &record, settings, join.as_deref_mut()),
            Err(error) => vec![Answer::new(&place, Err(error))],
        }
    }))
}

/// A provider's line holds several replies if its request asked for several.
fn from_record(
    place: &str,
    record: &Record,
    settings: &Settings,
    join: Option<&mut Join>,
) -> Vec<Answer> {
    let replies = provider::replies(record);
    let is_providers = replies.is_some();
    let replies = replies.unwrap_or_else(|| vec![Reply::of_plain(record)]);
    let has_tasks = join.is_some();
    let task = match join {
        Some(join) => join.task_of(record, place, replies[0].completion.model.as_deref()).map(Some),
        None if is_providers => Err(bad_record(
            "this is a provider's reply, which has no puzzle; pass its requests as --tasks FILE",
        )),
        None => Ok(None),
    };
    let copy = |key| record.get(key).map(RawValue::to_owned);
    let own_id = if has_tasks || is_providers { copy("custom_id") } else { None };
    let own_id = own_id.or_else(|| copy("id"));
    let known: Option<&Task> = task.clone().ok().flatten();

    let answer = |Reply { text, completion }| {
        let read = || {
            let settings = task.clone()?.map_or(settings, |task| &task.settings).clone();
            let (puzzle, options) = record.settings(settings)?.for_grading().map_err(bad_record)?;
            match text {
                Ok(text) => Reading::new(&puzzle, &text, &options).map_err(bad_record),
                Err(error) => Ok(Reading::unread(&puzzle, error)),
            }
        };
        let Answer { identity, reading } = Answer::new(place, read());
        let id = known.map(|task| task.id.clone()).or(own_id.clone()).unwrap_or(identity.id);
        let meta = copy("meta").or_else(|| known?.meta.clone());
        Answer { identity: Identity { id, meta, completion }, reading }
    };
    replies.into_iter().map(answer).collect()
}
