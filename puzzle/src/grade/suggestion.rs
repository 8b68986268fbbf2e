//! Options under which the same text would be read, or solved. None changes a verdict.

use crate::notation::{self, Cause, DiskNumbers, MoveList, Notation, ReadOptions, Replay};
use crate::piece::MAX_DISKS;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::referee::Reason;
use crate::rules::Rules;
use crate::state::State;
use crate::text::counted;

/// Trying an option means reading the text again, which a longer one is spared.
const LONGEST_REREAD: usize = 64 << 20;
/// A text with more letters than this is no list of bare numbers.
const LONGEST_TITLE: usize = 200;
/// Another numbering of the disks shows within this many moves.
const NUMBERING_WINDOW: usize = 1 << 16;

/// An option to try. Several with the same message are alternatives.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// Its key in a record, such as `disk_numbers`.
    pub option: &'static str,
    /// Its value, unless only the caller can know that.
    pub value: Option<String>,
    /// What speaks for it.
    pub message: String,
}

#[derive(Default)]
struct Suggestions(Vec<Suggestion>);

impl Suggestions {
    fn add(&mut self, option: &'static str, value: Option<&str>, message: impl Into<String>) {
        self.0.push(Suggestion {
            option,
            value: value.map(str::to_owned),
            message: message.into(),
        });
    }
}

/// Other ways to read the text.
pub(super) fn for_reading(
    puzzle: &Puzzle,
    text: &str,
    options: &ReadOptions,
    moves: &MoveList,
    cause: Option<Cause>,
) -> Vec<Suggestion> {
    let mut found = Suggestions::default();
    let reread = |change: &dyn Fn(&mut ReadOptions)| {
        let mut options = ReadOptions { all_answers: false, ..options.clone() };
        change(&mut options);
        let list = (text.len() <= LONGEST_REREAD)
            .then(|| notation::read_with(text, puzzle, &options).ok())??;
        Some(Replay::of(puzzle, list.attempts()))
    };
    let replay = Replay::of(puzzle, moves.attempts().take(NUMBERING_WINDOW));
    let has_wrong_disk =
        replay.refusal.is_some_and(|refusal| refusal.reason() == Reason::WrongDisk);

    if has_wrong_disk
        || matches!(cause, Some(Cause::UnknownDisk | Cause::Ambiguous | Cause::BoardsSkip))
    {
        let numberings = [
            (DiskNumbers::FromOne, "the disks seem to count from 1"),
            (DiskNumbers::FromZero, "the disks seem to count from 0"),
            (DiskNumbers::LargestFirst, "disk 1 seems to be the largest"),
            (DiskNumbers::Ignore, "the pegs are right, and only the disks' numbers are not"),
        ];
        let helps = |numbering, replay: Replay| {
            replay.solves(puzzle, true)
                || replay.solves(puzzle, false)
                || cause == Some(Cause::UnknownDisk)
                    && replay.accepted > 0
                    && (numbering != DiskNumbers::Ignore || replay.refusal.is_none())
        };
        let mut others =
            numberings.into_iter().filter(|(numbering, _)| *numbering != options.disk_numbers);
        if let Some((numbering, why)) = others.find(|(numbering, _)| {
            reread(&|options| options.disk_numbers = *numbering)
                .is_some_and(|replay| helps(*numbering, replay))
        }) {
            found.add("disk_numbers", Some(numbering.into()), why);
        }
    }
    if cause == Some(Cause::UnknownDisk) && found.0.is_empty() && options.disk_names.is_empty() {
        let letters: Vec<String> =
            ('a'..='z').take(puzzle.disks().into()).map(String::from).collect();
        if reread(&|options| options.disk_names.clone_from(&letters)).is_some() {
            found.add(
                "disk_names",
                Some(&letters.join(",")),
                "the disks have letters, and `a` may be the smallest",
            );
        }
    }
    match cause {
        None => {}
        Some(Cause::UnknownPegNames) => {
            let why = "the pegs have names that the reader does not know";
            found.add("peg_names", None, why);
            if puzzle.rules() == Rules::Classic
                && reread(&|options| options.to_any = true).is_some()
            {
                found.add("to", Some("any"), why);
            }
        }
        Some(cause) => {
            let is_auto =
                options.notation == Notation::Auto && options.template.is_none() && !options.strict;
            let notations = [
                (Notation::GymStates, "the rows may be states"),
                (Notation::GymActions, "the numbers may be actions"),
            ];
            let is_numbers =
                text.bytes().filter(u8::is_ascii_alphabetic).nth(LONGEST_TITLE).is_none();
            let plays = |notation| {
                reread(&|options| options.notation = notation)
                    .is_some_and(|replay| replay.refusal.is_none() && replay.accepted > 2)
            };
            if let Some((notation, why)) = notations
                .into_iter()
                .find(|(notation, _)| is_auto && is_numbers && plays(*notation))
            {
                found.add("notation", Some(notation.into()), why);
            } else if !options.is_reply() && extract_judges_all(puzzle, text, options) {
                found.add("extract", Some("true"), "there is a list of moves among the other text");
            } else if found.0.is_empty()
                && is_auto
                && !options.extract
                && matches!(cause, Cause::Ambiguous | Cause::Unclear)
            {
                found.add("template", None, "a template says which value is which");
            }
        }
    }
    found.0
}

