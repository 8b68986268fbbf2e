//! Puzzles from Python's keyword arguments, and errors to its exceptions.

use std::fmt::Display;
use std::sync::LazyLock;

use hanoi_puzzle::record::Record;
use hanoi_puzzle::{Guide, Puzzle, Settings, Tables};
use pyo3::prelude::*;

use crate::interrupt;

pyo3::import_exception!(hanoi_referee.errors, PuzzleError);
pyo3::import_exception!(hanoi_referee.errors, IllegalMoveError);
pyo3::import_exception!(hanoi_referee.errors, NoMoveError);
pyo3::import_exception!(hanoi_referee.errors, ServerError);

/// Each table is built once in a process.
pub static TABLES: LazyLock<Tables> = LazyLock::new(Tables::default);

pub fn bad_puzzle(why: impl Display) -> PyErr {
    PuzzleError::new_err(why.to_string())
}

pub fn parse(json: &str) -> PyResult<Settings> {
    let mut defaults = Settings::default();
    defaults.options.extract = true;
    Record::parse(json).and_then(|record| record.settings(defaults)).map_err(bad_puzzle)
}

pub fn guide(py: Python, json: &str) -> PyResult<Guide> {
    guide_to(py, parse(json)?.puzzle().map_err(bad_puzzle)?)
}

/// This may build a table, which takes a second or two.
pub fn guide_to(py: Python, puzzle: Puzzle) -> PyResult<Guide> {
    let build = || interrupt::on_thread(py, move || TABLES.guide(&puzzle));
    TABLES.ready_guide(&puzzle).map_or_else(build, Ok)
}
