//! The command line.

mod evaluating;
mod sessions;
mod teaching;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use hanoi_client::remote::DEFAULT_SERVER;
use hanoi_puzzle::Algorithm;

pub use self::{evaluating::*, sessions::*, teaching::*};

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

fn algorithm<const N: usize>(choices: [Algorithm; N]) -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(choices.map(Algorithm::name)).map(|name| {
        Algorithm::ALL
            .into_iter()
            .find(|known| known.name().eq_ignore_ascii_case(&name))
            .unwrap_or_default()
    })
}
