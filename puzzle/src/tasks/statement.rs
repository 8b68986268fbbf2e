//! A puzzle, put in words. No line of it can be read as a move.

use super::format::AnswerFormat;
use crate::piece::Peg;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::rules::Rules;

/// The rules that are in force, and both positions.
pub fn statement(puzzle: &Puzzle) -> String {
    statement_for(puzzle, AnswerFormat::Moves)
}

/// The same, with the pegs named as `format` names them.
pub(super) fn statement_for(puzzle: &Puzzle, format: AnswerFormat) -> String {
    let disks = match puzzle.disks() {
        1 => "There is one disk, numbered 1.".to_owned(),
        count => format!(
            "There are {count} disks, numbered by size: 1 is the smallest and {count} the largest."
        ),
    };
    format!(
        "Solve this Tower of Hanoi puzzle. There are {} pegs in a row, named {}. {disks}\n\n\
         Rules:\n{}\n\n\
         Each peg's disks are listed from the bottom up.\n\n\
         Start:\n{}\n\n\
         Goal:\n{}",
        puzzle.pegs(),
        peg_names(puzzle, format),
        rules(puzzle),
        rows(puzzle.start(), format),
        rows(puzzle.goal(), format),
    )
}

pub(super) fn peg_names(puzzle: &Puzzle, format: AnswerFormat) -> String {
    Peg::all(puzzle.pegs()).map(|peg| format.peg_name(peg)).collect::<Vec<_>>().join(", ")
}

/// A line for each rule.
pub(super) fn rules(puzzle: &Puzzle) -> String {
    let steps = match puzzle.rules() {
        Rules::Classic => "A disk may go to any other peg.",
        Rules::Adjacent => {
            "A disk may go only to a neighbouring peg, never straight between the two outer pegs."
        }
        Rules::Cyclic => {
            "A disk may go only to the next peg on its right or, if it is on the last peg, round to the first."
        }
    };
    // Cyclic rules have no step that could undo another.
    let reverses = match puzzle.allow_reverse() || puzzle.rules() == Rules::Cyclic {
        true => "",
        false => {
            "\n- A move may not reverse the one just before it, by taking the same disk straight back."
        }
    };
    format!(
        "- A move takes the top disk off one peg, and puts it on top of another peg.\n\
         - A disk may never rest on a smaller disk.\n\
         - {steps}{reverses}"
    )
}

/// `Peg A: [3, 2]`, and a like line for each other peg.
pub(super) fn rows(position: &Position, format: AnswerFormat) -> String {
    let row = |peg| format!("Peg {}: {}", format.peg_name(peg), stack(position, peg));
    Peg::all(position.pegs()).map(row).collect::<Vec<_>>().join("\n")
}

/// `[[3, 2], [], [1]]`.
pub(super) fn lists(position: &Position) -> String {
    let stacks: Vec<String> = Peg::all(position.pegs()).map(|peg| stack(position, peg)).collect();
    format!("[{}]", stacks.join(", "))
}

fn stack(position: &Position, peg: Peg) -> String {
    let disks: Vec<String> = position.stack(peg).map(|disk| disk.to_string()).collect();
    format!("[{}]", disks.join(", "))
}
