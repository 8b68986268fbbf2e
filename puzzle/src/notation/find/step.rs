//! A reply that was asked for the next move only.

use super::list::RawList;
use super::strict::closing_lines;
use crate::notation::frame::Frame;
use crate::notation::grammar::{Grammar, LONGEST_PIECE};
use crate::notation::{Note, Statement};

/// The move on the reply's last line, and that line's number, if the line before has no move.
pub fn closing_move(frame: &Frame, grammar: &mut Grammar) -> Option<(RawList, u32)> {
    let lines = closing_lines(frame).take_while(|(line, _)| line.len() <= LONGEST_PIECE);
    let lines = lines.map(|(line, number)| (grammar.parse(line), number));
    let mut lines = lines.filter(|(parsed, _)| parsed.statement != Statement::Fence);
    let (last, line) = lines.next()?;
    let found = last.statement.moves().filter(|found| found.flaw.is_none())?;
    let is_in_list = lines
        .next()
        .is_some_and(|(above, number)| number + 1 == line && above.statement.moves().is_some());
    let moves = found.moves.iter().map(|raw| raw.at_line(line)).collect();
    let mut list = RawList { moves, notes: vec![Note::Judged(line, line)], ..RawList::default() };
    list.finish(grammar.disks.count);
    (!is_in_list).then_some((list, line))
}
