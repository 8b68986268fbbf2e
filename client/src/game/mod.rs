//! The game in the terminal.
//!
//! `model` is the state and what changes it, and `view` draws it; neither does any I/O. Keys
//! become orders, which `agent` sends one at a time. The board moves only when the session's
//! watch says so, for the player's own moves as for anyone's.

mod agent;
mod animation;
mod model;
mod pegs;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

use std::time::Duration;

use crossterm::event::Event;
use futures_util::StreamExt;
use hanoi_proto::v1::WatchEnd;
use hanoi_puzzle::text::counted;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};

use self::model::Game;
pub use self::model::Seat;
use self::terminal::Screen;
pub use self::terminal::has_terminal;
use crate::failure::{Failure, Result};
use hanoi_client::remote::{Remote, Snapshot, Update, Watcher};

const FRAME: Duration = Duration::from_millis(16);
/// How long orders that are still on their way get after `q`.
const LAST_ORDERS: Duration = Duration::from_secs(3);

/// Runs until the player quits, or the session ends, which it then says.
pub async fn run(remote: &Remote, snapshot: Snapshot, seat: Seat) -> Result<Option<WatchEnd>> {
    let (remote, id) = (remote.tireless(), snapshot.session.id.clone());
    let watcher = Watcher::new(remote.clone(), &id, Some(snapshot.session.revision));
    let mut updates =
        std::pin::pin!(futures_util::stream::unfold(watcher, async |mut watcher| Some((
            watcher.next().await,
            watcher
        ))));
    let (orders, queue) = mpsc::unbounded_channel();
    let (reporter, mut reports) = mpsc::unbounded_channel();
    let mut agent = std::pin::pin!(agent::serve(remote, id, queue, reporter));

    let broken = |error| Failure::usage(format_args!("cannot use the terminal: {error}"));
    let mut stopped = std::pin::pin!(terminal::stop_signal().map_err(broken)?);
    let mut screen = Screen::open().map_err(broken)?;
    let (mut game, mut keys, mut drawn) =
        (Game::new(snapshot, seat), terminal::events(), Instant::now());

    while !game.has_quit {
        screen.draw(&game).map_err(broken)?;
        let was_moving = game.scene.is_moving();
        tokio::select! {
            key = keys.recv() => match key {
                Some(Event::Key(key)) if key.is_press() => game.press(key),
                Some(_) => {}
                None => break,
            },
            Some(update) = updates.next() => match update? {
                Update::Events(events) => game.see(events),
                Update::Lost => game.is_online = false,
                Update::Ended(end) => return Ok(Some(end)),
            },
            Some(report) = reports.recv() => game.hear(report),
            () = sleep_until(drawn + FRAME), if was_moving => {}
            () = &mut stopped => break,
            // It ends only once `orders` is dropped.
            () = &mut agent => {}
        }
        game.pass(if was_moving { drawn.elapsed() } else { Duration::ZERO });
        drawn = Instant::now();
        for order in game.take_orders() {
            let _ = orders.send(order);
        }
    }

    drop((screen, orders));
    if timeout(LAST_ORDERS, agent).await.is_err() {
        let unanswered = counted(game.unanswered - reports.len(), "action");
        return Err(Failure::unavailable(format_args!(
            "the server is away, and did not confirm the last {unanswered}"
        )));
    }
    Ok(None)
}
