//! Running a [`Playback`] in the terminal.

use std::time::Duration;

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use tokio::time::{Instant, sleep_until};

use super::animation::FRAME;
use super::keys;
use super::playback::Playback;
use super::terminal::Screen;
use crate::failure::Result;

/// Shows `view` until the user quits.
pub async fn run(
    mut playback: Playback<'_>,
    view: impl Fn(&Playback, bool, &mut Buffer),
) -> Result<()> {
    let mut screen = Screen::open()?;
    loop {
        let (drawn, was_running) = (Instant::now(), playback.is_running());
        screen.draw(|colour, buffer| view(&playback, colour, buffer))?;
        tokio::select! {
            input = screen.input() => match input {
                Some(Event::Key(key)) => match keys::normalize(key) {
                    keys::QUIT => return Ok(()),
                    key => playback.press(key),
                },
                Some(_) => {}
                None => return Ok(()),
            },
            () = sleep_until(drawn + FRAME), if was_running => {}
        }
        playback.pass(if was_running { drawn.elapsed() } else { Duration::ZERO });
    }
}
