//! Taking the terminal over, and giving it back however a view ends.

use std::io::{self, IsTerminal};

use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, MouseEventKind};
use crossterm::execute;
use futures_util::future::{BoxFuture, FutureExt};
use ratatui::DefaultTerminal;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tokio::sync::mpsc;

use crate::failure::{Failure, Result};
use crate::signals::stop_signal;

pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && can_draw()
}

/// For a command whose standard input is its data. Keys then come from the controlling terminal.
pub fn has_terminal_beside_input() -> bool {
    can_draw() && std::fs::File::open("/dev/tty").is_ok()
}

fn can_draw() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub struct Screen {
    terminal: Option<DefaultTerminal>,
    colour: bool,
    has_mouse: bool,
    events: mpsc::UnboundedReceiver<Event>,
    stopped: BoxFuture<'static, ()>,
}

impl Screen {
    /// ratatui's own panic hook restores the terminal before the message is printed.
    pub fn open() -> Result<Self> {
        let (sender, events) = mpsc::unbounded_channel();
        let mut screen = Self {
            terminal: None,
            colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            has_mouse: false,
            events,
            stopped: stop_signal().map_err(broken)?.boxed(),
        };
        screen.terminal = Some(ratatui::try_init().map_err(broken)?);
        // A thread of its own, so that no key is dropped however busy the view is.
        std::thread::spawn(move || {
            let mut events = std::iter::from_fn(|| event::read().ok()).filter(matters);
            events.all(|event| sender.send(event).is_ok())
        });
        Ok(screen)
    }

    pub fn capture_mouse(&mut self) -> Result<()> {
        self.has_mouse = true;
        execute!(io::stdout(), EnableMouseCapture).map_err(broken)
    }

    /// Tells `view` whether it may use colour, and returns the window that it was drawn in.
    pub fn draw(&mut self, view: impl FnOnce(bool, &mut Buffer)) -> Result<Rect> {
        let Some(terminal) = &mut self.terminal else { return Ok(Rect::ZERO) };
        let frame = terminal.draw(|frame| view(self.colour, frame.buffer_mut()));
        Ok(frame.map_err(broken)?.area)
    }

    /// The next key, click or resize. `None` means that the program must stop.
    pub async fn input(&mut self) -> Option<Event> {
        tokio::select! {
            event = self.events.recv() => event,
            () = &mut self.stopped => None,
        }
    }
}

fn matters(event: &Event) -> bool {
    match event {
        Event::Key(key) => key.is_press(),
        Event::Mouse(mouse) => {
            matches!(mouse.kind, MouseEventKind::Down(_) | MouseEventKind::Up(_))
        }
        _ => true,
    }
}

fn broken(error: io::Error) -> Failure {
    Failure::usage(format_args!("cannot use the terminal: {error}"))
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.has_mouse {
            let _ = execute!(io::stdout(), DisableMouseCapture);
        }
        // After a hang-up, ratatui's drop would panic as it complained to the closed terminal.
        if let Some(mut terminal) = self.terminal.take()
            && terminal.show_cursor().is_err()
        {
            std::mem::forget(terminal);
        }
        let _ = ratatui::try_restore();
    }
}
