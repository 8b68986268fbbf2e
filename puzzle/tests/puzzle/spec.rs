use hanoi_puzzle::{Attempt, Peg, Position, Rules, Spec};

use crate::{between, tower};

fn ends(spec: Spec) -> String {
    match spec.resolve() {
        Ok(puzzle) => format!("{} to {}", puzzle.start(), puzzle.goal()),
        Err(error) => error.to_string(),
    }
}

#[test]
fn defaults_are_filled_in() {
    let start = |text: &str| Spec { start: text.parse().ok(), ..Spec::default() };
    assert_eq!(ends(Spec::default()), "3,2,1// to //3,2,1");
    assert_eq!(ends(Spec { from: Some(Peg::C), ..tower(3, 1) }), "//1 to 1//");
    assert_eq!(ends(Spec { from: Some(Peg::C), ..tower(4, 1) }), "//1/ to ///1");
    assert_eq!(ends(start("2 / / 1 /")), "2//1/ to ///2,1");
    assert_eq!(ends(start("//2 1")), "//2,1 to 2,1//");
}

#[test]
fn an_illegal_position_names_the_disk() {
    let error = |text: &str| text.parse::<Position>().unwrap_err().to_string();
    assert_eq!(error("3//1"), "disk 2 is missing");
    assert_eq!(error("//"), "disk 1 is missing");
    assert_eq!(error("2,1/2/"), "disk 2 is there twice");
    assert!(error("3/1,2/").starts_with("disk 2 is on disk 1, which is smaller (peg B)"));
    assert!(error("65//").starts_with("\"65\" is not a disk"));
    assert!(error("1,0//").starts_with("\"0\" is not a disk"));
    assert!(error("2/1").ends_with("this has 2"));
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    let classic = |start, goal| between(Rules::Classic, start, goal);
    let last =
        |from, to| Spec { last_move: Some(Attempt::between(from, to)), ..classic("2/1/", "//2,1") };
    let cases = [
        (tower(3, 0), "cannot have 0 disks"),
        (tower(3, 65), "cannot have 65 disks"),
        (tower(9, 3), "cannot have 9 pegs"),
        (classic("2,1//", "//3,2,1"), "disk 3 is missing from the start"),
        (Spec { disks: Some(1), ..classic("2,1//", "//2,1") }, "disk 2 is in the start"),
        (classic("1//", "///1"), "the goal has 4 pegs"),
        (classic("2,1///", "//2/1"), "must be a tower"),
        (Spec { rules: Rules::Cyclic, ..tower(4, 3) }, "need classic rules"),
        (Spec { to: Peg::new(4), ..tower(3, 3) }, "no peg D"),
        (Spec { scramble: Some(1), ..classic("1//", "//1") }, "either start or scramble"),
        (Spec { scramble: Some(1), ..tower(4, 13) }, "up to 12 disks"),
        (last(2, 1), "last move cannot have led"),
        (last(1, 3), "last move cannot have led"),
        (last(4, 2), "last move cannot have led"),
    ];
    for (spec, expected) in cases {
        let error = spec.resolve().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

/// These values are a promise to users. They come from the description in `docs/rules.md`.
#[test]
fn a_seed_always_gives_the_same_start() {
    let start = |seed, pegs, disks| {
        Spec { scramble: Some(seed), ..tower(pegs, disks) }.resolve().unwrap().start().to_string()
    };
    assert_eq!(start(0, 3, 8), "7,3/8,6,5,4/2,1");
    assert_eq!(start(42, 3, 20), "18,17,15,3,2,1/20,19,16,14,12,9,7/13,11,10,8,6,5,4");
    assert_eq!(start(u64::MAX, 5, 10), "5,4,2/10,8,6,3/7,1//9");
    assert!((0..100).all(|seed| start(seed, 3, 1) != "//1"));
}
