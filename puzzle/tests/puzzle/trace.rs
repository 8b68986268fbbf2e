//! The named solvers' states, against the referee and against `auto`.

use hanoi_puzzle::trace::{CallTree, SolverState, StepKind, Steps, Trace};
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

#[test]
fn the_steps_hold_the_solvers_moves_and_its_calls() {
    for (algorithm, puzzle) in served() {
        let steps = Steps::new(algorithm, &puzzle).unwrap();
        let moves = steps.filter_map(|step| match step.kind {
            StepKind::Move(played) => Some((played, step.state)),
            _ => None,
        });
        // A move's task is the last one that was taken, and no longer the first.
        let comparable = |(played, state)| match state {
            SolverState::Tasks { waiting, .. } => format!("{played} {waiting:?}"),
            other => format!("{played} {other:?}"),
        };
        assert!(moves.map(comparable).eq(Trace::new(algorithm, &puzzle).unwrap().map(comparable)));
    }
}

/// Puts the values of the call that runs a marked line into that line.
#[test]
fn the_marked_line_of_a_recursion_is_the_one_that_takes_the_step() {
    for (_, puzzle) in served().into_iter().filter(|(one, _)| *one == Algorithm::Recursive) {
        let steps = Steps::new(Algorithm::Recursive, &puzzle).unwrap();
        let code: Vec<&str> = steps.code().lines().collect();
        for step in steps.skip(1) {
            let SolverState::Calls(calls) = &step.state else { panic!() };
            let own = calls[calls.len() - 1];
            let (runner, expected) = match step.kind {
                StepKind::Call => (calls[calls.len() - 2], own.to_string()),
                StepKind::Move(Move { disk, from, to }) => {
                    (own, format!("move({disk}, {from}, {to})"))
                }
                _ => (own, "return".to_owned()),
            };
            let spare = Peg::all(3).find(|peg| ![runner.from, runner.to].contains(peg)).unwrap();
            let line =
                code[step.lines.end - 1].trim().replace("(n,", &format!("({},", runner.disks));
            let line = line.replace("n - 1", &runner.disks.saturating_sub(1).to_string());
            let pegs = [("src", runner.from), ("dst", runner.to), ("spare", spare)];
            let line =
                pegs.iter().fold(line, |line, (name, peg)| line.replace(name, &peg.to_string()));
            assert_eq!(line, expected);
        }
    }
}

#[test]
fn each_call_of_a_tree_stands_over_its_own_moves() {
    for (algorithm, puzzle) in
        served().into_iter().filter(|(one, _)| *one != Algorithm::ThreeStacks)
    {
        let nodes = CallTree::of(Steps::new(algorithm, &puzzle).unwrap()).unwrap().nodes;
        let moves: Vec<_> = nodes.iter().filter(|node| node.played.is_some()).collect();
        assert!(moves.iter().filter_map(|node| node.played).eq(shortest(&puzzle)));
        assert!(moves.iter().enumerate().all(|(at, node)| node.column == at as f64));
        for node in &nodes {
            let during =
                moves.iter().filter(|it| (node.steps.0..=node.steps.1).contains(&it.steps.0));
            let columns: Vec<f64> = during.map(|it| it.column).collect();
            assert_eq!(node.column, columns.iter().sum::<f64>() / columns.len() as f64);
            let parent = node.parent.map(|at| &nodes[at]);
            assert_eq!(parent.map_or(0, |parent| parent.depth + 1), node.depth);
            assert!(
                parent.is_none_or(|it| it.steps.0 < node.steps.0 && node.steps.1 <= it.steps.1)
            );
        }
    }
}
