//! Marking programs, which are simulated here. The client's tests run real ones.

use hanoi_puzzle::Spec;
use hanoi_puzzle::mark::{Diagnosis, End, Marker, Marks};
use hanoi_puzzle::notation::ReadOptions;
use rand::prelude::*;

use crate::{guide, tower};

/// The disk, and the indexes of the two pegs.
type Printed = (i32, usize, usize);

/// A sentence with the slots `#` for the step, `$d`, `$f` and `$t`; the pegs; and what comes first.
const WORDINGS: [(&str, [&str; 3], &str); 14] = [
    ("Move disk $d from $f to $t", ["A", "B", "C"], ""),
    ("$f -> $t", ["A", "B", "C"], "Enter the number of disks: "),
    ("$f $t", ["1", "2", "3"], ""),
    ("$f $t", ["0", "1", "2"], "Enter number of disks: "),
    ("$d $f $t", ["A", "B", "C"], "n? "),
    ("($f, $t)", ["0", "1", "2"], ""),
    ("Step #: $f to $t", ["left", "middle", "right"], "Tower of Hanoi\n"),
    ("Zug #: Scheibe $d von $f nach $t", ["A", "B", "C"], "Wie viele Scheiben? "),
    ("Siirra kiekko $d tangosta $f tankoon $t", ["1", "2", "3"], ""),
    ("Pindahkan cakram $d dari $f ke $t", ["X", "Y", "Z"], ""),
    ("[INFO] shifted plate $d: $f => $t", ["source", "aux", "target"], ""),
    ("Take the top ring off rod $f and drop it on rod $t, please", ["A", "B", "C"], ""),
    ("将第$d个盘子从$f移动到$t", ["A", "B", "C"], ""),
    ("#. hop $f $t", ["0", "1", "2"], ""),
];

/// The usual recursion, with a field for each thing that a student may get wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Program {
    /// The source, the target and the spare of the outermost call.
    pegs: [usize; 3],
    /// Where each recursive call takes those from.
    calls: [[usize; 3]; 2],
    /// Which two of them are printed.
    printed: [usize; 2],
    /// It returns at this size or below.
    base: i32,
    /// How much smaller each call is.
    falls: [i32; 2],
    /// How many of the two calls come before the move.
    move_after: usize,
    disk_offset: i32,
    size_offset: i32,
    fixed_size: Option<i32>,
    /// How often the whole solver runs.
    repeats: usize,
}

const RIGHT: Program = Program {
    pegs: [0, 2, 1],
    calls: [[0, 2, 1], [2, 1, 0]],
    printed: [0, 1],
    base: 0,
    falls: [1, 1],
    move_after: 1,
    disk_offset: 0,
    size_offset: 0,
    fixed_size: None,
    repeats: 1,
};

impl Program {
    fn solve(&self, n: i32, pegs: [usize; 3], moves: &mut Vec<Printed>) {
        for place in (0..3).filter(|_| n > self.base) {
            if place == self.move_after {
                moves.push((n + self.disk_offset, pegs[self.printed[0]], pegs[self.printed[1]]));
            }
            if place < 2 {
                self.solve(n - self.falls[place], self.calls[place].map(|at| pegs[at]), moves);
            }
        }
    }

    fn output(&self, disks: i32, (sentence, names, title): (&str, [&str; 3], &str)) -> String {
        let mut moves = Vec::new();
        self.solve(self.fixed_size.unwrap_or(disks + self.size_offset), self.pegs, &mut moves);
        let line = |(step, (disk, from, to)): (usize, Printed)| {
            let line = sentence.replace('#', &step.to_string()).replace("$d", &disk.to_string());
            line.replace("$f", names[from]).replace("$t", names[to]) + "\n"
        };
        title.to_owned() + &(1..).zip(moves.repeat(self.repeats)).map(line).collect::<String>()
    }

    fn marks(&self, wording: (&str, [&str; 3], &str)) -> Marks {
        marks(|disks| (self.output(disks, wording), End::Exited))
    }
}

fn marks(run: impl Fn(i32) -> (String, End)) -> Marks {
    let mut marker = Marker::new(ReadOptions::default());
    for disks in (1..=6).rev() {
        let puzzle = Spec { allow_reverse: true, ..tower(3, disks as u32) }.resolve().unwrap();
        let (output, end) = run(disks);
        marker.add(&guide(&puzzle), &output, end, "Trace:\n  line 3\nNameError: x").unwrap();
    }
    marker.finish()
}

/// Each mistake that has a name, with words that its feedback must have.
fn mistakes() -> Vec<(Program, Diagnosis, &'static str)> {
    let mut all = vec![
        (
            Program { pegs: [0, 1, 2], ..RIGHT },
            Diagnosis::WrongGoal,
            "With 1 disk, the tower ends on peg B",
        ),
        (
            Program { base: 1, ..RIGHT },
            Diagnosis::NoBaseMove,
            "With 1 disk, the program prints no moves",
        ),
    ];
    all.extend(
        [2, 3]
            .map(|repeats| (Program { repeats, ..RIGHT }, Diagnosis::DoesNotStop, "after 1 move")),
    );
    all.extend((2..8).map(|size| {
        (Program { fixed_size: Some(size), ..RIGHT }, Diagnosis::FixedSize, "at every size")
    }));
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for (call, words) in
            ["The first recursive call", "The second recursive call"].into_iter().enumerate()
        {
            let mut program = RIGHT;
            program.calls[call] = order;
            all.extend((program != RIGHT).then_some((program, Diagnosis::SwappedArguments, words)));
        }
    }
    all
}

