//! Tower to tower on four pegs or more.
//!
//! Park some of the smallest disks on a spare peg, move the rest without that peg, and bring the
//! parked ones back. With the best split this is proven shortest on four pegs (Bousch, 2014).

use std::sync::LazyLock;

use crate::piece::{MAX_DISKS, MAX_PEGS, Move, Peg};

#[derive(Clone, Copy, Default)]
struct DiskSplit {
    moves: u128,
    parked: u8,
}

/// By pegs, then disks.
static BEST: LazyLock<Vec<Vec<DiskSplit>>> = LazyLock::new(|| {
    let mut best =
        vec![vec![DiskSplit::default(); usize::from(MAX_DISKS) + 1]; usize::from(MAX_PEGS) + 1];
    for pegs in 3..=usize::from(MAX_PEGS) {
        best[pegs][1].moves = 1;
        best[pegs - 1][1].moves = 1;
        for disks in 2..=usize::from(MAX_DISKS) {
            // On three pegs only the largest disk can move without the spare.
            let fewest = if pegs == 3 { disks - 1 } else { 1 };
            let splits = (fewest..disks).map(|parked| DiskSplit {
                moves: 2 * best[pegs][parked].moves + best[pegs - 1][disks - parked].moves,
                parked: parked as u8,
            });
            best[pegs][disks] = splits.min_by_key(|split| split.moves).unwrap_or_default();
        }
    }
    best
});

pub(super) fn length(pegs: u8, disks: u8) -> u128 {
    BEST[usize::from(pegs)][usize::from(disks)].moves
}

/// The moves. With two disks or more, the first of them does not go to `avoided`.
pub(super) fn moves(pegs: u8, disks: u8, from: Peg, to: Peg, avoided: Option<Peg>) -> Vec<Move> {
    // The earliest spare is always taken, so one that comes last is never the first target.
    let mut usable: Vec<Peg> = Peg::all(pegs).collect();
    usable.sort_by_key(|peg| Some(*peg) == avoided);
    let mut moves = Vec::new();
    transfer(1, disks, from, to, &usable, &mut moves);
    moves
}

/// Moves `disks` disks, numbered from `smallest` up, touching only the `usable` pegs.
fn transfer(smallest: u8, disks: u8, from: Peg, to: Peg, usable: &[Peg], moves: &mut Vec<Move>) {
    if disks == 1 {
        return moves.push(Move::new(smallest, from, to));
    }
    let parked = BEST[usable.len()][usize::from(disks)].parked;
    let spare = usable.iter().find(|peg| ![from, to].contains(peg));
    let spare = *spare.expect("two disks or more are moved on three pegs or more");
    let others: Vec<Peg> = usable.iter().copied().filter(|peg| *peg != spare).collect();

    transfer(smallest, parked, from, spare, usable, moves);
    transfer(smallest + parked, disks - parked, from, to, &others, moves);
    transfer(smallest, parked, spare, to, usable, moves);
}
