//! The shortest way between any two positions on three pegs, in time linear in the disks.
//!
//! Large disks that are in place never move. The largest that is not needs the smaller ones
//! *gathered* into a tower out of its way; afterwards that tower is *scattered* into the goal.
//! Each of the three jobs moves its largest disk either directly or by way of the third peg.

use super::towers::{Leg, Towers};
use crate::piece::Peg;
use crate::position::Position;
use crate::rules::Rules;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Route {
    Direct,
    ByThirdPeg,
}

pub(super) struct Planner<'a> {
    towers: &'static Towers,
    start: &'a Position,
    goal: &'a Position,
    /// The largest disk that is out of place.
    largest: Option<u8>,
    /// `[d][peg]`: the moves to gather the start's `d` smallest disks on `peg`.
    gathered: Vec<[u128; 3]>,
    /// `[d][peg]`: the moves to scatter a tower of `d` disks on `peg` into the goal.
    scattered: Vec<[u128; 3]>,
}

impl<'a> Planner<'a> {
    pub fn new(rules: Rules, start: &'a Position, goal: &'a Position) -> Self {
        let largest = (1..=start.disks()).rfind(|&disk| start.peg_of(disk) != goal.peg_of(disk));
        let levels = largest.unwrap_or(1);
        let mut planner = Self {
            towers: Towers::of(rules),
            start,
            goal,
            largest,
            gathered: vec![[0; 3]; levels.into()],
            scattered: vec![[0; 3]; levels.into()],
        };
        // Scattering into a tower is a transfer, whose length is known.
        let goal_tower = goal.tower_peg();
        for disk in 1..levels {
            let (from, to) = (start.peg_of(disk), goal.peg_of(disk));
            planner.gathered[usize::from(disk)] =
                Peg::THREE.map(|on| planner.gather(disk, from, on).0);
            planner.scattered[usize::from(disk)] = match goal_tower {
                Some(_) => Peg::THREE.map(|on| planner.towers.transfer(disk, on, to)),
                None => Peg::THREE.map(|on| planner.scatter(disk, on, to).0),
            };
        }
        planner
    }

    pub fn distance(&self) -> u128 {
        self.largest.map_or(0, |disk| self.cross(disk).0)
    }

    /// The legs of the solution, in order.
    pub fn legs(&self) -> Vec<Leg> {
        let mut legs = Vec::new();
        let Some(disk) = self.largest else { return legs };
        let (from, to, rest) = (self.start.peg_of(disk), self.goal.peg_of(disk), disk - 1);
        let other = from.third(to);
        if self.cross(disk).1 == Route::Direct {
            self.push_gather(rest, other, &mut legs);
            legs.push(Leg::single(disk, from, to));
            self.push_scatter(rest, other, &mut legs);
        } else {
            self.push_gather(rest, to, &mut legs);
            legs.extend(by_third_peg(disk, from, to));
            self.push_scatter(rest, from, &mut legs);
        }
        legs
    }

    fn cross(&self, disk: u8) -> (u128, Route) {
        let (from, to) = (self.start.peg_of(disk), self.goal.peg_of(disk));
        let (gathered, scattered) = self.below(disk);
        self.cheapest(disk, from, to, |on| gathered[on.index()], |on| scattered[on.index()])
    }

    fn gather(&self, disk: u8, from: Peg, to: Peg) -> (u128, Route) {
        let (gathered, _) = self.below(disk);
        let before = |on: Peg| gathered[on.index()];
        match from == to {
            true => (before(to), Route::Direct),
            false => {
                self.cheapest(disk, from, to, before, |on| self.towers.transfer(disk - 1, on, to))
            }
        }
    }

    fn scatter(&self, disk: u8, from: Peg, to: Peg) -> (u128, Route) {
        let (_, scattered) = self.below(disk);
        let after = |on: Peg| scattered[on.index()];
        match from == to {
            true => (after(from), Route::Direct),
            false => {
                self.cheapest(disk, from, to, |on| self.towers.transfer(disk - 1, from, on), after)
            }
        }
    }

    fn below(&self, disk: u8) -> (&[u128; 3], &[u128; 3]) {
        (&self.gathered[usize::from(disk - 1)], &self.scattered[usize::from(disk - 1)])
    }

    /// The cheaper route for `disk`, given the cost of stacking the smaller disks on a peg
    /// `before` it moves, and of finishing with them from a peg `after`.
    #[inline]
    fn cheapest(
        &self,
        disk: u8,
        from: Peg,
        to: Peg,
        before: impl Fn(Peg) -> u128,
        after: impl Fn(Peg) -> u128,
    ) -> (u128, Route) {
        let (rules, other) = (self.towers.rules, from.third(to));
        let mut best = (u128::MAX, Route::Direct);
        if rules.permits(from, to) {
            best = (before(other) + 1 + after(other), Route::Direct);
        }
        if rules.permits(from, other) && rules.permits(other, to) {
            let moves = before(to) + 2 + self.towers.transfer(disk - 1, to, from) + after(from);
            best = best.min((moves, Route::ByThirdPeg));
        }
        best
    }

    fn push_gather(&self, disk: u8, to: Peg, legs: &mut Vec<Leg>) {
        if disk == 0 {
            return;
        }
        let (from, rest) = (self.start.peg_of(disk), disk - 1);
        if from == to {
            self.push_gather(rest, to, legs);
        } else if self.gather(disk, from, to).1 == Route::Direct {
            self.push_gather(rest, from.third(to), legs);
            legs.extend([Leg::single(disk, from, to), Leg::tower(rest, from.third(to), to)]);
        } else {
            self.push_gather(rest, to, legs);
            legs.extend(by_third_peg(disk, from, to));
            legs.push(Leg::tower(rest, from, to));
        }
    }

    fn push_scatter(&self, disk: u8, from: Peg, legs: &mut Vec<Leg>) {
        if disk == 0 {
            return;
        }
        let (to, rest) = (self.goal.peg_of(disk), disk - 1);
        if from == to {
            self.push_scatter(rest, from, legs);
        } else if self.scatter(disk, from, to).1 == Route::Direct {
            legs.extend([Leg::tower(rest, from, from.third(to)), Leg::single(disk, from, to)]);
            self.push_scatter(rest, from.third(to), legs);
        } else {
            legs.push(Leg::tower(rest, from, to));
            legs.extend(by_third_peg(disk, from, to));
            self.push_scatter(rest, from, legs);
        }
    }
}

/// Two moves of `disk`, with the smaller disks starting on `to` and ending on `from`.
fn by_third_peg(disk: u8, from: Peg, to: Peg) -> [Leg; 3] {
    let other = from.third(to);
    [Leg::single(disk, from, other), Leg::tower(disk - 1, to, from), Leg::single(disk, other, to)]
}
