//! What each command does.

mod check;
mod listing;
mod play;
mod sessions;
mod submit;
mod watch;

use clap::CommandFactory;

use crate::args::{Cli, Command, Play, Solve};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::remote::Remote;

pub async fn run(Cli { command, global }: Cli, out: &mut Output) -> Result<()> {
    let needs_no_session = matches!(
        command,
        Command::Solve(Solve { session: None, .. })
            | Command::Play(Play { id: None, .. })
            | Command::Check(_)
            | Command::Completions { .. }
    );
    if global.local && !needs_no_session {
        return Err(Failure::usage(
            "--local keeps no session between commands; start `hanoi-server`, and leave out --local",
        ));
    }
    let remote = Remote::new(&global);
    match command {
        Command::Play(args) => play::run(&remote.await?, args, &global, out).await,
        Command::Solve(args) => listing::solve(&remote.await?, args, out).await,
        Command::Check(args) => check::run(&remote.await?, args, out).await,
        Command::New(args) => sessions::new(&remote.await?, args, out).await,
        Command::Show(args) => sessions::show(&remote.await?.get(&args.id).await?, out),
        Command::List(args) => sessions::list(&remote.await?, args, out).await,
        Command::Move(args) => submit::run(&remote.await?, args, out).await,
        Command::Undo(args) => sessions::show(
            &remote.await?.undo(&args.id, args.count, args.expect_revision).await?,
            out,
        ),
        Command::Hint(args) => sessions::hint(&remote.await?, &args.id, out).await,
        Command::History(args) => listing::history(&remote.await?, args, out).await,
        Command::Watch(args) => watch::run(&remote.await?, args, out).await,
        Command::Delete(args) => remote.await?.delete(&args.id).await,
        Command::Completions { shell } => {
            // Given standard output itself, this would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hanoi", &mut script);
            out.bytes(&script)
        }
    }
}
