//! The game in the terminal.
//!
//! `model` is the state and what changes it, and `view` draws it; neither does any I/O. Keys
//! become orders, which `agent` sends one at a time. The board moves only when the session's
//! watch says so, for the player's own moves as for anyone's.

mod agent;
mod help;
mod model;
#[cfg(test)]
mod tests;
mod view;

use std::time::Duration;

use crossterm::event::Event;
use futures_util::{StreamExt, stream};
use hanoi_client::remote::{Remote, Snapshot, Update, Watcher};
use hanoi_proto::v1::WatchEnd;
use hanoi_puzzle::text::counted;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};

pub use self::model::Seat;
use self::model::{Game, Leaving, Preferences};
use crate::failure::{Failure, Result};
use crate::tui::animation::FRAME;
use crate::tui::keys;
use crate::tui::terminal::Screen;

/// How long orders that are still on their way get after `q`.
const LAST_ORDERS: Duration = Duration::from_secs(3);

/// Runs until the player quits, or the session ends, which it then says. A winner may go on to
/// other sessions, and `session` is left at the last.
pub async fn run(remote: &Remote, session: &mut Snapshot, seat: Seat) -> Result<Option<WatchEnd>> {
    let mut screen = Screen::open()?;
    if seat == Seat::Player {
        screen.capture_mouse()?;
    }
    let mut preferences = Preferences::default();
    loop {
        let mut game = Game::new(session.clone(), seat, preferences);
        let end = play(remote, &mut game, &mut screen).await?;
        let Some(Leaving::Next(puzzle)) = game.leaving else { return Ok(end) };
        // The label stays behind: it may mark a piece of set work.
        *session = remote.create(&puzzle, String::new(), session.session.shared).await?;
        preferences = game.preferences;
    }
}

async fn play(remote: &Remote, game: &mut Game, screen: &mut Screen) -> Result<Option<WatchEnd>> {
    let (remote, id) = (remote.retrying_forever(), game.snapshot.session.id.clone());
    let watcher = Watcher::after(remote.clone(), &game.snapshot);
    let updates =
        stream::unfold(watcher, async |mut watcher| Some((watcher.next().await, watcher)));
    let mut updates = std::pin::pin!(updates);
    let (orders, queue) = mpsc::unbounded_channel();
    let (reporter, mut reports) = mpsc::unbounded_channel();
    let mut agent = std::pin::pin!(agent::serve(remote, id, queue, reporter));

    let mut drawn = Instant::now();
    while game.leaving.is_none() {
        let window = screen.draw(|colour, buffer| view::draw(game, colour, buffer))?;
        game.board_area = view::board_area(game, window);
        for order in game.take_orders() {
            let _ = orders.send(order);
        }

        let was_moving = game.scene.is_moving();
        tokio::select! {
            input = screen.input() => match input {
                Some(Event::Key(key)) => game.press(keys::normalize(key)),
                Some(Event::Mouse(mouse)) => game.click(mouse),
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
            // It ends only once `orders` is dropped.
            () = &mut agent => {}
        }
        game.pass(if was_moving { drawn.elapsed() } else { Duration::ZERO });
        drawn = Instant::now();
    }

    drop(orders);
    if timeout(LAST_ORDERS, agent).await.is_err() {
        let unanswered = counted(game.unanswered - reports.len(), "action");
        return Err(Failure::unavailable(format_args!(
            "the server is away, and did not confirm the last {unanswered}"
        )));
    }
    Ok(None)
}
