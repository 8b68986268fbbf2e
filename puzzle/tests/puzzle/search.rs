//! Every small case, against a plain breadth-first search that shares no code with the product.

use std::collections::{HashMap, VecDeque};

use hanoi_puzzle::{
    Algorithm, Attempt, Distance, Guide, Move, Peg, Position, Rules, SolveError, Spec,
};

use crate::{guide, position_text, tower};

type Step = (usize, usize);

/// Every position of a board, with the steps that the rules allow from each.
struct Graph {
    positions: Vec<Position>,
    edges: Vec<Vec<(Step, usize)>>,
}

impl Graph {
    fn new(rules: Rules, pegs: usize, disks: u32) -> Self {
        let mut graph = Self { positions: Vec::new(), edges: Vec::new() };
        for index in 0..pegs.pow(disks) {
            let places: Vec<usize> = (0..disks).map(|d| index / pegs.pow(d) % pegs).collect();
            let top = |peg| places.iter().position(|place| *place == peg);
            let steps = (0..pegs).flat_map(|from| (0..pegs).map(move |to| (from, to)));
            let edges = steps.filter_map(|(from, to)| {
                let permitted = match rules {
                    Rules::Classic => from != to,
                    Rules::Adjacent => matches!((from, to), (0 | 2, 1) | (1, 0 | 2)),
                    Rules::Cyclic => matches!((from, to), (0, 1) | (1, 2) | (2, 0)),
                };
                let disk = top(from).filter(|d| permitted && top(to).is_none_or(|t| t > *d))?;
                let place = pegs.pow(disk as u32);
                Some(((from, to), index + to * place - from * place))
            });
            graph.edges.push(edges.collect());
            graph.positions.push(position_text(pegs, &places).parse().unwrap());
        }
        graph
    }

    /// Every (position, last move) that play can reach.
    fn nodes(&self) -> Vec<(usize, Option<Step>)> {
        let fresh = (0..self.positions.len()).map(|index| (index, None));
        fresh.chain(self.edges.iter().flatten().map(|(step, to)| (*to, Some(*step)))).collect()
    }

    fn distances(&self, goal: usize, allow_reverse: bool) -> HashMap<(usize, Option<Step>), u128> {
        let mut sources: HashMap<_, Vec<_>> = HashMap::new();
        for (index, last) in self.nodes() {
            for &((from, to), next) in &self.edges[index] {
                if allow_reverse || last != Some((to, from)) {
                    sources.entry((next, Some((from, to)))).or_default().push((index, last));
                }
            }
        }
        let mut queue: VecDeque<_> = self.nodes().into_iter().filter(|n| n.0 == goal).collect();
        let mut found: HashMap<_, _> = queue.iter().map(|node| (*node, 0)).collect();
        while let Some(node) = queue.pop_front() {
            let distance = found[&node] + 1;
            for source in sources.get(&node).into_iter().flatten() {
                found.entry(*source).or_insert_with(|| {
                    queue.push_back(*source);
                    distance
                });
            }
        }
        found
    }

    fn compare(&self, rules: Rules, goal: usize, allow_reverse: bool) {
        let distances = self.distances(goal, allow_reverse);
        for node @ (index, last) in self.nodes() {
            let spec = Spec {
                rules,
                allow_reverse,
                start: Some(self.positions[index]),
                goal: Some(self.positions[goal]),
                last_move: last.map(|(from, to)| Attempt::between(from as u32 + 1, to as u32 + 1)),
                ..Spec::default()
            };
            let guide = guide(&spec.resolve().unwrap());
            let expected = distances.get(&node).copied();
            assert_solves(&guide, expected, &spec);
            if self.positions[index].tower_peg().is_some() {
                assert_solves(&Guide::without_table(guide.puzzle()), expected, &spec);
            }
        }
    }
}

fn assert_solves(guide: &Guide, expected: Option<u128>, spec: &Spec) {
    assert_eq!(guide.optimal(), expected.map_or(Distance::DeadEnd, Distance::Exact), "{spec:?}");
    let (puzzle, mut state) = (guide.puzzle(), guide.puzzle().start_state());
    let Some(expected) = expected else {
        return assert_eq!(guide.solve(&state).err(), Some(SolveError::DeadEnd));
    };
    let mut count = 0;
    for played in guide.solve(&state).unwrap().moves() {
        assert_eq!(puzzle.play_in_session(&mut state, played.into()), Ok(played), "{spec:?}");
        count += 1;
    }
    assert_eq!((count, puzzle.is_solved(&state)), (expected, true), "{spec:?}");
}

fn every_pair_on_three_pegs(rules: Rules) {
    for disks in 1..=5 {
        let graph = Graph::new(rules, 3, disks);
        for goal in 0..graph.positions.len() {
            graph.compare(rules, goal, false);
            graph.compare(rules, goal, true);
        }
    }
}

#[test]
fn classic_agrees_on_every_pair_of_positions() {
    every_pair_on_three_pegs(Rules::Classic);
}

#[test]
fn adjacent_agrees_on_every_pair_of_positions() {
    every_pair_on_three_pegs(Rules::Adjacent);
}

#[test]
fn cyclic_agrees_on_every_pair_of_positions() {
    every_pair_on_three_pegs(Rules::Cyclic);
}

#[test]
fn many_pegs_agree_on_every_position() {
    for (pegs, most_disks) in [(4, 5), (5, 5), (6, 3), (7, 3), (8, 3)] {
        for disks in 1..=most_disks {
            let graph = Graph::new(Rules::Classic, pegs, disks);
            let towers =
                graph.positions.iter().enumerate().filter(|(_, p)| p.tower_peg().is_some());
            for (goal, _) in towers {
                graph.compare(Rules::Classic, goal, false);
                graph.compare(Rules::Classic, goal, true);
            }
        }
    }
}

#[test]
fn named_algorithms_give_the_shortest_solution_wherever_they_serve() {
    let mut served = HashMap::new();
    for (rules, disks) in Rules::ALL.into_iter().flat_map(|r| (1..=7).map(move |d| (r, d))) {
        for (from, to) in Peg::all(3).flat_map(|from| Peg::all(3).map(move |to| (from, to))) {
            let spec = Spec { rules, from: Some(from), to: Some(to), ..tower(3, disks) };
            let guide = guide(&spec.resolve().unwrap());
            let moves = |a: Algorithm| a.run(&guide, 0).map(|(_, m)| m.collect::<Vec<Move>>());
            for algorithm in &Algorithm::ALL[1..] {
                if let Ok(named) = moves(*algorithm) {
                    assert_eq!(named, moves(Algorithm::Auto).unwrap(), "{algorithm} {spec:?}");
                    *served.entry(algorithm.name()).or_insert(0) += 1;
                }
            }
        }
    }
    let expected = [("recursive", 7 * 18), ("task-stack", 7 * 9), ("three-stacks", 7 * 2)];
    assert_eq!(served, HashMap::from(expected));
}
