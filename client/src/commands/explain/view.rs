//! The board, beside the solver's state.

use hanoi_puzzle::trace::{SolverState, Trace};
use hanoi_puzzle::{Algorithm, Guide, Move, Puzzle};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, Padding, Paragraph, Widget};

use super::words;
use crate::describe;
use crate::tui::board::Board;
use crate::tui::page::Page;
use crate::tui::playback::Playback;

/// A state is found by running the solver from its start, which for this many takes under a frame.
const MOST_MOVES: usize = 1 << 20;
const PANEL_WIDTH: u16 = 37;

pub struct Explanation {
    puzzle: Puzzle,
    algorithm: Algorithm,
    /// The solver before its first move.
    start: Trace,
    moves: Vec<Move>,
    length: u128,
}

impl Explanation {
    pub fn new(puzzle: Puzzle, algorithm: Algorithm, start: Trace) -> Self {
        let moves = start.clone().moves(MOST_MOVES);
        let length = Guide::without_table(&puzzle).optimal().moves().unwrap_or_default();
        Self { puzzle, algorithm, start, moves, length }
    }

    pub fn playback(&self) -> Playback<'_> {
        Playback::new(*self.puzzle.start(), &self.moves, Vec::new())
    }

    pub fn draw(&self, playback: &Playback, colour: bool, buffer: &mut Buffer) {
        let now = playback.step.checked_sub(1).and_then(|before| self.start.clone().nth(before));
        let notice = match &now {
            Some((played, state)) => format!("{played}. {}", words::why(*played, state)),
            None => words::idea(self.algorithm).to_owned(),
        };
        let mut facts = vec![format!("Move {} of {}", playback.step, self.length)];
        if playback.step == MOST_MOVES {
            facts.push("The view ends here; a pipe gets every move".to_owned());
        }
        let page = Page {
            puzzle: &self.puzzle,
            title: vec![format!("Hanoi: {}", self.algorithm), describe::puzzle(&self.puzzle)],
            facts,
            quote: None,
            notice: (notice, Color::Reset),
            keys: playback.keys(),
            side_width: PANEL_WIDTH,
        };
        let Some(body) = page.draw(colour, buffer) else { return };
        let [board, side] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(PANEL_WIDTH)]).areas(body);
        Board::new(&playback.scene, &self.puzzle).draw(colour, board, buffer);
        panel(now.as_ref().map(|(_, state)| state), side, buffer);
    }
}

fn panel(state: Option<&SolverState>, area: Rect, buffer: &mut Buffer) {
    let room = usize::from(area.height.saturating_sub(2));
    let more = |hidden| Line::styled(format!("… {hidden} more"), Style::new().dim());
    let stressed =
        |is_it, text| Line::styled(text, if is_it { Style::new().bold() } else { Style::new() });
    let (title, lines): (&str, Vec<Line>) = match state {
        None => ("", vec![Line::from("Press → for the first move.")]),
        Some(SolverState::Calls(calls)) => {
            let hidden = hidden_rows(calls.len(), room);
            let shown = calls.iter().enumerate().skip(hidden).map(|(depth, call)| {
                let indent = (depth - hidden).min(6);
                let text = format!("{:indent$}{}, step {}", "", words::call(call), call.step);
                stressed(depth + 1 == calls.len(), text)
            });
            (
                " Calls under way ",
                (hidden > 0).then(|| more(hidden)).into_iter().chain(shown).collect(),
            )
        }
        Some(SolverState::Tasks { waiting, .. }) => {
            let hidden = hidden_rows(waiting.len(), room);
            let shown = waiting[hidden..].iter().rev().map(|task| Line::from(words::task(task)));
            (
                " Tasks that wait, next first ",
                shown.chain((hidden > 0).then(|| more(hidden))).collect(),
            )
        }
        Some(SolverState::Steps(steps)) => {
            let lines = steps.iter().map(|step| stressed(step.1.is_none(), words::step(step)));
            (" The four steps, before this move ", lines.collect())
        }
        Some(_) => return,
    };
    let block = Block::bordered().title(title).padding(Padding::left(1));
    Paragraph::new(lines).block(block).render(area, buffer);
}

/// How many of `rows` give way to the one that counts them.
fn hidden_rows(rows: usize, room: usize) -> usize {
    if rows > room { rows - room.saturating_sub(1) } else { 0 }
}
