//! The whole verdict on a text: [`grade`] takes a puzzle, a text and options to a [`Grade`].
//!
//! A caller whose referee is elsewhere, as the command line's is on a server, takes the same path
//! in two steps, with a [`Reading`].

mod json;
mod judgement;
mod reading;
mod suggestion;
mod verdict;

pub use judgement::{Judgement, RefusedMove};
pub(crate) use reading::goals;
pub use reading::{MOST_CANDIDATES, Reading};
pub use suggestion::Suggestion;
pub use verdict::{Candidate, Grade};

use crate::notation::{OptionsError, ReadOptions};
use crate::solve::Guide;

/// Reads `text`, and judges it against the guide's puzzle. Any text gets a grade.
///
/// ```
/// use hanoi_puzzle::{Guide, Spec, grade::grade, notation::ReadOptions};
///
/// let puzzle = Spec { disks: Some(2), ..Spec::default() }.resolve()?;
/// let verdict = grade(&Guide::without_table(&puzzle), "AB AC BC", &ReadOptions::default())?;
/// assert_eq!(verdict.outcome_name(), "solved");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn grade(guide: &Guide, text: &str, options: &ReadOptions) -> Result<Grade, OptionsError> {
    Ok(Reading::new(guide.puzzle(), text, options)?.judge(guide))
}

/// The [score](Grade::score) of `text`. It is quicker than [`grade`], which also looks for suggestions.
pub fn score(guide: &Guide, text: &str, options: &ReadOptions) -> Result<f64, OptionsError> {
    let reading = Reading::without_suggestions(guide.puzzle(), text, options)?;
    Ok(reading.judge(guide).score().unwrap_or(0.0))
}
