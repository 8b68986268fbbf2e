//! What holds for puzzles too large to search.

use hanoi_puzzle::{Move, Peg, Position, Puzzle, Rules, Solution, SolveError, Spec, State};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{guide, position_text, seeded, tower};

fn on_three_pegs() -> impl Strategy<Value = Puzzle> {
    (select(&Rules::ALL), vec((0..3_usize, 0..3_usize), 1..=64), any::<bool>()).prop_map(
        |(rules, places, allow_reverse)| {
            let (start, goal): (Vec<_>, Vec<_>) = places.into_iter().unzip();
            let [start, goal] =
                [start, goal].map(|places| Some(position_text(3, &places).parse().unwrap()));
            Spec { rules, allow_reverse, start, goal, ..Spec::default() }.resolve().unwrap()
        },
    )
}

fn scrambled_on_many_pegs() -> impl Strategy<Value = Puzzle> {
    (4..=8_u32, 1..=8_u32, any::<u64>()).prop_map(|(pegs, disks, seed)| {
        Spec { scramble: Some(seed), ..tower(pegs, disks) }.resolve().unwrap()
    })
}

/// A puzzle, and a state that a few random moves have reached.
fn in_play() -> impl Strategy<Value = (Puzzle, State)> {
    let puzzle = prop_oneof![3 => on_three_pegs(), 1 => scrambled_on_many_pegs()];
    (puzzle, vec(any::<usize>(), 0..4)).prop_map(|(puzzle, choices)| {
        let state = choices.into_iter().fold(puzzle.start_state(), |state, choice| {
            let legal: Vec<Move> = puzzle.legal_moves(&state).collect();
            legal.get(choice % legal.len().max(1)).map_or(state, |played| state.after(*played))
        });
        (puzzle, state)
    })
}

/// Asserts that the solver fails where there is no way to the goal, and nowhere else.
fn solution_unless_cut_off(puzzle: &Puzzle, from: &State) -> Option<Solution> {
    let solution = guide(puzzle).solve(from);
    assert_eq!(solution.as_ref().err(), is_cut_off(puzzle, from).then_some(&SolveError::DeadEnd));
    solution.ok()
}

/// Under adjacent rules the positions form one line, so no-reverse cuts off all that lies behind.
fn is_cut_off(puzzle: &Puzzle, state: &State) -> bool {
    let Some(last) = state.last_move else { return false };
    let [behind, here, goal] =
        [&state.after(last.reversed()).position, &state.position, puzzle.goal()].map(place_on_line);
    puzzle.rules() == Rules::Adjacent
        && !puzzle.allow_reverse()
        && behind.abs_diff(goal) < here.abs_diff(goal)
}

/// The pegs of the disks, largest first, are a reflected Gray code in base three.
fn place_on_line(position: &Position) -> u128 {
    let pegs: Vec<usize> = position.pegs_of_disks().map(Peg::index).collect();
    pegs.into_iter().rev().fold(0, |place, peg| {
        let digit = if place % 2 == 0 { peg % 3 } else { 2 - peg % 3 };
        3 * place + digit as u128
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn each_move_is_legal_and_gains_one((puzzle, from) in in_play(), anywhere: u128) {
        let guide = guide(&puzzle);
        let Some(solution) = solution_unless_cut_off(&puzzle, &from) else { return Ok(()) };
        let length = solution.length();
        for skip in [0, anywhere % (length + 1), length.saturating_sub(50)] {
            let (position, moves) = solution.clone().seek(skip);
            let last_move = match skip {
                0 => from.last_move,
                _ => solution.clone().seek(skip - 1).1.next(),
            };
            let mut state = State { position, last_move };
            let mut left = length - skip;
            prop_assert_eq!(guide.remaining(&state).moves(), Some(left));
            for played in moves.take(100) {
                prop_assert_eq!(puzzle.play_in_session(&mut state, played.into()), Ok(played));
                left -= 1;
                prop_assert_eq!(guide.remaining(&state).moves(), Some(left));
            }
            prop_assert_eq!(left, (length - skip).saturating_sub(100));
        }
    }

    #[test]
    fn a_seek_is_a_slice_of_the_whole(
        (puzzle, from) in in_play(), anywhere: u128, offset in 0..9000_usize, count in 0..9000_usize,
    ) {
        let Some(solution) = solution_unless_cut_off(&puzzle, &from) else { return Ok(()) };
        for base in [0, anywhere % (solution.length() + 1)] {
            let whole = solution.clone().seek(base).1;
            let slice: Vec<u8> = whole.skip(offset).take(count).map(|m| m.step().to_byte()).collect();
            prop_assert_eq!(solution.clone().seek(base + offset as u128).1.pack(count), slice);
        }
    }

    #[test]
    fn a_tower_on_many_pegs_is_solved_after_any_last_move(
        pegs in 4..=8_u32, disks in 1..=64_u32, from in 0..8_u32, to in 0..8_u32, came in 1..8_u32,
    ) {
        let number = |index: u32| index % pegs + 1;
        let came_from = number(from + 1 + came % (pegs - 1));
        let spec = Spec {
            from: Peg::new(number(from)),
            to: Peg::new(number(to)),
            last_move: Some(hanoi_puzzle::Attempt::between(came_from, number(from))),
            ..tower(pegs, disks)
        };
        let puzzle = spec.resolve().unwrap();
        let (guide, mut state) = (hanoi_puzzle::Guide::without_table(&puzzle), puzzle.start_state());
        let moves: Vec<Move> = guide.solve(&state).unwrap().moves().collect();
        prop_assert_eq!(Some(moves.len() as u128), guide.optimal().moves());
        for played in moves {
            prop_assert_eq!(puzzle.play_in_session(&mut state, played.into()), Ok(played));
        }
        prop_assert!(puzzle.is_solved(&state));
    }

    #[test]
    fn positions_read_back(pegs in 3..=8_usize, places in vec(0..8_usize, 1..=64)) {
        let places: Vec<usize> = places.into_iter().map(|place| place % pegs).collect();
        let text = position_text(pegs, &places);
        prop_assert_eq!(text.parse::<Position>().unwrap().to_string(), text);
    }
}
