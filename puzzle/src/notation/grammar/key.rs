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
        self.source_letter = self.source_letter.or_else(|| source_letter(line));
        self.is_disk_1_largest = self.is_disk_1_largest || calls_disk_1_largest(line);
    }
}

fn source_letter(line: Tokens) -> Option<u8> {
    let is_source =
        |[role, sign, _]: &&[Token; 3]| (role.kind, sign.kind) == (Role(Role::Source), Colon);
    let [.., letter] = line.array_windows().find(is_source)?;
    lexicon::standard_peg(&letter.text.to_lowercase(), MAX_PEGS)
}

fn calls_disk_1_largest(line: Tokens) -> bool {
    // The `be` of `let disk 1 be` is a pair of peg letters to the lexer.
    let is_idle = |kind: &_| {
        matches!(kind, Is | Pair | Unknown | Remark | Filler | Colon | Open(_) | Disk | Numero)
    };
    let kinds = line.iter().map(|token| token.kind).filter(|kind| !is_idle(kind));
    kinds.clone().zip(kinds.skip(1)).any(|pair| {
        matches!(pair, (Number(1), Size(Size::Largest)) | (Size(Size::Largest), Number(1)))
    })
}
