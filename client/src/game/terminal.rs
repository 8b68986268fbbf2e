//! Taking the terminal over, and giving it back however the game ends.

use std::io::{self, IsTerminal};

use crossterm::event::{self, Event};
use ratatui::DefaultTerminal;
use tokio::sync::mpsc;

use super::model::Game;
use super::view;

pub fn has_terminal() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Keys and resizes, none of which is dropped however busy the game is.
pub fn events() -> mpsc::UnboundedReceiver<Event> {
    let (sender, receiver) = mpsc::unbounded_channel();
    std::thread::spawn(
        move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {},
    );
    receiver
}

pub struct Screen {
    terminal: Option<DefaultTerminal>,
    colour: bool,
}

impl Screen {
    /// ratatui's own panic hook restores the terminal before the message is printed.
    pub fn open() -> io::Result<Self> {
        let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut screen = Self { terminal: None, colour };
        screen.terminal = Some(ratatui::try_init()?);
        Ok(screen)
    }

    pub fn draw(&mut self, game: &Game) -> io::Result<()> {
        let Some(terminal) = &mut self.terminal else { return Ok(()) };
        terminal
            .draw(|frame| view::draw(game, self.colour, frame.area(), frame.buffer_mut()))
            .map(drop)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // After a hang-up, ratatui's drop would panic as it complained to the closed terminal.
        if let Some(mut terminal) = self.terminal.take()
            && terminal.show_cursor().is_err()
        {
            std::mem::forget(terminal);
        }
        let _ = ratatui::try_restore();
    }
}

/// The signals that would otherwise end the process with the terminal still raw.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use futures_util::future::{FutureExt, select_all};
    use tokio::signal::unix::{SignalKind, signal};

    let kinds = [
        SignalKind::terminate(),
        SignalKind::interrupt(),
        SignalKind::hangup(),
        SignalKind::quit(),
    ];
    let listen = |kind| signal(kind).map(|mut signal| async move { signal.recv().await }.boxed());
    Ok(select_all(kinds.into_iter().map(listen).collect::<io::Result<Vec<_>>>()?).map(drop))
}

#[cfg(not(unix))]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}
