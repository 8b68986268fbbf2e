//! Every start and goal on three pegs whose distance lies in a range, counted and numbered.
//!
//! Disks are placed from the largest down. What the smaller ones may still add to the distance
//! depends on very little of what has been placed, so the choices form a small graph, even where
//! there are 9^64 pairs. A pair's number is then a path through that graph.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use ethnum::U256;

use crate::piece::Peg;
use crate::position::Position;
use crate::rules::Rules;
use crate::solve::Towers;

/// A way for the largest misplaced disk to cross. The start's smaller disks gather into a tower
/// on one peg, and a tower on another scatters into the goal's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CrossingRoute {
    moves: u128,
    gather_on: Peg,
    scatter_from: Peg,
}

/// All that the disks placed so far say of the distance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Progress {
    /// They are all where the goal wants them.
    InPlace,
    /// The distance is that of the shorter route. `is_capped`: it cannot pass the end of the range.
    Crossing { routes: [Option<CrossingRoute>; 2], is_capped: bool },
    /// The distance is in range, wherever the rest go.
    Settled,
}

struct Placement {
    start: Peg,
    goal: Peg,
    next: usize,
}

#[derive(Default)]
struct Node {
    choices: Vec<Placement>,
    count: U256,
}

pub(super) struct PositionPairs {
    disks: u8,
    /// The last is the root.
    nodes: Vec<Node>,
}

impl PositionPairs {
    /// `start` and `goal` are any positions unless given.
    pub fn new(
        rules: Rules,
        disks: u8,
        start: Option<Position>,
        goal: Option<Position>,
        distance: RangeInclusive<u128>,
    ) -> Self {
        let towers = Towers::of(rules);
        let mut builder = GraphBuilder {
            towers,
            start,
            goal,
            distance,
            nodes: Vec::new(),
            known: HashMap::new(),
        };
        builder.node(disks, Progress::InPlace);
        Self { disks, nodes: builder.nodes }
    }

    pub fn count(&self) -> U256 {
        self.nodes.last().map_or(U256::ZERO, |root| root.count)
    }

    /// The pair with this number, which is below the count.
    pub fn get(&self, mut number: U256) -> (Position, Position) {
        let mut pair = [Position::tower(3, self.disks, Peg::A); 2];
        let mut node = self.nodes.len() - 1;
        for disk in (1..=self.disks).rev() {
            for choice in &self.nodes[node].choices {
                let count = self.nodes[choice.next].count;
                if number < count {
                    pair[0].gather(disk, choice.start);
                    pair[1].gather(disk, choice.goal);
                    node = choice.next;
                    break;
                }
                number -= count;
            }
        }
        pair.into()
    }
}

struct GraphBuilder {
    towers: &'static Towers,
    start: Option<Position>,
    goal: Option<Position>,
    distance: RangeInclusive<u128>,
    nodes: Vec<Node>,
    known: HashMap<(u8, Progress), usize>,
}

