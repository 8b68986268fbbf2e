//! Towers drawn in digits and signs, which a program prints with each of its sentences.
//!
//! A picture is not read. It only must not be taken for moves, or hide one.

use foldhash::HashMap;

use super::grammar::Statement;
use super::pieces::Piece;

#[derive(Default)]
pub(super) struct Pictures<'a> {
    moves: usize,
    /// How many moves have a picture between them and the one before.
    drawn: usize,
    has_picture: bool,
    /// How often each line comes that names the pegs, such as `A  B  C`.
    captions: HashMap<&'a str, usize>,
}

impl<'a> Pictures<'a> {
    /// Whether `piece` is part of a picture, and so no part of the list.
    pub fn take(&mut self, piece: Piece<'_, 'a>) -> bool {
        match piece.statement {
            Statement::Moves(found)
                if found.style.row_width.is_none()
                    && (found.style.has_words || piece.text.contains(['>', '→'])) =>
            {
                self.drawn += usize::from(std::mem::take(&mut self.has_picture) && self.moves > 0);
                self.moves += 1;
                false
            }
            _ if !piece.text.contains(|c: char| c.is_alphabetic() || c == '.' || c == '…') => {
                self.has_picture |= !piece.text.trim().is_empty();
                true
            }
            Statement::Prose(prose) if prose.values < 3 => false,
            Statement::Prose(_) | Statement::Broken(..) | Statement::Suspect(_) => {
                *self.captions.entry(piece.text.trim()).or_default() += 1;
                true
            }
            _ => false,
        }
    }

    /// A line that is the same every time cannot be a move.
    pub fn follow_every_move(&self) -> bool {
        self.moves >= 3
            && self.drawn + 1 == self.moves
            && self.captions.values().all(|count| count + 1 >= self.moves)
    }
}
