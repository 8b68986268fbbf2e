//! Summing up verdicts.

use hanoi_puzzle::report::{self, ReportOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// It is `None` once it has finished.
#[pyclass]
pub struct Report(Option<report::Report>);

fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

#[pymethods]
impl Report {
    #[new]
    fn new(by: Vec<String>, pass_at: Vec<u32>, compare: Option<String>) -> PyResult<Self> {
        let mut options = ReportOptions::default();
        (options.by, options.pass_at, options.compare) = (by, pass_at, compare);
        Ok(Self(Some(report::Report::new(options).map_err(invalid)?)))
    }

    fn add(&mut self, verdict: &str) -> PyResult<()> {
        let report = self.0.as_mut().ok_or_else(|| invalid("the report has finished"))?;
        report.add(&serde_json::from_str(verdict).map_err(invalid)?).map_err(invalid)
    }

    /// The rows, as a JSON array.
    fn finish(&mut self) -> PyResult<String> {
        let report = self.0.take().ok_or_else(|| invalid("the report has finished"))?;
        let table = report.finish().map_err(invalid)?;
        serde_json::to_string(&Vec::from_iter(table.objects())).map_err(invalid)
    }
}
