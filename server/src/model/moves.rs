//! Lists of moves in the form in which they are stored.

use hanoi_puzzle::{Disk, Move, Step};

/// Two bytes a move: its disk, then `from << 4 | to`. Every pair is a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveBytes(Vec<u8>);

fn decode(&[disk, step]: &[u8; 2]) -> Option<Move> {
    let Step { from, to } = Step::from_byte(step)?;
    Some(Move { disk: Disk::new(disk.into())?, from, to })
}

impl MoveBytes {
    pub fn with_capacity(moves: usize) -> Self {
        Self(Vec::with_capacity(2 * moves))
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (pairs, rest) = bytes.as_chunks();
        let is_sound = rest.is_empty() && pairs.iter().all(|pair| decode(pair).is_some());
        is_sound.then(|| Self(bytes.to_vec()))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len() / 2
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, played: Move) {
        self.0.extend([played.disk.number(), played.step().to_byte()]);
    }

    pub fn get(&self, index: usize) -> Option<Move> {
        self.0.as_chunks().0.get(index).and_then(decode)
    }

    /// The moves after the first `skip`.
    pub fn iter_from(&self, skip: usize) -> impl DoubleEndedIterator<Item = Move> {
        self.0.as_chunks().0.get(skip..).unwrap_or_default().iter().filter_map(decode)
    }
}

impl FromIterator<Move> for MoveBytes {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let mut bytes = Self::default();
        moves.into_iter().for_each(|played| bytes.push(played));
        bytes
    }
}
