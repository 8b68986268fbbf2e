//! Making tasks, and grading replies.

use hanoi_puzzle::grade::Grade;
use hanoi_puzzle::tasks::{TaskRequest, Tasks, parse_range};
use hanoi_puzzle::text::excerpt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::settings::{self, TABLES, bad_puzzle};

fn graded(text: &str, settings: &str) -> PyResult<Grade> {
    let (puzzle, options) = settings::parse(settings)?.for_grading().map_err(bad_puzzle)?;
    hanoi_puzzle::grade::grade(&TABLES.guide(&puzzle), text, &options).map_err(bad_puzzle)
}

/// The verdict, as JSON.
#[pyfunction]
pub fn grade(py: Python, text: &str, settings: &str) -> PyResult<String> {
    py.detach(|| serde_json::to_string(&graded(text, settings)?).map_err(bad_puzzle))
}

/// The score of each text under its own settings.
#[pyfunction]
pub fn scores(py: Python, cases: Vec<(String, String)>) -> PyResult<Vec<f64>> {
    py.detach(|| {
        cases
            .iter()
            .map(|(text, settings)| Ok(graded(text, settings)?.score().unwrap_or(0.0)))
            .collect()
    })
}

/// What to judge of a chat or a list of moves, which is the `text` of a JSON object.
#[pyfunction]
pub fn last_reply(record: &str) -> PyResult<String> {
    let text = hanoi_puzzle::record::Record::parse(record).and_then(|record| record.text());
    text.map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The rows, as a JSON array. The ranges are written as on the command line.
#[pyfunction]
pub fn tasks(
    py: Python,
    settings: &str,
    disks: Option<&str>,
    count: Option<u64>,
    seed: u64,
    distance: Option<&str>,
    split: Option<&str>,
) -> PyResult<String> {
    let bad = |key: &str, text: &str, expected: &str| {
        bad_puzzle(format_args!("{key} must be {expected}, not \"{}\"", excerpt(text)))
    };
    let a_range = "a whole number or a range";
    let mut request = TaskRequest::default();
    request.puzzle = settings::parse(settings)?.spec().map_err(bad_puzzle)?;
    request.disks = disks
        .map(|text| parse_range(text).ok_or_else(|| bad("disks", text, a_range)))
        .transpose()?;
    request.distance = distance
        .map(|text| parse_range(text).ok_or_else(|| bad("distance", text, a_range)))
        .transpose()?;
    request.split = split
        .map(|text| text.parse().map_err(|_| bad("split", text, "train or test")))
        .transpose()?;
    (request.count, request.seed) = (count, seed);
    py.detach(|| {
        let tasks: Vec<_> = Tasks::new(&request, &TABLES).map_err(bad_puzzle)?.collect();
        serde_json::to_string(&tasks).map_err(bad_puzzle)
    })
}