/// Whether `extract` would read the text, and leave no part of its list out.
fn extract_judges_all(puzzle: &Puzzle, text: &str, options: &ReadOptions) -> bool {
    text.len() <= LONGEST_REREAD && {
        let mut options = options.clone();
        options.extract = true;
        let read = notation::read_text(text, puzzle, &options);
        read.answer.error.is_none() && read.is_clear
    }
}

/// The puzzle that `moves` do solve, if it differs only in size, goal or the no-reverse rule.
pub(super) fn for_puzzle(puzzle: &Puzzle, to_any: bool, moves: &MoveList) -> Vec<Suggestion> {
    let mut found = Suggestions::default();
    let mut other = Puzzle { allow_reverse: true, ..*puzzle };
    let towers = puzzle.start().tower_peg().zip(puzzle.goal().tower_peg());
    if let Some((from, to)) = towers {
        let sized = |disks| {
            let start =
                State { position: Position::tower(puzzle.pegs(), disks, from), last_move: None };
            Puzzle { start, goal: Position::tower(puzzle.pegs(), disks, to), ..other }
        };
        // Under the tallest tower, the disks that have left its peg show how many there are.
        let left =
            Replay::of(&sized(MAX_DISKS), moves.attempts()).state.position.stack(from).count();
        other = sized((MAX_DISKS - left as u8).max(1));
    }
    let replay = Replay::of(&other, moves.attempts());
    let ends_well = replay.solves(&other, to_any);
    let tower = replay
        .state
        .position
        .tower_peg()
        .filter(|_| replay.solves(&other, true) && puzzle.goal().tower_peg().is_some());
    // The start of any long solution solves a smaller puzzle, and one move proves nothing.
    let is_a_start = other.disks() < puzzle.disks() && (!ends_well || replay.accepted < 2);
    if !ends_well && tower.is_none() || is_a_start {
        return found.0;
    }
    if other.disks() != puzzle.disks() {
        found.add(
            "disks",
            Some(&other.disks().to_string()),
            format!("these moves are for {}", counted(other.disks(), "disk")),
        );
    }
    if let Some(peg) = tower.filter(|_| !ends_well) {
        let why = format!("the tower ends on {peg}");
        found.add("to", Some(&peg.to_string()), &why);
        if puzzle.rules() == Rules::Classic {
            found.add("to", Some("any"), why);
        }
    }
    other.allow_reverse = puzzle.allow_reverse();
    if Replay::of(&other, moves.attempts()).refusal.is_some() {
        found.add("allow_reverse", Some("true"), "only the no-reverse rule stands in the way");
    }
    found.0
}
