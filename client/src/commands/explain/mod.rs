//! `explain`. A solver's state is not part of the API, so the solver runs in this process.

mod listing;
#[cfg(test)]
mod tests;
mod view;
mod words;

use hanoi_puzzle::trace::Trace;

use self::view::Explanation;
use crate::args::Explain;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::tui::terminal::has_terminal;
use crate::tui::viewer;

pub async fn run(args: Explain, out: &mut Output) -> Result<()> {
    let puzzle = args.puzzle.resolve().map_err(Failure::usage)?;
    let trace = Trace::new(args.algorithm, &puzzle).map_err(Failure::usage)?;
    if out.json || !has_terminal() {
        return listing::print(trace, out);
    }
    let explanation = Explanation::new(puzzle, args.algorithm, trace);
    viewer::run(explanation.playback(), |playback, colour, buffer| {
        explanation.draw(playback, colour, buffer)
    })
    .await
}
