//! `new`.

use hanoi_client::remote::{Remote, Snapshot};
use hanoi_puzzle::text::{escape_name, excerpt};

use crate::args::{New, NewSession};
use crate::failure::{Failure, Result};
use crate::json;
use crate::output::Output;

pub async fn create(remote: &Remote, args: NewSession) -> Result<Snapshot> {
    let puzzle = args.puzzle.resolve().map_err(Failure::usage)?;
    Ok(remote.create(&puzzle, args.label.unwrap_or_default(), args.shared).await?)
}

pub async fn run(remote: &Remote, args: New, out: &mut Output) -> Result<()> {
    if args.owners.is_empty() && !args.for_all {
        let snapshot = create(remote, args.session).await?;
        return out.result(json::Session::from(&snapshot), || &snapshot.session.id);
    }
    let NewSession { label, shared, puzzle } = &args.session;
    let puzzle = puzzle.resolve().map_err(Failure::usage)?;
    let owners = owners(remote, &args).await?;

    // Nothing is printed until all are made, so a closed pipe leaves nobody out.
    let (mut made, mut outcome) = (Vec::new(), Ok(()));
    for owner in &owners {
        match remote.create_for(&puzzle, label.clone().unwrap_or_default(), *shared, owner).await {
            Ok(snapshot) => made.push(snapshot),
            Err(error) => {
                let (name, total) = (escape_name(owner), owners.len());
                let progress =
                    format_args!("stopped at {name}, with {} of {total} made", made.len());
                outcome = Err(Failure::from(error).and(progress));
                break;
            }
        }
    }
    let is_many = args.for_all || args.owners.len() > 1;
    let printed = made.iter().try_for_each(|snapshot| {
        let (id, owner) = (&snapshot.session.id, escape_name(&snapshot.session.owner));
        out.result(json::Session::from(snapshot), || {
            if is_many { format!("{id} {owner}") } else { id.clone() }
        })
    });
    outcome.and(printed)
}

/// Each name once. All are looked up first, so that a slip in one makes no session at all.
async fn owners(remote: &Remote, args: &New) -> Result<Vec<String>> {
    let known: Vec<String> = remote.names().await?.into_iter().map(|entry| entry.name).collect();
    if known.is_empty() {
        return Err(Failure::usage("the server has no names; start it with --tokens FILE"));
    }
    if args.for_all {
        return Ok(known);
    }
    let mut owners = Vec::new();
    for name in &args.owners {
        if !known.contains(name) {
            return Err(Failure::usage(format_args!(
                "\"{}\" is not a name in the server's tokens file; no session was made",
                excerpt(name)
            )));
        }
        if !owners.contains(name) {
            owners.push(name.clone());
        }
    }
    Ok(owners)
}
