//! Titles before a list, and totals after it.

use super::clause::Meaning;
use super::line::Reading;
use super::scan::Line;
use super::vocabulary::{Key, Token};
use crate::text::{counted, excerpt};

/// Lines at one end of the list that are not moves.
#[derive(Default)]
pub(super) struct Margin<'a> {
    pub first: Option<Line<'a>>,
    pub last_number: u32,
    pub has_prose: bool,
    /// The last line that states a number of moves, and the numbers on it.
    total: Option<(u32, Vec<u32>)>,
}

impl<'a> Margin<'a> {
    pub fn add(&mut self, line: Line<'a>, reading: &Reading, tokens: &[Token]) {
        self.first.get_or_insert(line);
        self.last_number = line.number;
        let number =
            |token: &Token| if let Token::Number(number) = token { Some(*number) } else { None };
        let numbers: Vec<u32> = tokens.iter().filter_map(number).collect();
        let counts = reading.wording.counts || matches!(reading.meaning, Meaning::Count(_));
        // `Moves for 3 disks:` counts only the disks.
        let of_disks = tokens.contains(&Token::Key(Key::Several));
        if counts && numbers.len() > usize::from(of_disks) {
            self.total = Some((line.number, numbers));
        } else {
            self.has_prose |= reading.meaning != Meaning::Board;
        }
    }

    pub fn note(&self, place: &str, moves: usize, notes: &mut Vec<String>) {
        if let Some(first) = self.first {
            let lines = span(first.number, self.last_number);
            notes.push(format!("passed over {lines}, {place} move: \"{}\"", excerpt(first.text)));
        }
        if let Some((line, numbers)) = &self.total
            && !numbers.iter().any(|number| *number as usize == moves)
        {
            let stated = numbers.last().copied().unwrap_or_default();
            notes.push(format!(
                "line {line} says {stated}, but the list has {}",
                counted(moves, "move")
            ));
        }
    }
}

pub(super) fn span(first: u32, last: u32) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first} to {last}") }
}

/// Whether a line is words and then an ellipsis, with nothing of a move or of an omission.
pub(super) fn trails_off(reading: &Reading, tokens: &[Token]) -> bool {
    let [words @ .., Token::Ellipsis] = tokens else { return false };
    let wording = &reading.wording;
    let is_title = wording.title
        || wording.several
        || wording.words > 0 && words.iter().all(|t| t.values() == 0);
    is_title && !words.iter().any(|token| matches!(token, Token::Ellipsis | Token::Open(_)))
}
