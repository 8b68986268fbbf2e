//! `watch`.

use hanoi_proto::v1;
use hanoi_puzzle::text::escape;

use crate::args::Watch;
use crate::failure::Result;
use crate::output::{Output, note};
use crate::tui::terminal::has_terminal;
use crate::{describe, game, json};
use hanoi_client::remote::{Event, Remote, Update, Watcher};

pub async fn run(remote: &Remote, args: Watch, out: &mut Output) -> Result<()> {
    if has_terminal() && !out.json && args.after_revision.is_none() {
        let mut snapshot = remote.get(&args.id).await?;
        let ending = game::run(remote, &mut snapshot, game::Seat::Spectator).await?;
        ending.into_iter().for_each(|end| note(describe::ending(end)));
        return Ok(());
    }
    let mut watcher = Watcher::new(remote.clone(), &args.id, args.after_revision);
    loop {
        match watcher.next().await? {
            Update::Events(events) => {
                for event in &events {
                    let Event { snapshot, played, undone, by } = event;
                    let played = played.iter().map(Into::into).collect();
                    out.result(
                        json::Event { session: snapshot.into(), played, undone: *undone, by },
                        || line(event),
                    )?;
                }
                out.flush()?;
            }
            Update::Lost => note("note: lost the server; reconnecting"),
            Update::Ended(end) => {
                note(describe::ending(end));
                return Ok(());
            }
        }
    }
}

/// `revision 2: played AC CB; position 3/2,1/, remaining 4`.
fn line(Event { snapshot, played, undone, by }: &Event) -> String {
    let session = &snapshot.session;
    let by = if by.is_empty() { String::new() } else { format!(" by {}", escape(by)) };
    let pairs =
        played.iter().filter_map(|played| played.played()).map(|m| format!(" {}{}", m.from, m.to));
    let change = match (played.len(), undone) {
        (0, 0) => String::new(),
        (0, _) => format!(" undid {undone};"),
        _ => format!(" played{};", pairs.collect::<String>()),
    };
    let standing = match session.status() {
        v1::SessionStatus::Solved => "solved".to_owned(),
        _ => format!("remaining {}", describe::remaining(session)),
    };
    format!("revision {}{by}:{change} position {}, {standing}", session.revision, snapshot.position)
}
