//! Whatever the types allow gets an answer or an error, and no panic.

use hanoi_puzzle::grade::{Judgement, grade};
use hanoi_puzzle::notation::{self, Format, ReadOptions, Writer};
use hanoi_puzzle::trace::Trace;
use hanoi_puzzle::{
    Algorithm, Attempt, Certainty, Checker, Disk, Distance, Guide, Move, Moves, Outcome, Peg,
    Puzzle, Refusal, Rules, Spec, State, Step, Verdict,
};

use crate::{attempts, guide, tower};

/// Two disks from A to C, in the notations that look at the board in different ways.
const TEXTS: [&str; 4] = [
    "AB AC BC",
    "Move disk 1 from left to mid\nMove disk 2 from left to right\nMove disk 1 from mid to right",
    "(move d1 d2 peg2)\n(move d2 peg1 peg3)\n(move d1 peg2 d2)",
    "[[2, 1], [], []]\n[[2], [1], []]\n[[], [1], [2]]\n[[], [], [2, 1]]",
];

fn puzzle(pegs: u32, disks: u32) -> Puzzle {
    tower(pegs, disks).resolve().unwrap()
}

fn solution(disks: u32) -> Moves {
    Algorithm::Auto.run(&guide(&puzzle(3, disks)), 0).unwrap().1
}

fn steps() -> impl Iterator<Item = Step> {
    Peg::all(8).flat_map(|from| Peg::all(8).map(move |to| Step { from, to }))
}

/// Each puzzle with each state that has other pegs or disks.
fn mismatches() -> impl Iterator<Item = (Puzzle, State)> {
    let three_pegs = Rules::ALL.map(|rules| Spec { rules, ..tower(3, 2) }.resolve().unwrap());
    let puzzles = three_pegs.into_iter().chain([puzzle(4, 2), puzzle(8, 2), puzzle(5, 30)]);
    let positions = ["1//", "//1", "3,2,1//", "3/2/1", "2,1////", "////2,1", "9,8,7,6,5/4,3//2,1"];
    puzzles.flat_map(move |puzzle| {
        positions.map(|text| (puzzle, State { position: text.parse().unwrap(), last_move: None }))
    })
}

#[test]
fn a_writer_takes_moves_whatever_their_size_hint() {
    let text =
        |moves: &mut dyn Iterator<Item = Move>| Writer::new(Format::Text, 3).moves(moves).to_vec();
    let expected: String = solution(10).map(|played| format!("{played}\n")).collect();
    assert_eq!(text(&mut solution(10)), expected.as_bytes());
    assert_eq!(text(&mut solution(10).take(usize::MAX)), expected.as_bytes());
    // An even number of disks starts in the same way, however many there are.
    assert_eq!(text(&mut solution(64).take(1023)), expected.as_bytes());
}

#[test]
fn a_writer_takes_a_move_off_its_board() {
    let [from, to] = [4, 8].map(|number| Peg::new(number).unwrap());
    let played = Move { disk: Disk::new(64).unwrap(), from, to };
    for pegs in [0, 3, u8::MAX] {
        assert_eq!(Writer::new(Format::Triples, pegs).moves([played].into_iter()), b"[64, 3, 7]");
    }
}

#[test]
fn asking_for_too_many_moves_gives_those_that_are_left() {
    let puzzle = puzzle(3, 2);
    for algorithm in [Algorithm::Auto, Algorithm::Recursive, Algorithm::TaskStack] {
        let (_, mut moves) = algorithm.run(&guide(&puzzle), 0).unwrap();
        assert_eq!(moves.pack(usize::MAX), [0x12, 0x13, 0x23]);
    }
    let (end, mut moves) = Algorithm::Auto.run(&guide(&puzzle), u128::MAX).unwrap();
    assert_eq!((&end, moves.next()), (puzzle.goal(), None));
    assert_eq!(Trace::new(Algorithm::Recursive, &puzzle).unwrap().moves(usize::MAX).len(), 3);
}