impl GraphBuilder {
    /// The node for placing disks `disks` down to 1.
    fn node(&mut self, disks: u8, progress: Progress) -> usize {
        if let Some(node) = self.known.get(&(disks, progress)) {
            return *node;
        }
        let mut node = Node::default();
        if disks == 0 {
            node.count = U256::from(progress == Progress::Settled);
        }
        let pegs = |given: Option<Position>| {
            Peg::THREE.into_iter().filter(move |peg| {
                disks > 0 && given.is_none_or(|given| given.peg_of(disks) == *peg)
            })
        };
        let (starts, goals) = (pegs(self.start), pegs(self.goal));
        for (start, goal) in starts.flat_map(|start| goals.clone().map(move |goal| (start, goal))) {
            if let Some(progress) = self.place(disks, start, goal, progress) {
                let next = self.node(disks - 1, progress);
                node.count += self.nodes[next].count;
                node.choices.push(Placement { start, goal, next });
            }
        }
        self.nodes.push(node);
        self.known.insert((disks, progress), self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    /// The progress once `disk` starts on one peg and ends on another, unless it is out of range.
    fn place(&self, disk: u8, start: Peg, goal: Peg, progress: Progress) -> Option<Progress> {
        let (rest, rules) = (disk - 1, self.towers.rules);
        let (routes, is_capped) = match progress {
            Progress::Settled => return Some(progress),
            Progress::InPlace if start == goal => return Some(progress),
            Progress::InPlace => {
                let other = start.third(goal);
                let direct = CrossingRoute { moves: 1, gather_on: other, scatter_from: other };
                let round = CrossingRoute {
                    moves: 2 + self.towers.transfer(rest, goal, start),
                    gather_on: goal,
                    scatter_from: start,
                };
                let may_go_round = rules.permits(start, other) && rules.permits(other, goal);
                (
                    [rules.permits(start, goal).then_some(direct), may_go_round.then_some(round)],
                    false,
                )
            }
            Progress::Crossing { routes, is_capped } => {
                (routes.map(|route| Some(self.extend(route?, rest, start, goal))), is_capped)
            }
        };
        self.narrow(routes, is_capped, rest)
    }

    /// Adds the moves of a disk that has `rest` smaller ones, by the one best way that the rules leave.
    fn extend(&self, mut route: CrossingRoute, rest: u8, start: Peg, goal: Peg) -> CrossingRoute {
        let transfer = |from, to| self.towers.transfer(rest, from, to);
        let (on, from) = (route.gather_on, route.scatter_from);
        if start != on && self.towers.rules.permits(start, on) {
            route.gather_on = start.third(on);
            route.moves += 1 + transfer(route.gather_on, on);
        } else if start != on {
            route.moves += 2 + transfer(on, start) + transfer(start, on);
        }
        if from != goal && self.towers.rules.permits(from, goal) {
            route.scatter_from = from.third(goal);
            route.moves += transfer(from, route.scatter_from) + 1;
        } else if from != goal {
            route.moves += transfer(from, goal) + transfer(goal, from) + 2;
        }
        route
    }

    /// Forgets each route whose part in the outcome is known, which keeps the graph small.
    fn narrow(
        &self,
        mut routes: [Option<CrossingRoute>; 2],
        mut is_capped: bool,
        rest: u8,
    ) -> Option<Progress> {
        // No position is farther from a tower than the farthest other tower is.
        let transfers = Peg::THREE
            .iter()
            .flat_map(|from| Peg::THREE.map(|to| self.towers.transfer(rest, *from, to)));
        let most_to_add = 2 * transfers.max().unwrap_or(0);
        let (least, most) = (*self.distance.start(), *self.distance.end());
        if let Some(longest) = routes.iter().flatten().map(|route| route.moves + most_to_add).min()
        {
            if longest < least {
                return None;
            }
            is_capped |= longest <= most;
        }
        for route in &mut routes {
            route.take_if(|route| route.moves > most || route.moves >= least && is_capped);
        }
        match routes {
            [None, None] => is_capped.then_some(Progress::Settled),
            _ => Some(Progress::Crossing { routes, is_capped }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tasks::{BYTES_PER_DISK, BYTES_PER_DISK_IN_RANGE};

    #[test]
    fn a_graph_stays_within_the_memory_that_a_search_announces() {
        for (rules, disks) in Rules::ALL.into_iter().flat_map(|rules| [(rules, 9), (rules, 64)]) {
            let bytes_per_disk = |distance| {
                let nodes = PositionPairs::new(rules, disks, None, None, distance).nodes;
                let choices: usize = nodes.iter().map(|node| node.choices.capacity()).sum();
                (nodes.capacity() * size_of::<Node>() + choices * size_of::<Placement>())
                    / usize::from(disks)
            };
            let most = bytes_per_disk(1..=u128::MAX);
            assert!(most <= BYTES_PER_DISK, "{rules} {disks}: {most}");
            for sevenths in 1..14 {
                let least = (1_u128 << disks) * sevenths / 7;
                let most = [least, least + 99, 3 * least].map(|end| bytes_per_disk(least..=end));
                assert!(
                    most.iter().all(|most| *most <= BYTES_PER_DISK_IN_RANGE),
                    "{rules} {disks}: {most:?}"
                );
            }
        }
    }
}
