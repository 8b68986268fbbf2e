//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use hanoi_client::remote::DEFAULT_SERVER;
use hanoi_proto::v1::SessionStatus;
use hanoi_puzzle::Algorithm;
use hanoi_puzzle::notation;
use hanoi_puzzle::tasks::{AnswerFormat, MOST_SAMPLES, Split};
use serde_json::{Map, Value};

use crate::puzzle_args::{PuzzleArgs, TaskPuzzleArgs, range};
use crate::reader_args::{ReaderArgs, one_of};

/// Play, solve and check the Tower of Hanoi.
#[derive(Debug, Parser)]
#[command(
    name = "hanoi",
    version,
    max_term_width = 100,
    after_help = "Examples:
  hanoi play --local
  hanoi solve --local -n 4
  hanoi check --local -n 4 moves.txt

Exit codes: 0 done; 1 the referee said no; 2 wrong usage or unreadable input; 3 no server, or it
turned the call down."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Global")]
pub struct Global {
    /// The server, with or without http:// or https://; or several on one database, as A,B,C
    #[arg(long, global = true, env = "HANOI_SERVER", value_name = "ADDR", default_value = DEFAULT_SERVER)]
    pub server: String,
    /// Run a server inside this process; for any command that names no session
    #[arg(long, global = true)]
    pub local: bool,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Your secret, for a server with tokens
    #[arg(long, global = true, env = "HANOI_TOKEN", value_name = "SECRET", hide_env_values = true)]
    pub token: Option<String>,
    /// Use TLS, and trust this certificate (PEM)
    #[arg(long, global = true, env = "HANOI_CA_CERT", value_name = "FILE")]
    pub ca_cert: Option<PathBuf>,
    /// The token came from `hanoi login`.
    #[arg(skip)]
    pub is_logged_in: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play in the terminal
    #[command(
        after_help = "Examples:\n  hanoi play --local -n 5\n  hanoi play $id\n  hanoi play --continue"
    )]
    Play(Play),
    /// Print a shortest solution
    #[command(
        after_help = "Examples:\n  hanoi solve -n 4 --rules adjacent\n  hanoi solve -n 64 --skip 10000000000000000000 --limit 3"
    )]
    Solve(Solve),
    /// Judge lists of moves
    #[command(
        after_help = "Examples:\n  python3 hanoi.py | hanoi check -n 5 -\n  hanoi check --batch --extract --allow-reverse replies.jsonl\n  hanoi check --batch --tasks requests.jsonl --json output.jsonl"
    )]
    Check(Check),
    /// Run students' programs at several sizes, and say what each got wrong; needs no server
    #[command(
        mut_arg("disks", |disks| disks.value_name("N|LO..HI").help("The sizes to try [default: 1..6, or what --start or --goal holds]")),
        after_help = "Examples:\n  hanoi mark -n 1..6 --run 'python3 {}' *.py\n  hanoi mark --build 'cc -o program {}' --run './program {\x1b[0mn}' --csv *.c > marks.csv\n\nThis is no sandbox: each program can do whatever you can."
    )]
    Mark(Mark),
    /// Step through a textbook algorithm, with its code and its state beside the board
    #[command(
        after_help = "Examples:\n  hanoi explain -n 4\n  hanoi explain --rules adjacent --algorithm three-stacks | less"
    )]
    Explain(Explain),
    /// Step through the moves of a file or a session
    #[command(
        mut_arg("file", |file| file.required_unless_present("session")),
        after_help = "Examples:\n  python3 hanoi.py | hanoi replay -n 5 -\n  hanoi replay --session $id"
    )]
    Replay(MoveSource),
    /// Write a picture as SVG: a board, an animation, the graph of positions or a call tree
    #[command(
        after_help = "Examples:\n  hanoi draw -n 4 --animate --output solution.svg\n  hanoi draw --session $id --graph > path.svg\n  hanoi draw -n 3 --tree > calls.svg"
    )]
    Draw(Draw),
    /// Print a test set as JSON lines: puzzles, each with a prompt and an answer
    #[command(
        after_help = "Examples:\n  hanoi tasks -n 3..10 --from A --to C --count 1\n  hanoi tasks -n 8 --distance 10..50 --count 1000 --split train\n  hanoi tasks -n 3..8 --samples 4 --requests MODEL > requests.jsonl"
    )]
    Tasks(Tasks),
    /// Sum up the verdicts of check, in groups; needs no server
    #[command(
        after_help = "Examples:\n  hanoi report verdicts.jsonl --by model,disks --pass-at 4 --plot rates.svg\n  hanoi report verdicts.jsonl --compare model"
    )]
    Report(Report),
    /// Start a session, and print its id
    #[command(
        after_help = "Examples:\n  id=$(hanoi new -n 5)\n  hanoi new -n 5 --label week1 --for-all"
    )]
    New(New),
    /// Draw a session's board
    #[command(after_help = "Example:\n  hanoi show $id")]
    Show(Id),
    /// List your sessions and the shared ones
    #[command(
        after_help = "Examples:\n  hanoi list --status playing\n  hanoi list --all --label week1 --csv > week1.csv"
    )]
    List(List),
    /// Play moves in a session, up to the first that is refused
    #[command(
        after_help = "Examples:\n  hanoi move $id AC AB\n  hanoi solve --session $id | hanoi move $id --file -"
    )]
    Move(Move),
    /// Take back the last moves
    #[command(after_help = "Example:\n  hanoi undo $id --count 2")]
    Undo(Undo),
    /// Print a best next move
    #[command(after_help = "Example:\n  hanoi move $id \"$(hanoi hint $id)\"")]
    Hint(Id),
    /// Print the moves that stand in a session
    #[command(after_help = "Example:\n  hanoi history $id --format pairs")]
    History(History),
    /// Follow a session as it is played
    #[command(
        after_help = "Examples:\n  hanoi watch $id\n  hanoi watch $id --after-revision 0 --json"
    )]
    Watch(Watch),
    /// Delete a session and its history
    #[command(after_help = "Example:\n  hanoi delete $id")]
    Delete(Id),
    /// Remember the server and the secret of a personal link
    #[command(after_help = "Example:\n  hanoi login 'http://192.168.1.20:50051/#token=SECRET'")]
    Login {
        /// The link; - reads it from standard input, which keeps it out of the shell's history
        link: String,
    },
    /// Forget what login remembered
    #[command(after_help = "Example:\n  hanoi logout")]
    Logout,
    /// Set a puzzle as work for each student; needs an admin's token
    #[command(
        after_help = "Examples:\n  hanoi assign -n 4 --label week1\n  hanoi assign -n 6 --label extra --for 'Ana García'"
    )]
    Assign(Assign),
    /// Print a row for each student who was set some work; needs an admin's token
    #[command(after_help = "Example:\n  hanoi results --label week1 --csv > week1.csv")]
    Results(Results),
    /// Delete set work, with its results; needs an admin's token
    #[command(after_help = "Example:\n  hanoi unassign --label week1")]
    Unassign(Unassign),
    /// Print a script that completes these commands in your shell
    #[command(after_help = "Example:\n  source <(hanoi completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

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

