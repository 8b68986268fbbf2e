//! What a text's prose says of its own names. It only ever casts doubt on a reading.

use super::line::Tokens;
use crate::notation::Token;
use crate::notation::lexicon::{self, Kind::*, Role, Size};
use crate::piece::MAX_PEGS;

#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    /// The index of the first letter that the text gives its source, as in `source = A`.
    pub source_letter: Option<u8>,
    /// It says `disk 1 is the largest`, or `the largest disk (1)`.
    pub is_disk_1_largest: bool,
}

impl Key {
    pub fn add(&mut self, line: Tokens) {
        let is_source =
            |[role, sign, _]: &&[Token; 3]| (role.kind, sign.kind) == (Role(Role::Source), Colon);
        let letter = line.array_windows().find(is_source).map(|[.., it]| it.text.to_lowercase());
        let letter = letter.and_then(|letter| lexicon::standard_peg(&letter, MAX_PEGS));
        self.source_letter = self.source_letter.or(letter);

        // The `be` of `let disk 1 be` is a pair of peg letters to the lexer.
        let is_idle = |kind: &_| {
            matches!(kind, Is | Pair | Unknown | Remark | Filler | Colon | Open(_) | Disk | Numero)
        };
        let kinds = line.iter().map(|token| token.kind).filter(|kind| !is_idle(kind));
        self.is_disk_1_largest |= kinds.clone().zip(kinds.skip(1)).any(|pair| {
            matches!(pair, (Number(1), Size(Size::Largest)) | (Size(Size::Largest), Number(1)))
        });
    }
}
