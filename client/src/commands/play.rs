//! `play`: the game on a terminal, and a line at a time without one.

use std::io;

use hanoi_client::remote::{DEFAULT_SERVER, Remote, Snapshot};
use hanoi_proto::v1::{ListSessionsRequest, Session, SessionStatus};
use hanoi_puzzle::text::{escape, excerpt};

use super::{list, new, sessions, submit};
use crate::advice::WayBack;
use crate::args::{Global, Play};
use crate::failure::{Exit, Failure, Result};
use crate::output::{Output, note};
use crate::tui::terminal::has_terminal;
use crate::{describe, game, input, puzzle_args};

pub async fn run(remote: &Remote, args: Play, global: &Global, out: &mut Output) -> Result<()> {
    let mut snapshot = match &args.id {
        Some(id) => remote.get(id).await?,
        None if args.continues => to_continue(remote, args.new.label).await?,
        None => new::create(remote, args.new).await?,
    };
    let played = match has_terminal() && !out.json {
        true => game::run(remote, &mut snapshot, game::Seat::Player).await,
        false => by_lines(remote, &snapshot, out).await.map(|()| None),
    };
    let id = &snapshot.session.id;
    if let Ok(Some(end)) = played {
        return Err(Failure::unavailable(describe::ending(end)));
    }

    if global.local {
        let Snapshot { session, puzzle, position } = remote.get(id).await?;
        match session.status() {
            SessionStatus::Solved if has_terminal() => note(describe::solved(&session)),
            SessionStatus::Solved => {}
            _ => note(format_args!(
                "To come back: hanoi play --local {}",
                puzzle_args::flags(&puzzle, &position)
            )),
        }
    } else {
        note(format_args!("To come back: hanoi play {id}{}", connection_flags(global)));
    }
    played.map(drop)
}

/// The caller's set work under `label`, even if it is solved. Failing that, their own unfinished
/// session that changed last.
async fn to_continue(remote: &Remote, label: Option<String>) -> Result<Snapshot> {
    let is_asked_for = |session: &Session| session.assigned && label.is_some();
    let rank = |Snapshot { session, .. }: &Snapshot| {
        let changed = session.updated_at.or(session.created_at);
        (is_asked_for(session), changed.map(|time| (time.seconds, time.nanos)))
    };
    let first = ListSessionsRequest { page_size: 1, ..Default::default() };
    let caller = remote.list(&first).await?.caller;
    let mut best = None;
    let request = ListSessionsRequest { label: label.clone(), ..Default::default() };
    list::for_each(remote, request, |listed| {
        let Session { owner, shared, .. } = &listed.session;
        // The list also holds other people's shared sessions, and an older server does not say who is asking.
        let is_own = caller.as_ref().map_or(!shared || owner.is_empty(), |name| name == owner);
        let is_open =
            listed.session.status() != SessionStatus::Solved || is_asked_for(&listed.session);
        if is_own && is_open && best.as_ref().is_none_or(|kept| rank(kept) <= rank(&listed)) {
            best = Some(listed);
        }
        Ok(())
    })
    .await?;
    best.ok_or_else(|| match &label {
        None => Failure::unavailable("you have no unfinished session; `hanoi play` starts one"),
        Some(label) => Failure::unavailable(format_args!(
            "you have no set work or unfinished session labelled \"{}\"; `hanoi list` shows your labels",
            excerpt(label)
        )),
    })
}

/// The token is left out: it is a secret.
fn connection_flags(global: &Global) -> String {
    if global.is_logged_in {
        return String::new();
    }
    let server =
        Some(("--server", escape(&global.server))).filter(|_| global.server != DEFAULT_SERVER);
    let ca_cert =
        global.ca_cert.as_ref().map(|path| ("--ca-cert", escape(&path.to_string_lossy())));
    // Quoting fails only at a NUL, which has been escaped.
    let quoted = |(flag, value): (&str, String)| {
        format!(" {flag} {}", shlex::try_quote(&value).unwrap_or_default())
    };
    server.into_iter().chain(ca_cert).map(quoted).collect()
}

async fn by_lines(remote: &Remote, snapshot: &Snapshot, out: &mut Output) -> Result<()> {
    let id = &snapshot.session.id;
    sessions::show(snapshot, out)?;
    out.flush()?;
    let mut lines = input::Lines::new(Box::new(io::stdin()));
    loop {
        out.flush()?;
        let Some(line) = lines.next() else { return Ok(()) };
        let step = async {
            let line = line.map_err(Failure::usage)?;
            match line.trim().to_lowercase().as_str() {
                "q" | "quit" => return Ok(false),
                "" => {}
                "u" | "undo" => sessions::show(&remote.undo(id, 1, None).await?, out)?,
                "?" | "hint" => sessions::hint(remote, id, out).await?,
                _ => {
                    let list = submit::typed(&line, &snapshot.puzzle, None)?;
                    submit::report(
                        &submit::play(remote, snapshot.clone(), &list, None).await?,
                        WayBack::Undo,
                        out,
                    )?;
                }
            }
            Ok(true)
        };
        match step.await {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            // A slip of the player's does not end the game.
            Err(Failure::Stopped { exit, message }) if exit < Exit::Unavailable => {
                note(format_args!("error: {message}"));
                out.raise(exit);
            }
            Err(failure) => return Err(failure),
        }
    }
}