#[derive(Args, Clone, Debug)]
pub struct Check {
    /// Lists of moves; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Each line is a JSON record with a "text", and any flags to override
    #[arg(long)]
    pub batch: bool,
    /// The records are replies to these tasks or requests, perhaps as OpenAI or Anthropic returns them
    #[arg(long, value_name = "FILE")]
    pub tasks: Option<PathBuf>,
    /// The answer is one move, which is solved if a shortest solution starts with it
    #[arg(long)]
    pub next_move: bool,
    /// With --extract or --strict, also judge every other list in the text, thinking included
    #[arg(long)]
    pub all_answers: bool,
    /// Print a row of CSV for each verdict
    #[arg(long)]
    pub csv: bool,
    /// Exit with 1 if a solution is longer than the shortest
    #[arg(long)]
    pub require_shortest: bool,
    #[command(flatten)]
    pub reader: ReaderArgs,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Mark {
    /// The programs
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    // clap turns `{n}` into a line end. A code that resets the style keeps the two apart, and is never seen.
    #[arg(
        long,
        value_name = "COMMAND",
        help = "Runs a program, with no shell: {} is its file, and {\x1b[0mn} the size, which is on standard input too"
    )]
    pub run: String,
    /// Runs once for each file before that; both commands then run in a folder that holds a copy of it
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// How long each run may take, such as 500ms or 1m; a build gets at least a minute
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = duration)]
    pub timeout: Duration,
    /// How many programs run at once [default: one for each core, and at least 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    pub csv: bool,
    #[command(flatten)]
    pub reader: ReaderArgs,
    #[command(flatten)]
    pub puzzle: PuzzleArgs<RangeInclusive<u32>>,
}

