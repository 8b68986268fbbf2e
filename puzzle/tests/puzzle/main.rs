//! The puzzle crate, tested through its public API.

mod check;
mod extract;
mod frame;
mod gaming;
mod grade;
mod mark;
mod misuse;
mod notation;
mod programs;
mod prompts;
mod properties;
mod published;
mod random_templates;
mod referee;
mod score;
mod search;
mod spec;
mod strict;
mod tasks;
mod trace;
mod transcribe;

use std::sync::LazyLock;

use hanoi_puzzle::{Attempt, Guide, Puzzle, Rules, Spec, State, Tables};
use proptest::test_runner::{Config, RngSeed};

static TABLES: LazyLock<Tables> = LazyLock::new(Tables::default);

fn guide(puzzle: &Puzzle) -> Guide {
    TABLES.guide(puzzle)
}

fn between(rules: Rules, start: &str, goal: &str) -> Spec {
    let (start, goal) = (Some(start.parse().unwrap()), Some(goal.parse().unwrap()));
    Spec { rules, start, goal, ..Spec::default() }
}

fn tower(pegs: u32, disks: u32) -> Spec {
    Spec { pegs: Some(pegs), disks: Some(disks), ..Spec::default() }
}

/// `"AB CA"` as attempts.
fn attempts(moves: &str) -> Vec<Attempt> {
    let peg = |letter: u8| u32::from(letter - b'A' + 1);
    let pairs = moves.split_whitespace().map(str::as_bytes);
    pairs.map(|pair| Attempt::between(peg(pair[0]), peg(pair[1]))).collect()
}

fn after(puzzle: &Puzzle, moves: &str) -> State {
    let mut state = puzzle.start_state();
    for attempt in attempts(moves) {
        puzzle.play(&mut state, attempt).unwrap();
    }
    state
}

/// The position with disk `d` on the peg at `pegs_of_disks[d - 1]`, from 0.
fn position_text(pegs: usize, pegs_of_disks: &[usize]) -> String {
    let stack = |peg| {
        let disks = (1..=pegs_of_disks.len()).rev().filter(|d| pegs_of_disks[d - 1] == peg);
        disks.map(|disk| disk.to_string()).collect::<Vec<_>>().join(",")
    };
    (0..pegs).map(stack).collect::<Vec<_>>().join("/")
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1883), failure_persistence: None, ..Config::default() }
}
