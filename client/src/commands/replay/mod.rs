//! `replay`.

#[cfg(test)]
mod tests;
mod view;

use std::path::Path;

use hanoi_client::remote::Remote;

use crate::args::MoveSource;
use crate::failure::{Failure, Result};
use crate::output::{Output, note};
use crate::recording::Recording;
use crate::tui::{terminal, viewer};
use crate::{describe, json};

pub async fn run(remote: &Remote, args: MoveSource, out: &mut Output) -> Result<()> {
    let recording = Recording::load(remote, &args).await?;
    let recording =
        recording.ok_or_else(|| Failure::usage("give a FILE of moves, or --session"))?;
    let has_terminal = match args.file.as_deref() == Some(Path::new("-")) {
        true => terminal::has_terminal_beside_input(),
        false => terminal::has_terminal(),
    };
    let shown = if out.json || !has_terminal {
        print(&recording, out)
    } else {
        viewer::run(view::playback(&recording), |playback, colour, buffer| {
            view::draw(&recording, playback, colour, buffer)
        })
        .await
    };
    // A closed pipe must not hide that the list is unreadable.
    recording.trouble.map_or(shown, Err)
}

/// A line a move, and then how the list ends.
fn print(recording: &Recording, out: &mut Output) -> Result<()> {
    let mut position = *recording.puzzle.start();
    for (index, played) in (1..).zip(&recording.moves) {
        position.replay(played.step());
        let line = recording.quotes.line_of(index);
        let first_detour = recording.judged.first_detour == Some(index as u64);
        let object = json::Replayed {
            played: (*played).into(),
            line,
            position: position.to_string(),
            first_detour,
        };
        out.result(object, || {
            let place = describe::place(index as u64, line.unwrap_or(0).into());
            let remark = if first_detour { "; the first to waste a step" } else { "" };
            format!(
                "{place}: disk {} from {} to {}, giving {position}{remark}",
                played.disk, played.from, played.to
            )
        })?;
    }
    if recording.trouble.is_some() && recording.judged.refusal.is_none() {
        return Ok(());
    }
    let outcome = describe::outcome(&recording.judged);
    if out.json {
        out.flush()?;
        note(outcome);
        return Ok(());
    }
    out.line(outcome)
}