#[derive(Args, Debug)]
pub struct Explain {
    /// Which algorithm; task-stack needs classic rules, and three-stacks adjacent
    #[arg(long, default_value = "recursive", ignore_case = true, value_parser = algorithm(NAMED_ALGORITHMS))]
    pub algorithm: Algorithm,
    /// In a pipe or with --json, print every step: the calls and the returns as well as the moves
    #[arg(long)]
    pub calls: bool,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct MoveSource {
    /// A list of moves, in any notation that check reads; - is standard input
    pub file: Option<PathBuf>,
    /// Take the puzzle and the moves from this session
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "puzzle", "reader"])]
    pub session: Option<String>,
    #[command(flatten)]
    pub reader: ReaderArgs,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Draw {
    /// Play out the moves, or else a shortest solution; at most 1,024
    #[arg(long)]
    pub animate: bool,
    /// Draw every position, with the moves and a shortest path; at most 8 disks, on 3 pegs
    #[arg(long)]
    pub graph: bool,
    /// Draw the calls of a textbook algorithm, with its moves in order; at most 255 moves
    #[arg(long, conflicts_with_all = ["animate", "graph", "file", "session"])]
    pub tree: bool,
    /// Whose calls --tree draws [default: recursive]
    #[arg(long, requires = "tree", ignore_case = true, value_parser = algorithm([Algorithm::Recursive, Algorithm::TaskStack]))]
    pub algorithm: Option<Algorithm>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE.svg")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub source: MoveSource,
}

#[derive(Args, Debug)]
pub struct Tasks {
    /// How many tasks of each size [default: 10, or all if there are fewer]
    #[arg(long, value_name = "N")]
    pub count: Option<u64>,
    /// Picks the tasks; the same seed gives the same ones in every release
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// The fewest moves that solve each task [default: any]
    #[arg(long, value_name = "D|LO..HI", value_parser = range::<u128>)]
    pub distance: Option<RangeInclusive<u128>>,
    /// Keep to one side of a fixed division of all puzzles
    #[arg(long, ignore_case = true, value_parser = one_of::<Split>())]
    pub split: Option<Split>,
    /// Give each task this many times, to be sampled
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..=i64::from(MOST_SAMPLES)))]
    pub samples: Option<u32>,
    /// A built-in prompt (moves, triples or step), or a file with your own wording [default: moves]
    #[arg(long, value_name = "NAME|FILE")]
    pub prompt: Option<PathBuf>,
    /// What your own wording asks for, and so how its replies are judged [default: moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = one_of::<AnswerFormat>())]
    pub answer_format: Option<AnswerFormat>,
    /// Print the lines of an OpenAI Batch file, for this model
    #[arg(long, value_name = "MODEL", value_parser = NonEmptyStringValueParser::new())]
    pub requests: Option<String>,
    /// More for the body of each request, such as '{"temperature": 0.7}'
    #[arg(long, value_name = "JSON", requires = "requests", value_parser = json_object)]
    pub body: Option<Map<String, Value>>,
    /// 1 to 64, or a range of sizes [default: 3, or what --start or --goal holds]
    #[arg(short = 'n', long, value_name = "N|LO..HI", value_parser = range::<u32>, help_heading = "Puzzle")]
    pub disks: Option<RangeInclusive<u32>>,
    #[command(flatten)]
    pub puzzle: TaskPuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Report {
    /// Verdicts, as `check --json` prints them; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Group by these keys of a verdict, or by meta.NAME [default: one group]
    #[arg(long, value_name = "KEY,KEY", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Add the chance that one of K samples solves a task, as pass_at_K; may be repeated
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = value_parser!(u32).range(1..))]
    pub pass_at: Vec<u32>,
    /// Give the difference between the values of this key, such as two models, paired by task
    #[arg(long, value_name = "KEY", conflicts_with = "pass_at")]
    pub compare: Option<String>,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
    /// Also draw the rate against the last key, with a line for each group of the others
    #[arg(long, value_name = "FILE.svg", requires = "by")]
    pub plot: Option<PathBuf>,
    /// Draw this column, in place of the rate or the difference
    #[arg(long, value_name = "COLUMN", requires = "plot")]
    pub y: Option<String>,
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

const NAMED_ALGORITHMS: [Algorithm; 3] =
    [Algorithm::Recursive, Algorithm::TaskStack, Algorithm::ThreeStacks];

fn algorithm<const N: usize>(choices: [Algorithm; N]) -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(choices.map(Algorithm::name)).map(|name| {
        Algorithm::ALL
            .into_iter()
            .find(|known| known.name().eq_ignore_ascii_case(&name))
            .unwrap_or_default()
    })
}

fn json_object(text: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(text).map_err(|error| format!("write one JSON object: {error}"))
}

/// A bare number counts seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    let is_usable = |time: &Duration| !time.is_zero() && time.as_secs() <= 24 * 60 * 60;
    duration.filter(is_usable).ok_or("write a time of up to a day, such as 500ms, 5s or 1m")
}
