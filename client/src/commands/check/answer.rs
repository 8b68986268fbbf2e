//! The lists to check, read from files or from the records in them.

use std::path::Path;
use std::sync::Arc;

use hanoi_puzzle::Puzzle;
use hanoi_puzzle::notation::{self, MoveList, Options};
use serde_json::value::{RawValue, to_raw_value};

use super::record::Record;
use crate::args::Check;
use crate::input::{self, Lines};

/// One list of moves, read but not yet judged.
pub struct Answer {
    /// As JSON, since a record's id may be a number.
    pub id: Box<RawValue>,
    pub meta: Option<Box<RawValue>>,
    /// `None` only beside an error.
    pub puzzle: Option<Puzzle>,
    pub moves: Result<Arc<MoveList>, String>,
}

impl Answer {
    fn new(name: &str, read: Result<(Puzzle, Result<Arc<MoveList>, String>), String>) -> Self {
        let (puzzle, moves) =
            read.map_or_else(|error| (None, Err(error)), |(puzzle, moves)| (Some(puzzle), moves));
        Self { id: to_raw_value(name).unwrap_or_default(), meta: None, puzzle, moves }
    }
}

/// Hands each answer to `take`, in order, for as long as it wants more.
pub fn read_all(args: &Check, mut take: impl FnMut(Answer) -> bool) {
    let _wanted_all = args.files.iter().all(|path| {
        let name = path.to_string_lossy();
        if !args.batch {
            return take(from_file(&name, path, args));
        }
        match input::open(path) {
            Ok((reader, _)) => (1_u64..)
                .zip(Lines::new(reader))
                .filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
                .all(|(number, line)| take(from_record(&format!("{name}:{number}"), line, args))),
            Err(error) => take(Answer::new(&name, Err(error))),
        }
    });
}

fn from_file(name: &str, path: &Path, args: &Check) -> Answer {
    let limit = if args.extract { &input::EXTRACTED } else { &input::FILE };
    let options = Options { peg_base: args.peg_base, extract: args.extract };
    let with_moves = |puzzle| {
        (puzzle, input::read_text(path, limit, |text| moves(text, &puzzle, options)).flatten())
    };
    Answer::new(name, args.puzzle.resolve().map(with_moves))
}

fn from_record(place: &str, line: Result<String, String>, args: &Check) -> Answer {
    let record = match line.as_deref().map_err(String::clone).and_then(Record::parse) {
        Ok(record) => record,
        Err(error) => return Answer::new(place, Err(error)),
    };
    let read = || {
        let (puzzle, options) = record.settings(args)?;
        Ok((puzzle, record.text().and_then(|text| moves(&text, &puzzle, options))))
    };
    let answer = Answer::new(place, read());
    Answer { id: record.copy("id").unwrap_or(answer.id), meta: record.copy("meta"), ..answer }
}

fn moves(text: &str, puzzle: &Puzzle, options: Options) -> Result<Arc<MoveList>, String> {
    notation::read(text, puzzle, options).map(Arc::new).map_err(|error| error.to_string())
}
