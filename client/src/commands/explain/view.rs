//! The solver's code, beside the board and the solver's state.

use std::ops::Range;

use hanoi_puzzle::trace::{Code, SolverStep, StepKind, Steps};
use hanoi_puzzle::{Algorithm, Guide, Move, Puzzle};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, Paragraph, Widget};

use crate::describe;
use crate::tui::board::{self, Board};
use crate::tui::page::Page;
use crate::tui::playback::{Playback, Stop};

const MOST_STEPS: usize = 1 << 20;
/// A step's state is found by running the solver from the checkpoint before it.
const CHECKPOINT_EVERY: usize = 4096;
/// The longest line of code, its mark and the border.
const CODE_WIDTH: u16 = 37;
/// The state keeps so many rows, however tall the tower is.
const STATE_ROWS: u16 = 8;

pub struct Explanation {
    puzzle: Puzzle,
    algorithm: Algorithm,
    code: Code,
    checkpoints: Vec<Steps>,
    moves: Vec<Move>,
    stops: Vec<Stop>,
    length: u128,
}

impl Explanation {
    pub fn new(puzzle: Puzzle, algorithm: Algorithm, mut steps: Steps) -> Self {
        let (code, mut checkpoints, mut kinds) = (steps.code(), Vec::new(), Vec::new());
        while kinds.len() < MOST_STEPS && kinds.len() == checkpoints.len() * CHECKPOINT_EVERY {
            checkpoints.push(steps.clone());
            kinds.extend(steps.by_ref().take(CHECKPOINT_EVERY).map(|step| (step.kind, step.depth)));
        }
        let (mut moves, mut stops) = (Vec::new(), Vec::new());
        for step in 0..=kinds.len() {
            let over = step + StepKind::count_over(kinds[step..].iter().copied());
            stops.push(Stop { moves: moves.len(), over });
            moves.extend(kinds.get(step).and_then(|(kind, _)| kind.played()));
        }
        let length = Guide::without_table(&puzzle).optimal().moves().unwrap_or_default();
        Self { puzzle, algorithm, code, checkpoints, moves, stops, length }
    }

    pub fn playback(&self) -> Playback<'_> {
        Playback::with_stops(*self.puzzle.start(), &self.moves, &self.stops)
    }

    /// Steps count from 1.
    fn step(&self, number: usize) -> Option<SolverStep> {
        let before = number.checked_sub(1)?;
        self.checkpoints.get(before / CHECKPOINT_EVERY)?.clone().nth(before % CHECKPOINT_EVERY)
    }

    pub fn draw(&self, playback: &Playback, colour: bool, buffer: &mut Buffer) {
        let (now, count) = (self.step(playback.step), self.stops.len() - 1);
        let steps = match (count, playback.step) {
            (MOST_STEPS, MOST_STEPS) => "The view ends here; a pipe gets every step".to_owned(),
            (MOST_STEPS, step) => format!("Step {step}"),
            (count, step) => format!("Step {step} of {count}"),
        };
        let notice = now.as_ref().map_or_else(|| self.code.idea().to_owned(), SolverStep::sentence);
        let page = Page {
            puzzle: &self.puzzle,
            title: vec![format!("Hanoi: {}", self.algorithm), describe::puzzle(&self.puzzle)],
            facts: vec![
                steps,
                format!("Move {} of {}", playback.moves_at(playback.step), self.length),
            ],
            quote: None,
            notice: (notice, Color::Reset),
            keys: playback.keys(),
            side_width: CODE_WIDTH,
        };
        let Some(body) = page.draw(colour, buffer) else { return };
        let [code, side] =
            Layout::horizontal([Constraint::Length(CODE_WIDTH), Constraint::Fill(1)]).areas(body);
        let height = board::height(self.puzzle.disks(), side.height.saturating_sub(STATE_ROWS));
        let [board, state] =
            Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(side);
        Board::new(&playback.scene, &self.puzzle).draw(colour, board, buffer);

        let marked = now.as_ref().map_or(0..0, |step| step.lines.clone());
        let lines =
            self.code.lines().enumerate().map(|(at, it)| (it.to_owned(), marked.contains(&at)));
        panel("Code", lines.collect(), code, buffer);
        let rows = now.iter().flat_map(SolverStep::rows).map(|row| (row.text, row.is_current));
        panel(self.code.state_title(), rows.collect(), state, buffer);
    }
}

/// Rows in a box, with a mark on the current ones. Those are in view, and the title counts the rest.
fn panel(title: &str, rows: Vec<(String, bool)>, area: Rect, buffer: &mut Buffer) {
    let last = rows.iter().rposition(|(_, is_current)| *is_current).unwrap_or(0);
    let Range { start, end } = window(last, rows.len(), area.height.saturating_sub(2).into());
    let title = match start {
        0 => format!(" {title} "),
        hidden => format!(" {title} ({hidden} above) "),
    };
    let line = |(text, is_current): &(String, bool)| match is_current {
        true => Line::styled(format!("► {text} "), Style::new().bold().reversed()),
        false => Line::from(format!("  {text}")),
    };
    let lines: Vec<Line> = rows[start..end].iter().map(line).collect();
    Paragraph::new(lines).block(Block::bordered().title(title)).render(area, buffer);
}

/// At most `room` of `count` rows, from as near the first as keeps `row` among them.
fn window(row: usize, count: usize, room: usize) -> Range<usize> {
    let end = count.min(room.max(row + 1));
    end.saturating_sub(room)..end
}
