//! Making tasks a batch at a time, so that Python sees Ctrl-C between two batches.

use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use hanoi_puzzle::Spec;
use hanoi_puzzle::tasks::{
    AnswerFormat, Prompt, Question, TaskRequest, TaskSearch, Tasks, parse_range,
};
use hanoi_puzzle::text::excerpt;
use pyo3::prelude::*;

use crate::settings::{self, TABLES, bad_puzzle};

const BATCH_BYTES: usize = 1 << 20;

/// The ranges are written as on the command line.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    disks: Option<String>,
    count: Option<u64>,
    seed: u64,
    distance: Option<String>,
    split: Option<String>,
    samples: Option<u32>,
    wording: Option<String>,
    format: String,
}

#[pyclass(frozen)]
pub struct TaskRows {
    #[pyo3(get)]
    warning: Option<String>,
    rows: Mutex<Box<dyn Iterator<Item = serde_json::Result<String>> + Send>>,
}

fn parsed<T>(key: &str, text: &str, expected: &str, parse: fn(&str) -> Option<T>) -> PyResult<T> {
    let wrong = || bad_puzzle(format_args!("{key} must be {expected}, not \"{}\"", excerpt(text)));
    parse(text).ok_or_else(wrong)
}

fn named<T: FromStr>(name: &str) -> Option<T> {
    name.parse().ok()
}

fn search(py: Python, request: &TaskRequest) -> PyResult<Tasks> {
    let mut search = TaskSearch::new(request).map_err(bad_puzzle)?;
    // The table of the largest size serves the smaller ones too.
    let disks = request.disks.as_ref().map(|disks| *disks.end());
    if let Ok(largest) = (Spec { disks, ..request.puzzle.clone() }).resolve() {
        settings::guide_to(py, largest)?;
    }
    loop {
        let mut steps = || (0..32).find_map(|_| search.step(&TABLES).transpose());
        match py.detach(&mut steps) {
            Some(tasks) => return tasks.map_err(bad_puzzle),
            None => py.check_signals()?,
        }
    }
}

#[pymethods]
impl TaskRows {
    #[new]
    fn new(py: Python, settings: &str, request: Request) -> PyResult<Self> {
        let Request { disks, count, seed, distance, split, samples, wording, format } = request;
        let (mut request, a_range) = (TaskRequest::default(), "a whole number or a range");
        request.puzzle = settings::parse(settings)?.spec().map_err(bad_puzzle)?;
        request.disks = disks.map(|it| parsed("disks", &it, a_range, parse_range)).transpose()?;
        request.distance =
            distance.map(|it| parsed("distance", &it, a_range, parse_range)).transpose()?;
        request.split = split.map(|it| parsed("split", &it, "train or test", named)).transpose()?;
        (request.count, request.seed) = (count, seed);

        let format: AnswerFormat = match wording {
            Some(_) => parsed("answer_format", &format, "moves, triples or step", named)?,
            None => {
                parsed("prompt", &format, "a wording with slots, or moves, triples or step", named)?
            }
        };
        let prompt = wording.map_or(Ok(Prompt::built_in(format)), |it| Prompt::new(&it, format));
        let prompt = prompt.map_err(bad_puzzle)?;
        prompt.check(&request).map_err(bad_puzzle)?;
        let warning = prompt.warning(&request);

        let rows_of = move |question: Question| {
            (1..=samples.unwrap_or(1))
                .map(move |sample| serde_json::to_string(&question.row(samples.and(Some(sample)))))
        };
        let rows = search(py, &request)?.flat_map(move |task| rows_of(prompt.ask(task, &TABLES)));
        Ok(Self { warning, rows: Mutex::new(Box::new(rows)) })
    }

    /// The next rows as a JSON array, until there are no more.
    fn next_batch(&self, py: Python) -> PyResult<Option<String>> {
        py.detach(|| {
            let (mut rows, mut batch) =
                (self.rows.lock().unwrap_or_else(PoisonError::into_inner), String::new());
            while batch.len() < BATCH_BYTES
                && let Some(row) = rows.next()
            {
                batch.push(if batch.is_empty() { '[' } else { ',' });
                batch += &row.map_err(bad_puzzle)?;
            }
            Ok((!batch.is_empty()).then(|| batch + "]"))
        })
    }
}
