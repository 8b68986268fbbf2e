//! What each command does.

mod check;
mod class;
mod draw;
mod explain;
mod list;
mod listing;
mod login;
mod mark;
mod new;
mod play;
mod replay;
mod report;
mod sessions;
mod submit;
mod tasks;
mod watch;

use clap::CommandFactory;

use crate::args::{Cli, Command, Draw, Global, MoveSource, Play, Solve};
use crate::failure::{Failure, Result};
use crate::output::Output;
use hanoi_client::remote::Remote;

pub async fn run(Cli { command, global }: Cli, out: &mut Output) -> Result<()> {
    if let Command::Play(Play { id: Some(id), .. }) = &command
        && let Ok(disks) = id.parse::<u8>()
        && id.len() <= 3
    {
        return Err(Failure::usage(format_args!(
            "{disks} is not a session's id; for that many disks, pass -n {disks}"
        )));
    }
    let needs_no_session = matches!(
        command,
        Command::Solve(Solve { session: None, .. })
            | Command::Play(Play { id: None, continues: false, .. })
            | Command::Replay(MoveSource { session: None, .. })
            | Command::Draw(Draw { source: MoveSource { session: None, .. }, .. })
            | Command::Explain(_)
            | Command::Check(_)
            | Command::Mark(_)
            | Command::Tasks(_)
            | Command::Report(_)
            | Command::Completions { .. }
    );
    if global.local && !needs_no_session {
        return Err(Failure::usage(
            "--local keeps no session between commands; start `hanoi-server`, and leave out --local",
        ));
    }
    let remote = connect(&global);
    match command {
        Command::Play(args) => play::run(&remote.await?, args, &global, out).await,
        Command::Solve(args) => listing::solve(&remote.await?, args, out).await,
        Command::Check(args) => check::run(&remote.await?, args, out).await,
        Command::Mark(args) => mark::run(args, out).await,
        Command::Explain(args) => explain::run(args, out).await,
        Command::Replay(args) => replay::run(&remote.await?, args, out).await,
        Command::Draw(args) => draw::run(&remote.await?, args, out).await,
        Command::New(args) => new::run(&remote.await?, args, out).await,
        Command::Show(args) => sessions::show(&remote.await?.get(&args.id).await?, out),
        Command::List(args) => list::run(&remote.await?, args, out).await,
        Command::Move(args) => submit::run(&remote.await?, args, out).await,
        Command::Undo(args) => sessions::show(
            &remote.await?.undo(&args.id, args.count, args.expect_revision).await?,
            out,
        ),
        Command::Hint(args) => sessions::hint(&remote.await?, &args.id, out).await,
        Command::History(args) => listing::history(&remote.await?, args, out).await,
        Command::Watch(args) => watch::run(&remote.await?, args, out).await,
        Command::Delete(args) => Ok(remote.await?.delete(&args.id).await?),
        Command::Login { link } => login::log_in(link, &global, out).await,
        Command::Logout => login::log_out(out),
        Command::Assign(args) => class::assign(&remote.await?, args, out).await,
        Command::Results(args) => class::results(&remote.await?, args, out).await,
        Command::Unassign(args) => class::unassign(&remote.await?, args, out).await,
        Command::Tasks(args) => tasks::run(&remote.await?, args, out).await,
        Command::Report(args) => report::run(&args, out),
        Command::Completions { shell } => {
            // Given standard output itself, this would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hanoi", &mut script);
            out.bytes(&script)
        }
    }
}

async fn connect(global: &Global) -> Result<Remote> {
    if !global.local {
        return Ok(Remote::new(
            &global.server,
            global.token.as_deref(),
            global.ca_cert.as_deref(),
        )?);
    }
    #[cfg(feature = "local")]
    return Ok(Remote::new(&crate::local::start().await?.to_string(), None, None)?);
    #[cfg(not(feature = "local"))]
    Err(Failure::usage(
        "this build has no --local; start `hanoi-server`, or build with the `local` feature",
    ))
}
