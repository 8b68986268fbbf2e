use hanoi_puzzle::{Attempt, Reason, Rules, Spec};

use crate::{after, attempts, tower};

#[track_caller]
fn assert_refused(rules: Rules, played: &str, attempt: Attempt, reason: Reason, message: &str) {
    let puzzle = Spec { rules, ..tower(3, 2) }.resolve().unwrap();
    let before = after(&puzzle, played);
    let mut state = before;
    let refusal = puzzle.play_in_session(&mut state, attempt).unwrap_err();
    assert_eq!((refusal.reason(), refusal.to_string().as_str()), (reason, message));
    assert_eq!(state, before);
}

/// Where it can, each case also breaks the rules that come after its own.
#[test]
#[rustfmt::skip]
fn the_first_reason_that_applies_is_given() {
    use Reason::*;
    use Rules::*;
    let named = |disk, from, to| Attempt { disk: Some(disk), from, to };
    assert_refused(Classic, "AB AC BC", named(9, 4, 4), AlreadySolved, "the puzzle is already solved");
    assert_refused(Classic, "", named(9, 4, 4), NoSuchPeg, "there is no peg D: the pegs are A to C");
    assert_refused(Classic, "", named(1, 1, 0), NoSuchPeg, "there is no peg 0: the pegs are A to C");
    assert_refused(Classic, "", named(9, 2, 2), SamePeg, "a move needs two different pegs, and both are B");
    assert_refused(Adjacent, "", named(9, 3, 1), EmptyPeg, "peg C has no disk to move");
    assert_refused(Adjacent, "", named(2, 1, 3), WrongDisk, "the top disk of peg A is disk 1, not disk 2");
    assert_refused(Adjacent, "AB BC", named(2, 1, 3), RouteForbidden, "adjacent rules have no step from A to C: go by way of B");
    assert_refused(Cyclic, "AB", named(1, 2, 1), RouteForbidden, "cyclic rules have no step from B to A: go by way of C");
    assert_refused(Classic, "AB", named(2, 1, 2), LargerOnSmaller, "disk 2 cannot go on disk 1, which is smaller (peg B)");
    assert_refused(Classic, "AB", named(1, 2, 1), ReversesLastMove, "disk 1 cannot go straight back from B to A");
}

#[test]
fn no_reverse_forbids_only_the_exact_inverse() {
    for (allow_reverse, legal) in [(false, "AC BC"), (true, "AC BA BC")] {
        let puzzle = Spec { allow_reverse, ..tower(3, 3) }.resolve().unwrap();
        let found: Vec<_> =
            puzzle.legal_moves(&after(&puzzle, "AB")).map(|m| m.step().into()).collect();
        assert_eq!(attempts(legal), found);
    }
}
