//! A class's results as rows. The command line and the page's download both come from here.

use hanoi_puzzle::spreadsheet;
use serde::Serialize;
use serde_json::Value;

use crate::v1;

/// One student's result. Its fields are the keys of the JSON, and the columns of the CSV.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`StudentResult` in the API describes each field")]
pub struct ResultRow<'a> {
    pub name: &'a str,
    pub status: &'static str,
    pub moves: u64,
    pub optimal: Option<&'a str>,
    pub tries: u64,
    pub refused: u64,
    pub undone: u64,
    pub hints: u64,
    pub solutions: u64,
    pub seconds: Option<u64>,
    pub session: &'a str,
}

impl ResultRow<'_> {
    /// The names of the fields, in order.
    #[rustfmt::skip]
    pub const COLUMNS: [&'static str; 11] = [
        "name", "status", "moves", "optimal", "tries", "refused", "undone", "hints", "solutions",
        "seconds", "session",
    ];

    /// The value in each of the [`COLUMNS`](Self::COLUMNS).
    pub fn cells(&self) -> [Value; 11] {
        let mut object = serde_json::json!(self);
        Self::COLUMNS.map(|column| object[column].take())
    }
}

impl v1::GetResultsResponse {
    /// A row for each student.
    pub fn rows(&self) -> impl Iterator<Item = ResultRow<'_>> {
        self.results.iter().map(|result| {
            let v1::SessionStats { refused, undone, hints, solutions } =
                result.stats.unwrap_or_default();
            ResultRow {
                name: &result.name,
                status: match result.status() {
                    v1::WorkStatus::NotStarted => "not_started",
                    v1::WorkStatus::Playing | v1::WorkStatus::Unspecified => "playing",
                    v1::WorkStatus::Solved => "solved",
                },
                moves: result.moves,
                optimal: self.optimal.as_deref(),
                tries: result.tries,
                refused,
                undone,
                hints,
                solutions,
                seconds: result.seconds,
                session: &result.session_id,
            }
        })
    }

    /// The rows as CSV. Without its byte order mark, Excel would read it in the system's code page.
    pub fn to_csv(&self) -> String {
        let header = spreadsheet::row(ResultRow::COLUMNS.map(Value::from));
        let rows = self.rows().map(|row| spreadsheet::row(row.cells()));
        ["\u{feff}".to_owned(), header].into_iter().chain(rows).collect()
    }
}
