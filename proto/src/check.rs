//! The requests of `CheckMoves` and `CheckText`.

use hanoi_puzzle::Attempt;
use hanoi_puzzle::notation::{
    DiskNumbers, Notation, OptionsError, PegBase, ReadOptions, TemplateError,
};

use crate::v1;

/// A request to check something that is malformed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum InvalidCheck {
    #[error("give either moves or packed_moves, not both")]
    TwoEncodings,
    #[error("packed_disks must be empty, or as long as packed_moves")]
    PackedDisks,
    #[error("peg_base must be 0 or 1")]
    PegBase,
    #[error("there is no {0} numbered {1}")]
    UnknownValue(&'static str, i32),
    #[error(transparent)]
    Template(#[from] TemplateError),
    #[error(transparent)]
    Options(#[from] OptionsError),
}

impl v1::CheckMovesRequest {
    /// A message with these moves as `Move` messages, which every server reads.
    pub fn readable(attempts: impl Iterator<Item = Attempt>) -> Self {
        Self { moves: attempts.map(Into::into).collect(), ..Self::default() }
    }

    /// A message with these moves packed, unless one has a number too large for that.
    pub fn packed(attempts: impl ExactSizeIterator<Item = Attempt>) -> Option<Self> {
        let (mut steps, mut disks) = (vec![0; attempts.len()], vec![0; attempts.len()]);
        let mut fits = true;
        for (Attempt { disk, from, to }, bytes) in attempts.zip(steps.iter_mut().zip(&mut disks)) {
            fits &= (from | to < 16) & disk.is_none_or(|disk| (1..256).contains(&disk));
            (*bytes.0, *bytes.1) = ((from << 4 | to) as u8, disk.unwrap_or(0) as u8);
        }
        if disks.iter().all(|disk| *disk == 0) {
            disks.clear();
        }
        fits.then(|| Self {
            packed_moves: steps.into(),
            packed_disks: disks.into(),
            ..Self::default()
        })
    }

    /// How many moves it holds.
    pub fn count(&self) -> Result<usize, InvalidCheck> {
        match (self.moves.len(), self.packed_moves.len(), self.packed_disks.len()) {
            (1.., 1.., _) => Err(InvalidCheck::TwoEncodings),
            (_, steps, disks) if disks != 0 && disks != steps => Err(InvalidCheck::PackedDisks),
            (moves, steps, _) => Ok(moves + steps),
        }
    }

    /// The moves in `packed_moves`, with their disks.
    pub fn packed_attempts(&self) -> impl Iterator<Item = Attempt> {
        self.packed_moves.iter().enumerate().map(|(at, step)| {
            let disk = self.packed_disks.get(at).filter(|disk| **disk != 0);
            Attempt {
                disk: disk.map(|disk| (*disk).into()),
                from: (step >> 4).into(),
                to: (step & 15).into(),
            }
        })
    }
}

impl v1::CheckTextRequest {
    /// How the text is to be read.
    pub fn options(&self) -> Result<ReadOptions, InvalidCheck> {
        use v1::{DiskNumbers as Disks, Notation as Wire};
        let mut options = ReadOptions::default();
        options.peg_base = self
            .peg_base
            .map(|base| PegBase::from_number(base).ok_or(InvalidCheck::PegBase))
            .transpose()?;
        options.peg_names.clone_from(&self.peg_names);
        options.disk_names.clone_from(&self.disk_names);
        options.disk_numbers = match Disks::try_from(self.disk_numbers) {
            Ok(Disks::Unspecified | Disks::From1) => DiskNumbers::FromOne,
            Ok(Disks::From0) => DiskNumbers::FromZero,
            Ok(Disks::LargestFirst) => DiskNumbers::LargestFirst,
            Ok(Disks::Ignore) => DiskNumbers::Ignore,
            Err(_) => return Err(InvalidCheck::UnknownValue("disk_numbers", self.disk_numbers)),
        };
        options.notation = match Wire::try_from(self.notation) {
            Ok(Wire::Unspecified | Wire::Auto) => Notation::Auto,
            Ok(Wire::GymActions) => Notation::GymActions,
            Ok(Wire::GymStates) => Notation::GymStates,
            Ok(Wire::Triples) => Notation::Triples,
            Err(_) => return Err(InvalidCheck::UnknownValue("notation", self.notation)),
        };
        options.template =
            (!self.template.is_empty()).then(|| self.template.parse()).transpose()?;
        options.answer_after = Some(self.answer_after.clone()).filter(|marker| !marker.is_empty());
        (options.to_any, options.extract, options.all_answers) =
            (self.to_any, self.extract, self.all_answers);
        options.strict = self.strict;
        Ok(options)
    }
}
