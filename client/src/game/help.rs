//! The help screen.

use hanoi_puzzle::{Puzzle, Rules};
use ratatui::buffer::Buffer;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::model::Seat;

const PLAYER_KEYS: [(&str, &str); 7] = [
    ("click", "the same with the mouse, or drag a disk"),
    ("← → space", "the same with the cursor"),
    ("Esc", "put the disk back"),
    ("u", "undo a move"),
    ("r r", "restart: undo every move"),
    ("?", "show a best move"),
    ("s", "let the solver play, or pause it"),
];
const KEYS: [(&str, &str); 3] =
    [("x", "hide or show the moves that remain"), ("+ -", "set the speed"), ("q", "quit")];

/// `1-3 or a-c`.
pub fn peg_keys(pegs: u8) -> String {
    format!("1-{pegs} or a-{}", char::from(b'a' + pegs - 1))
}

pub fn draw(puzzle: &Puzzle, seat: Seat, buffer: &mut Buffer) {
    let heading = |text| Line::styled(text, Style::new().bold());
    let mut lines = vec![heading("Rules")];
    lines.extend(rules(puzzle).into_iter().map(|rule| Line::from(format!("  {rule}"))));
    lines.extend([Line::default(), heading("Keys")]);

    let peg_keys = peg_keys(puzzle.pegs());
    let picking = [(peg_keys.as_str(), "pick a peg, and then its target")];
    let own = picking.into_iter().chain(PLAYER_KEYS).filter(|_| seat == Seat::Player);
    lines.extend(own.chain(KEYS).map(|(key, action)| Line::from(format!("  {key:13}{action}"))));
    lines.extend([Line::default(), Line::styled("Any other key goes back.", Style::new().dim())]);
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(buffer.area, buffer);
}

fn rules(puzzle: &Puzzle) -> Vec<String> {
    let goal = match puzzle.goal().tower_peg() {
        Some(peg) => format!("Bring every disk to peg {peg}."),
        None => "Reach the goal, which lists each peg's disks from the bottom up.".to_owned(),
    };
    let steps = match puzzle.rules() {
        Rules::Classic => "A move takes the top disk of one peg to any other peg.",
        Rules::Adjacent => "A move takes the top disk of one peg to a peg next to it.",
        Rules::Cyclic => "A move takes the top disk from A to B, from B to C, or from C to A.",
    };
    let mut rules = vec![goal, steps.to_owned(), "A disk never goes on a smaller one.".to_owned()];
    if !puzzle.allow_reverse() {
        rules.push("A disk may not go straight back where it came from. Undo instead.".to_owned());
    }
    rules
}
