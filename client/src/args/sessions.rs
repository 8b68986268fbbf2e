//! The arguments of the commands that solve, play and set work.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use hanoi_proto::v1::SessionStatus;
use hanoi_puzzle::{Algorithm, notation};

use super::algorithm;
use crate::puzzle_args::PuzzleArgs;
use crate::reader_args::ReaderArgs;

#[derive(Args, Debug)]
pub struct Id {
    /// The session's id
    pub id: String,
}

#[derive(Args, Debug)]
pub struct New {
    /// Make it for this name in the server's tokens file; may be repeated; needs an admin's token
    #[arg(long = "for", value_name = "NAME")]
    pub owners: Vec<String>,
    /// Make one for every name in the tokens file; needs an admin's token
    #[arg(long, conflicts_with = "owners")]
    pub for_all: bool,
    #[command(flatten)]
    pub session: NewSession,
}

#[derive(Args, Debug)]
pub struct NewSession {
    /// Text to know the session by
    #[arg(long, value_name = "TEXT")]
    pub label: Option<String>,
    /// Let anyone with a token move and undo
    #[arg(long)]
    pub shared: bool,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Assign {
    /// What the work is known by
    #[arg(long, value_name = "TEXT")]
    pub label: String,
    /// Set it only for this name; may be repeated [default: everyone who is not an admin]
    #[arg(long = "for", value_name = "NAME")]
    pub names: Vec<String>,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Results {
    /// The label of the work
    #[arg(long, value_name = "TEXT")]
    pub label: String,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    pub csv: bool,
}

#[derive(Args, Debug)]
pub struct Unassign {
    /// The label of the work
    #[arg(long, value_name = "TEXT")]
    pub label: String,
    /// Do not ask, as it does on a terminal if anyone has started
    #[arg(short, long)]
    pub yes: bool,
    /// Only say how much work it would delete
    #[arg(long, conflicts_with = "yes")]
    pub dry_run: bool,
}

#[derive(Args, Debug)]
pub struct List {
    /// Only this name's sessions; another's needs an admin's token
    #[arg(long, value_name = "NAME")]
    pub owner: Option<String>,
    /// Everyone's sessions; needs an admin's token
    #[arg(long, conflicts_with = "owner")]
    pub all: bool,
    /// Only sessions with exactly this label
    #[arg(long, value_name = "TEXT")]
    pub label: Option<String>,
    /// Only sessions with this status
    #[arg(long, ignore_case = true)]
    pub status: Option<Status>,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
}

#[derive(Args, Debug)]
pub struct Move {
    /// The session's id
    pub id: String,
    /// Moves such as AC, A C, a-c, 1 3 or left mid
    #[arg(value_name = "MOVE", required_unless_present = "file")]
    pub moves: Vec<String>,
    /// Read the moves from a file, in any notation that check reads; - is standard input
    #[arg(long, conflicts_with = "moves")]
    pub file: Option<PathBuf>,
    /// Play only if the session is at this revision
    #[arg(long, value_name = "R")]
    pub expect_revision: Option<u64>,
    #[command(flatten)]
    pub reader: ReaderArgs,
}

#[derive(Args, Debug)]
pub struct Undo {
    /// The session's id
    pub id: String,
    /// How many moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub count: u64,
    /// Undo only if the session is at this revision
    #[arg(long, value_name = "R")]
    pub expect_revision: Option<u64>,
}

#[derive(Args, Debug)]
pub struct History {
    /// The session's id
    pub id: String,
    /// How to write the moves [default: text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
}

#[derive(Args, Debug)]
pub struct Watch {
    /// The session's id
    pub id: String,
    /// Print every revision after this one, in place of starting from the current state
    #[arg(long, value_name = "R")]
    pub after_revision: Option<u64>,
}

#[derive(Args, Debug)]
pub struct Solve {
    /// Solve this session from where it stands, and leave it unchanged
    #[arg(long, value_name = "ID", conflicts_with = "puzzle")]
    pub session: Option<String>,
    /// How to find the moves; only auto serves every puzzle, and only auto can skip
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = algorithm(Algorithm::ALL))]
    pub algorithm: Algorithm,
    /// How to write the moves [default: text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Pass over the first K moves; any number takes the same time
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub skip: u128,
    /// Print at most N moves
    #[arg(long, value_name = "N")]
    pub limit: Option<u128>,
    /// Print the number of moves, in place of the moves
    #[arg(long)]
    pub length: bool,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Play {
    /// The session to join [default: a new one]
    #[arg(conflicts_with_all = ["puzzle", "label", "shared"])]
    pub id: Option<String>,
    /// Join your own unfinished session that changed last; with --label, your set work of that label
    #[arg(long = "continue", conflicts_with_all = ["id", "puzzle", "shared"])]
    pub continues: bool,
    #[command(flatten)]
    pub new: NewSession,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Status {
    Playing,
    Solved,
    #[value(name = "dead_end", alias = "dead-end")]
    DeadEnd,
}

impl From<Status> for SessionStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Playing => Self::Playing,
            Status::Solved => Self::Solved,
            Status::DeadEnd => Self::DeadEnd,
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    /// Move disk 1 from A to C
    Text,
    /// move 1 from left to mid, and at the end the count; for three pegs
    Named,
    /// The count, then 1 3 a line
    Pairs,
    /// [[1, 0, 2], ...]: disk, from and to, with pegs from 0
    Triples,
    /// One byte a move: from << 4 | to
    Bytes,
}

impl From<Format> for notation::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Named => Self::Named,
            Format::Pairs => Self::Pairs,
            Format::Triples => Self::Triples,
            Format::Bytes => Self::Bytes,
        }
    }
}
