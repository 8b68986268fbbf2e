//! `explain`. The solver runs in this process, so there is no limit on the puzzle's size.

mod listing;
#[cfg(test)]
mod tests;
mod view;

use hanoi_puzzle::trace::{Steps, Trace};

use self::view::Explanation;
use crate::args::Explain;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::tui::terminal::has_terminal;
use crate::tui::viewer;

pub async fn run(args: Explain, out: &mut Output) -> Result<()> {
    let puzzle = args.puzzle.resolve().map_err(Failure::usage)?;
    let is_listed = out.json || !has_terminal();
    if is_listed && !args.calls {
        return listing::print(Trace::new(args.algorithm, &puzzle).map_err(Failure::usage)?, out);
    }
    let steps = Steps::new(args.algorithm, &puzzle).map_err(Failure::usage)?;
    if is_listed {
        return listing::print_steps(steps, out);
    }
    let explanation = Explanation::new(puzzle, args.algorithm, steps);
    viewer::run(explanation.playback(), |playback, colour, buffer| {
        explanation.draw(playback, colour, buffer)
    })
    .await
}
