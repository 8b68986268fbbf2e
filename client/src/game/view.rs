//! The screen, as a pure function of the game.

use hanoi_proto::v1::{Session, SessionStatus};
use hanoi_puzzle::text::{counted, escape, escape_name};
use hanoi_puzzle::{MAX_PEGS, Move};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::help;
use super::model::{Game, Notice, Seat};
use crate::describe;
use crate::tui::board::Board;
use crate::tui::page::Page;

pub fn draw(game: &Game, colour: bool, buffer: &mut Buffer) {
    if game.shows_help {
        return help::draw(&game.snapshot.puzzle, game.seat, buffer);
    }
    if let Some(area) = page(game).draw(colour, buffer) {
        let cursor = (game.seat == Seat::Player).then_some(game.cursor);
        let held = game.sent.or(game.picked);
        Board { held, cursor, ..Board::new(&game.scene, &game.snapshot.puzzle) }
            .draw(colour, area, buffer);
    }
}

/// Where the board goes in a window of this size, if it fits.
pub fn board_area(game: &Game, window: Rect) -> Option<Rect> {
    page(game).body(window)
}

fn page(game: &Game) -> Page<'_> {
    let (session, puzzle) = (&game.snapshot.session, &game.snapshot.puzzle);
    let mut facts = vec![
        format!("Moves {}", session.moves),
        format!("Fewest possible {}", describe::optimal(session)),
    ];
    if !game.preferences.hides_remaining {
        facts.push(format!("Remaining {}", describe::remaining(session)));
    }
    Page {
        puzzle,
        title: vec![
            format!("Hanoi {}", session.id),
            describe::puzzle(puzzle),
            escape(&session.label),
        ],
        facts,
        quote: None,
        notice: notice(game),
        keys: keys(game),
        side_width: 0,
    }
}

fn keys(game: &Game) -> Vec<String> {
    let pegs = game.snapshot.puzzle.pegs();
    let mut keys = Vec::new();
    if game.seat == Seat::Player {
        keys.push(format!("{}: pick a peg, then its target", help::peg_keys(pegs)));
        let solver = if game.is_solving { "s: pause" } else { "s: solve" };
        keys.extend(["u: undo", "?: hint", solver, "r: restart"].map(str::to_owned));
    }
    // On the widest board, `h` is a peg.
    let help = if pegs == MAX_PEGS { "F1: help" } else { "h: help" };
    keys.extend([format!("+ -: {}", game.preferences.speed), help.into(), "q: quit".into()]);
    keys
}

fn notice(game: &Game) -> (String, Color) {
    match (&game.notice, game.snapshot.session.status()) {
        _ if !game.is_online => {
            let waiting = match game.unanswered {
                0 => String::new(),
                count => format!(" {} will be sent then.", counted(count, "action")),
            };
            (format!("Lost the server. Play goes on when it is back.{waiting}"), Color::Yellow)
        }
        (_, SessionStatus::Solved) if !game.scene.is_moving() => (win(game), Color::Green),
        (Some(Notice::ConfirmRestart), _) => {
            ("Press r again to undo every move.".to_owned(), Color::Yellow)
        }
        (Some(Notice::Overtaken), _) => {
            let refusal = "Refused: someone else moved first.".to_owned();
            (sentences([Some(refusal), who_moved(game)]), Color::Red)
        }
        (Some(Notice::Refused(why)), status) if status != SessionStatus::DeadEnd => {
            (format!("Refused: {why}."), Color::Red)
        }
        (notice, SessionStatus::DeadEnd) => {
            let way_out = match game.seat {
                Seat::Player => "Press u to undo until this notice goes.",
                Seat::Spectator => "Undo leads out.",
            };
            let text = match notice {
                Some(Notice::Refused(why)) if !why.contains("dead end") => {
                    format!("Refused: {why}. Dead end. {way_out}")
                }
                _ => format!("Dead end: every way to the goal reverses the last move. {way_out}"),
            };
            (text, Color::Red)
        }
        (Some(Notice::Hint(best)), _) => (format!("Hint: {best}."), Color::Cyan),
        (Some(Notice::Dropped(disk)), _) => {
            let text = format!("The board changed while you held disk {disk}. Pick again.");
            (sentences([who_moved(game), Some(text)]), Color::Yellow)
        }
        _ if game.is_solving => ("The solver is playing.".to_owned(), Color::Cyan),
        _ => {
            let question = game.picked.map(|peg| format!("From {peg} to where?"));
            (sentences([who_moved(game), question]), Color::Reset)
        }
    }
}

fn sentences(each: impl IntoIterator<Item = Option<String>>) -> String {
    each.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn win(game: &Game) -> String {
    let session = &game.snapshot.session;
    let result = sentences([Some(describe::solved(session)), time_and_hints(session)]);
    if game.seat == Seat::Spectator {
        return result;
    }
    let again =
        if session.assigned { "to try again; your best try counts" } else { "for the same again" };
    match game.next_size() {
        Some(next) => format!("{result}\nPress n for {} disks, or r {again}.", next.disks()),
        None => format!("{result}\nPress r {again}."),
    }
}

/// `Time 1:05, 2 hints.` An older server records neither.
fn time_and_hints(session: &Session) -> Option<String> {
    let (started, solved) = (session.started_at.or(session.created_at)?, session.solved_at?);
    let borrowed_second = i64::from(solved.nanos < started.nanos);
    let seconds =
        solved.seconds.saturating_sub(started.seconds).saturating_sub(borrowed_second).max(0);
    let time = match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    };
    let stats = session.stats?;
    let solver = if stats.solutions > 0 { ", and the solver" } else { "" };
    Some(format!("Time {time}, {}{solver}.", counted(stats.hints, "hint")))
}

/// Said only where it could have been someone other than the owner.
fn who_moved(game: &Game) -> Option<String> {
    let (session, change) = (&game.snapshot.session, game.last_change.as_ref()?);
    if change.by.is_empty() || !session.shared && change.by == session.owner {
        return None;
    }
    let what = match (change.undone, change.played.as_slice()) {
        (0, [Move { disk, from, to }]) => format!("moved disk {disk} from {from} to {to}"),
        (0, played) => format!("played {}", counted(played.len(), "move")),
        (undone, _) => format!("undid {}", counted(undone, "move")),
    };
    Some(format!("{} {what}.", escape_name(&change.by)))
}
