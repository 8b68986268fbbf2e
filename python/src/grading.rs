//! Grading replies.

use std::collections::HashMap;

use hanoi_puzzle::Guide;
use hanoi_puzzle::grade::{self, Reading};
use hanoi_puzzle::notation::{Cause, ReadOptions};
use hanoi_puzzle::record::Record;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::interrupt;
use crate::settings::{self, bad_puzzle};

/// So much text is graded in a few hundredths of a second, which Ctrl-C can wait for.
const QUICK_BYTES: usize = 256 << 10;

/// A reply, which is `None` where the model gave none.
type Reply<'py> = Option<Bound<'py, PyString>>;

/// A lone surrogate, which no encoding can hold, becomes U+FFFD.
fn text_of(reply: &Reply) -> Option<String> {
    reply.as_ref().map(|text| text.to_string_lossy().into_owned())
}

fn for_grading(py: Python, settings: &str) -> PyResult<(Guide, ReadOptions)> {
    let (puzzle, options) = settings::parse(settings)?.for_grading().map_err(bad_puzzle)?;
    Ok((settings::guide_to(py, puzzle)?, options))
}

/// Does `work` on so many `bytes` of text, without the GIL.
fn detached<T: Send + 'static>(
    py: Python,
    bytes: usize,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if bytes <= QUICK_BYTES { py.detach(work) } else { interrupt::on_thread(py, work)? }
}

/// The verdict, as JSON.
#[pyfunction(name = "grade")]
pub fn verdict(py: Python, text: Reply, settings: &str) -> PyResult<String> {
    let (text, (guide, options)) = (text_of(&text), for_grading(py, settings)?);
    detached(py, text.as_ref().map_or(0, String::len), move || {
        let verdict = match text {
            Some(text) => grade::grade(&guide, &text, &options).map_err(bad_puzzle)?,
            None => Reading::unread(guide.puzzle(), Cause::NoMoves.into()).judge(&guide),
        };
        serde_json::to_string(&verdict).map_err(bad_puzzle)
    })
}

/// The score of each text under its own settings. A row that has no settings has no score.
#[pyfunction]
pub fn scores(
    py: Python,
    texts: Vec<Reply>,
    settings: Vec<Option<String>>,
) -> PyResult<Vec<Option<f64>>> {
    let (mut rows, mut scores) = (texts.iter().zip(&settings).peekable(), Vec::new());
    // The GIL may be slow to come back, so it is released once for several texts.
    while rows.peek().is_some() {
        let (mut batch, mut bytes, mut known) = (Vec::new(), 0, HashMap::new());
        while let Some((text, settings)) = rows.next_if(|_| bytes < QUICK_BYTES / 2) {
            if let Some(json) = settings.as_deref().filter(|json| !known.contains_key(json)) {
                known.insert(json, for_grading(py, json)?);
            }
            let text = text_of(text);
            bytes += text.as_ref().map_or(0, String::len) + 256;
            batch.push(settings.as_deref().map(|json| (text, known[json].clone())));
        }
        let score = |(text, (guide, options)): (Option<String>, (Guide, ReadOptions))| {
            text.map_or(Ok(0.0), |text| grade::score(&guide, &text, &options).map_err(bad_puzzle))
        };
        let work = move || batch.into_iter().map(|row| row.map(score).transpose()).collect();
        scores.extend::<Vec<_>>(detached(py, bytes, work)?);
        py.check_signals()?;
    }
    Ok(scores)
}

/// What to judge of a chat or a list of moves, which is the `text` of a JSON object.
#[pyfunction]
pub fn last_reply(record: Bound<PyString>) -> PyResult<Option<String>> {
    match Record::parse(&record.to_string_lossy()).and_then(|record| record.text()) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.cause == Cause::NoMoves => Ok(None),
        Err(error) => Err(PyValueError::new_err(error.to_string())),
    }
}
