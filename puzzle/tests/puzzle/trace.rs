//! The named solvers' states, against the referee and against `auto`.

use hanoi_puzzle::trace::{SolverState, Trace};
use hanoi_puzzle::{Algorithm, Guide, Move, Peg, Puzzle, Rules, Spec};

/// Every puzzle of up to five disks that each solver serves.
fn served() -> Vec<(Algorithm, Puzzle)> {
    let ends = Peg::all(3).flat_map(|from| Peg::all(3).map(move |to| (Some(from), Some(to))));
    let mut all = Vec::new();
    for ((from, to), disks) in ends.flat_map(|ends| (1..=5).map(move |disks| (ends, Some(disks)))) {
        for rules in Rules::ALL {
            let puzzle = Spec { disks, rules, from, to, ..Spec::default() }.resolve().unwrap();
            let able = Algorithm::ALL.into_iter().filter(|one| Trace::new(*one, &puzzle).is_ok());
            all.extend(able.map(|algorithm| (algorithm, puzzle)));
        }
    }
    assert_eq!(all.len(), 5 * (9 + 9 + 9 + 2));
    all
}

fn shortest(puzzle: &Puzzle) -> Vec<Move> {
    Guide::without_table(puzzle).solve(&puzzle.start_state()).unwrap().moves().collect()
}

#[test]
fn a_solver_gives_the_same_moves_wherever_it_is_paused() {
    for (algorithm, puzzle) in served() {
        let expected = shortest(&puzzle);
        for batch in [1, 2, 3, 7, 1000] {
            let mut trace = Trace::new(algorithm, &puzzle).unwrap();
            let mut moves = trace.moves(0);
            for _ in 0..=expected.len() {
                moves.extend(trace.moves(batch));
            }
            assert_eq!(moves, expected, "{algorithm} by {batch}");
        }
    }
}

#[test]
fn skipping_reaches_the_same_state_as_stepping() {
    for (algorithm, puzzle) in served() {
        let start = Trace::new(algorithm, &puzzle).unwrap();
        let stepped: Vec<_> = start.clone().collect();
        for skip in 0..stepped.len() + 2 {
            assert_eq!(start.clone().nth(skip).as_ref(), stepped.get(skip));
        }
    }
}

#[test]
fn each_state_agrees_with_the_board() {
    for (algorithm, puzzle) in served() {
        let (mut state, mut left) = (puzzle.start_state(), shortest(&puzzle).len());
        for (played, inside) in Trace::new(algorithm, &puzzle).unwrap() {
            left -= 1;
            match inside {
                SolverState::Calls(calls) => {
                    let sizes: Vec<u8> = calls.iter().rev().map(|call| call.disks).collect();
                    assert_eq!(sizes, Vec::from_iter(played.disk.number()..=puzzle.disks()));
                    // A call's own disk leaves its source at step 2, and is home by the last step.
                    for call in calls {
                        let peg = state.position.pegs_of_disks().nth((call.disks - 1).into());
                        assert_eq!(peg == Some(call.from), call.step <= 2, "{call:?}");
                    }
                }
                SolverState::Tasks { taken, waiting } => {
                    assert_eq!((taken.smallest, taken.from), (played.disk.number(), played.from));
                    let moves =
                        waiting.iter().map(|task| (2 << (task.largest - task.smallest)) - 1);
                    assert_eq!(moves.sum::<usize>(), left);
                }
                SolverState::Steps(steps) => {
                    for (step, refusal) in steps {
                        assert_eq!(refusal, puzzle.judge(&state, step.into()).err());
                        assert_eq!(refusal.is_none(), step == played.step());
                    }
                }
                other => panic!("{other:?} is not checked"),
            }
            puzzle.play(&mut state, played.into()).unwrap();
        }
        assert!(puzzle.is_solved(&state) && left == 0);
    }
}

#[test]
fn a_puzzle_that_is_not_served_names_the_algorithms_that_are() {
    let error = |algorithm, rules| {
        let puzzle = Spec { rules, ..Spec::default() }.resolve().unwrap();
        Trace::new(algorithm, &puzzle).unwrap_err().to_string()
    };
    assert!(
        error(Algorithm::TaskStack, Rules::Adjacent).ends_with("use recursive or three-stacks")
    );
    assert!(error(Algorithm::Auto, Rules::Classic).ends_with("use recursive or task-stack"));
    assert!(error(Algorithm::Recursive, Rules::Cyclic).ends_with("serves this puzzle"));
}