#[test]
fn a_state_of_another_puzzle_has_no_distance_and_no_solution() {
    for (puzzle, state) in mismatches() {
        for guide in [guide(&puzzle), Guide::without_table(&puzzle)] {
            assert_eq!(guide.remaining(&state), Distance::Unknown, "{puzzle:?} {state:?}");
            assert_eq!(
                guide.solve(&state).unwrap_err().to_string(),
                "auto serves only positions with the puzzle's own pegs and disks"
            );
        }
    }
}

#[test]
fn a_move_that_is_accepted_in_a_state_of_another_puzzle_is_made() {
    for (puzzle, state) in mismatches() {
        for played in puzzle.legal_moves(&state) {
            assert_eq!(state.after(played).position.top(played.to), Some(played.disk));
        }
    }
}

#[test]
fn a_puzzle_resumed_at_a_state_of_another_is_never_solved() {
    for (puzzle, state) in mismatches() {
        let puzzle = puzzle.resumed_at(state);
        let guide = guide(&puzzle);
        for algorithm in Algorithm::ALL {
            assert!(algorithm.run(&guide, 0).is_err() && Trace::new(algorithm, &puzzle).is_err());
        }
        let mut checker = Checker::new(guide.clone());
        checker.feed(attempts("AB AC BC"));
        assert_ne!(checker.verdict().outcome, Outcome::Solved);
        assert_eq!(checker.verdict().certainty, Certainty::Unknown);

        assert!(notation::read_typed("1 3", &puzzle, None).is_err());
        for (text, extract) in TEXTS.into_iter().flat_map(|text| [(text, false), (text, true)]) {
            let mut options = ReadOptions::default();
            options.extract = extract;
            assert_eq!(grade(&guide, text, &options).unwrap().outcome(), None, "{text}");
        }
    }
}

#[test]
fn a_last_move_that_cannot_have_been_made_still_leaves_a_legal_solution() {
    let starts = ["3,2,1//", "3/2/1", "/3,1/2", "3,2,1///", "3//2/1"];
    for start in starts.map(|text| text.parse().unwrap()) {
        let puzzle = Spec { start: Some(start), ..Spec::default() }.resolve().unwrap();
        for Step { from, to } in steps() {
            let last_move = Some(Move { disk: Disk::new(64).unwrap(), from, to });
            let mut state = State { position: start, last_move };
            for played in guide(&puzzle).solve(&state).unwrap().moves() {
                assert_eq!(puzzle.play(&mut state, played.into()), Ok(played), "{last_move:?}");
            }
            assert!(puzzle.is_solved(&state));
        }
    }
}

#[test]
fn options_that_were_never_checked_read_the_right_moves_or_none() {
    let puzzle = puzzle(3, 2);
    let names = [vec![String::new()], (0..300).map(|number| format!("name{number}")).collect()];
    for text in TEXTS {
        let pegs = |options: &ReadOptions| {
            let list = notation::read_with(text, &puzzle, options).ok()?;
            Some(list.attempts().map(|read| Attempt { disk: None, ..read }).collect::<Vec<_>>())
        };
        let mut options = ReadOptions::default();
        assert_eq!(pegs(&options), Some(attempts("AB AC BC")), "{text}");
        (options.extract, options.answer_after) = (true, Some(String::new()));
        assert_eq!(pegs(&options), None, "{text}");

        for names in &names {
            let mut options = ReadOptions::default();
            options.peg_names = names.clone();
            // Boards name no pegs.
            let expected = text.starts_with('[').then(|| attempts("AB AC BC"));
            assert_eq!(pegs(&options), expected, "{text}");
        }
    }
}

#[test]
fn a_refusal_of_any_two_pegs_has_a_message() {
    for Step { from, to } in steps() {
        let message = Refusal::RouteForbidden { rules: Rules::Cyclic, from, to }.to_string();
        let way = Peg::parse(&message[message.len() - 1..], 3).unwrap();
        assert!(way != from && way != to, "{message}");
    }
}

#[test]
fn a_verdict_on_the_most_moves_becomes_a_judgement() {
    let verdict = Verdict { accepted: u64::MAX, ..Checker::new(guide(&puzzle(3, 2))).verdict() };
    assert_eq!(Judgement::from(verdict).accepted, u64::MAX);
}
