//! `play`: the game on a terminal, and a line at a time without one.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;

use hanoi_proto::v1::{ListSessionsRequest, SessionStatus};
use hanoi_puzzle::text::escape;

use super::{list, new, sessions, submit};
use crate::advice::WayBack;
use crate::args::{Global, Play};
use crate::failure::{Exit, Failure, Result};
use crate::output::{Output, note};
use crate::tui::terminal::has_terminal;
use crate::{describe, game, input, puzzle_args};
use hanoi_client::remote::DEFAULT_SERVER;
use hanoi_client::remote::{Remote, Snapshot};

pub async fn run(remote: &Remote, args: Play, global: &Global, out: &mut Output) -> Result<()> {
    let mut snapshot = match &args.id {
        Some(id) => remote.get(id).await?,
        None if args.continues => latest_unfinished(remote).await?,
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

/// The caller's own unfinished session that changed last.
async fn latest_unfinished(remote: &Remote) -> Result<Snapshot> {
    let changed = |one: &Snapshot| {
        one.session.updated_at.or(one.session.created_at).map(|time| (time.seconds, time.nanos))
    };
    // The list also holds other people's shared sessions, and does not say who the caller is.
    let (mut by_owner, mut own_name) = (HashMap::<String, Snapshot>::new(), None);
    list::for_each(remote, ListSessionsRequest::default(), |listed| {
        let owner = listed.session.owner.clone();
        if !listed.session.shared {
            own_name = Some(owner.clone());
        }
        let is_later = by_owner.get(&owner).is_none_or(|kept| changed(kept) <= changed(&listed));
        if is_later && listed.session.status() != SessionStatus::Solved {
            by_owner.insert(owner, listed);
        }
        Ok(())
    })
    .await?;

    let mut candidates = Vec::from_iter(by_owner);
    candidates.sort_by_key(|(_, latest)| Reverse(changed(latest)));
    for (owner, latest) in candidates {
        let is_own = match &own_name {
            Some(name) => *name == owner,
            // Only an admin may ask for another name's sessions.
            None => remote
                .list(&ListSessionsRequest { owner, page_size: 1, ..Default::default() })
                .await
                .is_ok(),
        };
        if is_own {
            return Ok(latest);
        }
    }
    Err(Failure::unavailable("you have no unfinished session; `hanoi play` starts one"))
}

/// The token is left out: it is a secret.
fn connection_flags(global: &Global) -> String {
    let mut flags = String::new();
    if global.server != DEFAULT_SERVER {
        flags += &format!(" --server {}", escape(&global.server));
    }
    if let Some(path) = &global.ca_cert {
        flags +=
            &format!(" --ca-cert '{}'", escape(&path.to_string_lossy()).replace('\'', r"'\''"));
    }
    flags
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
