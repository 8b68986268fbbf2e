//! The game's view of a recording.

use hanoi_puzzle::text::counted;
use hanoi_puzzle::{Distance, Guide, Outcome, State};
use ratatui::buffer::Buffer;
use ratatui::style::Color;

use crate::describe;
use crate::recording::Recording;
use crate::tui::board::Board;
use crate::tui::page::Page;
use crate::tui::playback::{Jump, Playback};

pub fn playback(Recording { puzzle, moves, judged, trouble, .. }: &Recording) -> Playback<'_> {
    let jump = |key, name, index: u64| Jump { key, name, step: index as usize };
    let detour = judged.first_detour.map(|index| jump('w', "first wasted move", index));
    let refusal = judged.refusal.as_ref().map(|refusal| jump('r', "refusal", refusal.index));
    let unreadable = trouble.as_ref().map(|_| jump('r', "unreadable line", moves.len() as u64 + 1));
    Playback::new(
        *puzzle.start(),
        moves,
        detour.into_iter().chain(refusal.or(unreadable)).collect(),
    )
}

pub fn draw(recording: &Recording, playback: &Playback, colour: bool, buffer: &mut Buffer) {
    let Recording { name, puzzle, moves, judged, quotes, .. } = recording;
    let made = &moves[..playback.step.min(moves.len())];
    let optimal = judged.optimal.map(|moves| moves.to_string());
    let mut facts = vec![
        format!("Moves {} of {}", made.len(), moves.len()),
        format!(
            "Fewest possible {}",
            describe::count(optimal.as_deref(), judged.optimal_certainty.into())
        ),
    ];
    let last_move = made.last().copied().or(puzzle.start_state().last_move);
    // Past three pegs the distance needs the server's table.
    if puzzle.pegs() == 3 {
        let state = State { position: playback.position(), last_move };
        facts.push(format!(
            "Remaining {}",
            distance(Guide::without_table(puzzle).remaining(&state))
        ));
    }
    let quote =
        quotes.of_move(playback.step).map(|(number, text)| format!("Line {number}: {text}"));
    let page = Page {
        puzzle,
        title: vec![format!("Hanoi replay: {name}"), describe::puzzle(puzzle)],
        facts,
        quote: Some(quote.unwrap_or_default()),
        notice: notice(recording, playback.step),
        keys: playback.keys(),
        side_width: 0,
    };
    if let Some(area) = page.draw(colour, buffer) {
        Board::new(&playback.scene, puzzle).draw(colour, area, buffer);
    }
}

fn distance(distance: Distance) -> String {
    let moves = distance.moves().map(|moves| moves.to_string());
    describe::count(moves.as_deref(), distance.certainty().into())
}

fn notice(Recording { moves, judged, trouble, .. }: &Recording, step: usize) -> (String, Color) {
    let outcome = match trouble.as_ref().filter(|_| judged.refusal.is_none()) {
        Some(trouble) => format!("Unreadable after {}. {trouble}", counted(moves.len(), "move")),
        None => describe::sentence(&describe::outcome(judged)),
    };
    let Some(index) = step.checked_sub(1) else { return (outcome, Color::Reset) };
    let Some(played) = moves.get(index) else { return (outcome, Color::Red) };
    let (mut text, mut tint) = (format!("{played}."), Color::Reset);
    if judged.first_detour == Some(step as u64) {
        (text, tint) = (text + " This is the first move to waste a step.", Color::Yellow);
    }
    if step == moves.len() && judged.refusal.is_none() && trouble.is_none() {
        text = format!("{text} {outcome}");
        tint = if judged.outcome == Outcome::Solved { Color::Green } else { Color::Yellow };
    }
    (text, tint)
}
