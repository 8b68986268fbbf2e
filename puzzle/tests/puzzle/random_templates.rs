//! Random games through random sentences: the true verdict or a refusal, and never another.

use hanoi_puzzle::grade::grade;
use hanoi_puzzle::notation::ReadOptions;
use hanoi_puzzle::{Attempt, Checker, Outcome, Puzzle, Spec};
use rand::prelude::*;
use rand::rngs::StdRng;

use crate::{guide, tower};

const CASES: u64 = 1500;
const SCRIPTS: [&str; 7] = [
    "klmnpqrstvwxzaeiou",
    "бвгджзклмнпрстуя",
    "βγδζθκλμνξπσφ",
    "بتثجحخدذرزسش",
    "कखगघचछजझटठड",
    "山川森空海星雲雨石花",
    "갸냐댜랴먀뱌샤쟈챠",
];
const NAMES: [[&str; 3]; 8] = [
    ["A", "B", "C"],
    ["a", "b", "c"],
    ["1", "2", "3"],
    ["0", "1", "2"],
    ["X", "Y", "Z"],
    ["T1", "T2", "T3"],
    ["left", "middle", "right"],
    ["src", "aux", "dst"],
];

struct Printer {
    random: StdRng,
    letters: Vec<char>,
    names: [&'static str; 3],
    /// Fixed text, and the slots `{n}`, `{d}`, `{F}` and `{T}`.
    pattern: String,
}

impl Printer {
    fn new(seed: u64) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let (letters, names) = (
            SCRIPTS.choose(&mut random).unwrap().chars().collect(),
            *NAMES.choose(&mut random).unwrap(),
        );
        let mut printer = Self { random, letters, names, pattern: String::new() };
        let mut slots = vec!["{F}", "{T}"];
        for (slot, chance) in [("{d}", 0.7), ("{n}", 0.4)] {
            if printer.random.random_bool(chance) {
                let at = printer.random.random_range(0..=slots.len());
                slots.insert(if printer.random.random() { 0 } else { at }, slot);
            }
        }
        for slot in slots {
            let sign =
                *[" ", " ", " ", ": ", ", ", " - ", " | "].choose(&mut printer.random).unwrap();
            let words = printer.words(1..=2);
            printer.pattern += &format!("{words} {slot}{sign}");
        }
        let ending = printer.words(0..=1);
        printer.pattern += &ending;
        printer
    }

    fn words(&mut self, count: std::ops::RangeInclusive<usize>) -> String {
        let count = self.random.random_range(count);
        let mut word = || {
            (0..self.random.random_range(4..8))
                .map(|_| *self.letters.choose(&mut self.random).unwrap())
                .collect::<String>()
        };
        (0..count).map(|_| word()).collect::<Vec<_>>().join(" ")
    }

    fn lines(&self, moves: &[Attempt]) -> Vec<String> {
        let line = |(step, attempt): (usize, &Attempt)| {
            let numbers = self
                .pattern
                .replace("{n}", &(step + 1).to_string())
                .replace("{d}", &attempt.disk.unwrap().to_string());
            numbers
                .replace("{F}", self.names[attempt.from as usize - 1])
                .replace("{T}", self.names[attempt.to as usize - 1])
        };
        moves.iter().enumerate().map(line).collect()
    }

    /// The lines between a title and a farewell, either of which may be missing.
    fn page(&mut self, lines: &[String]) -> String {
        format!("{}\n{}\n{}", self.words(0..=3), lines.join("\n"), self.words(0..=3))
    }
}

fn puzzle_and_solution(random: &mut StdRng) -> (Puzzle, Vec<Attempt>) {
    let puzzle =
        Spec { allow_reverse: true, ..tower(3, random.random_range(2..=5)) }.resolve().unwrap();
    let moves = guide(&puzzle).solve(&puzzle.start_state()).unwrap().moves();
    (puzzle, moves.map(Attempt::from).collect())
}

fn verdict(puzzle: &Puzzle, text: &str, extract: bool) -> Option<(Outcome, u64)> {
    let mut options = ReadOptions::default();
    options.extract = extract;
    grade(&guide(puzzle), text, &options)
        .unwrap()
        .result
        .ok()
        .map(|judged| (judged.outcome, judged.accepted))
}

#[test]
fn a_random_game_gets_its_true_verdict_or_none() {
    let mut read = 0;
    for seed in 0..CASES {
        let mut printer = Printer::new(seed);
        let random = &mut printer.random;
        let (puzzle, mut moves) = puzzle_and_solution(random);
        let at = random.random_range(1..moves.len());
        match random.random_range(0..6) {
            0 => moves.insert(at, moves[at]),
            1 => moves.truncate(at.max(3)),
            2 => moves[at].to = 6 - moves[at].from - moves[at].to,
            3 => {
                let mut state = puzzle.start_state();
                moves.fill_with(|| {
                    let played = puzzle.legal_moves(&state).choose(random).unwrap();
                    state = state.after(played);
                    played.into()
                });
            }
            _ => {}
        }
        // Numbers do not show where they start until the first or the last peg is named.
        if !moves.iter().any(|attempt| attempt.to == 3) {
            continue;
        }
        let has_disks = printer.pattern.contains("{d}");
        let mut checker = Checker::new(guide(&puzzle));
        checker.feed(
            moves
                .iter()
                .map(|attempt| Attempt { disk: attempt.disk.filter(|_| has_disks), ..*attempt }),
        );
        let truth = (checker.verdict().outcome, checker.verdict().accepted);

        let text = printer.page(&printer.lines(&moves));
        let found = verdict(&puzzle, &text, seed % 2 == 1);
        assert!(
            found.is_none_or(|found| found == truth),
            "seed {seed}: {found:?} for {truth:?}\n{text}"
        );
        read += u64::from(found.is_some());
    }
    assert!(read * 100 >= CASES * 90, "only {read} of {CASES} were read");
}

#[test]
fn a_solution_with_one_spoiled_line_is_never_solved() {
    let mut spoiled = 0;
    for seed in 0..CASES {
        let mut printer = Printer::new(seed);
        let (puzzle, moves) = puzzle_and_solution(&mut printer.random);
        let (mut lines, extract) = (printer.lines(&moves), seed % 2 == 1);
        if verdict(&puzzle, &lines.join("\n"), extract).is_none() {
            continue;
        }
        let (at, denial) = (printer.random.random_range(0..lines.len()), printer.words(1..=2));
        let mut words: Vec<&str> = lines[at].split(' ').collect();
        words.insert(printer.random.random_range(0..=words.len()), &denial);
        let denied = words.join(" ");
        match seed / 2 % 3 {
            0 => drop(lines.remove(at)),
            1 => lines.insert(at, lines[at].clone()),
            _ => lines[at] = denied,
        }
        let text = printer.page(&lines);
        assert!(
            !matches!(verdict(&puzzle, &text, extract), Some((Outcome::Solved, _))),
            "seed {seed}\n{text}"
        );
        spoiled += 1;
    }
    assert!(
        spoiled * 100 >= CASES * 90,
        "only {spoiled} of {CASES} were read before they were spoiled"
    );
}