#[test]
fn a_right_program_solves_every_size_in_any_wording() {
    for wording in WORDINGS {
        for marks in [RIGHT, Program { disk_offset: -1, ..RIGHT }].map(|it| it.marks(wording)) {
            assert_eq!(
                (marks.solved, marks.diagnosis),
                (6, None),
                "{wording:?}: {}",
                marks.feedback
            );
        }
    }
}

#[test]
fn each_mistake_is_named_in_any_wording() {
    let mut misses = Vec::new();
    for (program, diagnosis, words) in mistakes() {
        for wording in WORDINGS {
            let marks = program.marks(wording);
            let is_named = marks.diagnosis == Some(diagnosis) && marks.feedback.contains(words);
            misses.extend((!is_named).then(|| {
                format!("{diagnosis:?} {:?} {wording:?}: {}", program.calls, marks.feedback)
            }));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

/// A name is right just if a program with that very mistake prints the same at every size.
#[test]
fn a_random_planted_bug_is_never_given_a_wrong_name() {
    let (mut random, mut named) = (StdRng::seed_from_u64(1883), 0);
    for _ in 0..400 {
        let (mut program, wording) = (RIGHT, *WORDINGS.choose(&mut random).unwrap());
        for _ in 0..random.random_range(1..=2) {
            let (call, place, peg) =
                (random.random_range(0..2), random.random_range(0..3), random.random_range(0..3));
            match random.random_range(0..12) {
                0 => program.pegs.shuffle(&mut random),
                1 => program.calls[call].shuffle(&mut random),
                2 => program.calls[call][place] = peg,
                3 => program.calls.swap(0, 1),
                4 => program.printed[call] = peg,
                5 => program.base = random.random_range(-1..=2),
                6 => program.falls[call] = 2,
                7 => program.move_after = place,
                8 => program.disk_offset = [-1, 1][call],
                9 => program.size_offset = random.random_range(-2..=2),
                10 => program.fixed_size = Some(random.random_range(1..8)),
                _ => program.repeats = 2,
            }
        }
        let Some(diagnosis) = program.marks(wording).diagnosis else { continue };
        // Counting the disks from 0 is a notation, and no mistake.
        let lowest = program.base + 1 + program.disk_offset;
        program.disk_offset += i32::from(lowest == 0);
        let is_alike = |other: &Program| {
            (1..=6).all(|n| other.output(n, wording) == program.output(n, wording))
        };
        let goes_on = |n| program.output(n, wording).starts_with(&RIGHT.output(n, wording));
        let is_right =
            mistakes().iter().any(|(other, name, _)| *name == diagnosis && is_alike(other))
                || diagnosis == Diagnosis::DoesNotStop && (1..=6).all(goes_on);
        assert!(is_right, "{diagnosis:?} for {program:?}, {wording:?}");
        named += 1;
    }
    assert!(named > 40, "{named}");
}

#[test]
fn how_a_run_ends_is_no_mistake_in_its_moves() {
    let right = |disks| RIGHT.output(disks, WORDINGS[0]);
    let slow = marks(|n| {
        if n < 5 { (right(n), End::Exited) } else { (right(n)[..130].into(), End::TimedOut) }
    });
    assert_eq!((slow.solved, slow.diagnosis), (4, None));
    assert!(
        slow.feedback
            .starts_with("With 5 disks, the program runs out of time after 5 legal moves.")
    );
    let crash = marks(|_| (String::new(), End::Crashed));
    assert_eq!(crash.diagnosis, None);
    assert!(
        crash.feedback.contains("crashes after 0 legal moves: NameError: x."),
        "{}",
        crash.feedback
    );
    let late = marks(|n| (right(n), End::Crashed));
    assert!(late.solved == 6 && late.feedback.contains("an error after its last move"));
    let hangs = marks(|n| (right(n), End::TimedOut));
    assert_eq!((hangs.solved, hangs.diagnosis), (0, Some(Diagnosis::DoesNotStop)));
}

#[test]
fn a_base_case_may_have_words_of_its_own() {
    let output = |n| {
        RIGHT
            .output(n, WORDINGS[6])
            .replace("Siirra kiekko 1 tangosta", "Ja nyt vain kiekko 1 tangosta")
    };
    assert_eq!(marks(|n| (output(n), End::Exited)).solved, 6);
}

#[test]
fn feedback_on_an_unreadable_list_points_at_its_likely_cause() {
    for (program, words) in [
        (Program { base: 2, ..RIGHT }, "at other sizes, so look at its base case"),
        (Program { base: -1, ..RIGHT }, "names no disk of the puzzle"),
        (Program { printed: [1, 0], ..RIGHT }, "move 1 is illegal if its first peg is the source"),
    ] {
        let feedback = program.marks(WORDINGS[7]).feedback;
        assert!(feedback.contains(words), "{feedback}");
    }
    let feedback = marks(|_| ("Hello there\n".to_owned(), End::Exited)).feedback;
    assert!(feedback.contains("such as \"Hello there\""), "{feedback}");
}
