use hanoi_puzzle::{Attempt, Certainty, Checker, Distance, Outcome, Reason, Rules, Spec, Verdict};

use crate::{attempts, between, guide, tower};

fn verdict(spec: &Spec, moves: Vec<Attempt>) -> Verdict {
    let mut checker = Checker::new(guide(&spec.resolve().unwrap()));
    moves.chunks(3000).for_each(|chunk| checker.feed(chunk.iter().copied()));
    checker.verdict()
}

fn solution(spec: &Spec) -> Vec<Attempt> {
    let puzzle = spec.resolve().unwrap();
    guide(&puzzle).solve(&puzzle.start_state()).unwrap().moves().map(Attempt::from).collect()
}

#[test]
fn moves_after_a_refusal_do_not_count() {
    let found = verdict(&tower(3, 2), attempts("AB AB AC BC"));
    assert_eq!((found.outcome, found.accepted), (Outcome::Illegal, 1));
    assert_eq!(found.refusal.unwrap().reason(), Reason::LargerOnSmaller);
    assert_eq!(found.remaining, Distance::Exact(2));
}

#[test]
fn a_list_is_judged_where_it_ends() {
    let found = verdict(&tower(3, 1), attempts("AC CB"));
    assert_eq!((found.outcome, found.first_detour), (Outcome::Unfinished, Some(2)));
}

#[test]
fn either_of_two_shortest_paths_is_no_detour() {
    for moves in ["AB CA BC", "CB AC BA"] {
        let spec = between(Rules::Classic, "2//1", "1//2");
        let found = verdict(&spec, attempts(moves));
        assert_eq!((found.accepted, found.first_detour), (3, None));
    }
}

#[test]
fn the_first_detour_is_found_anywhere_in_a_long_list() {
    let spec = Spec { allow_reverse: true, ..tower(3, 13) };
    for at in [1, 1023, 1024, 1025, 3000, 8191] {
        let mut moves = solution(&spec);
        let last = moves[at - 1];
        moves.splice(at..at, [Attempt::between(last.to, last.from), last]);
        let found = verdict(&spec, moves);
        assert_eq!((found.outcome, found.first_detour), (Outcome::Solved, Some(at as u64 + 1)));
    }
}

#[test]
fn past_the_table_only_a_shortest_list_is_known_to_have_no_detour() {
    for (pegs, certainty) in [(4, Certainty::Exact), (5, Certainty::Presumed)] {
        let spec = Spec { allow_reverse: true, ..tower(pegs, 20) };
        assert_eq!(verdict(&spec, solution(&spec)).certainty, certainty);

        let longer = verdict(&spec, [attempts("AB BA"), solution(&spec)].concat());
        assert_eq!((longer.outcome, longer.first_detour), (Outcome::Solved, None));
        assert_eq!(longer.certainty, Certainty::Unknown);
    }
}
