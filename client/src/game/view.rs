//! The screen, as a pure function of the game.

use hanoi_proto::v1::SessionStatus;
use hanoi_puzzle::text::{counted, escape};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::model::{Game, Notice, Seat};
use super::pegs;
use crate::describe;

const NOTICE_ROWS: u16 = 2;

pub fn draw(game: &Game, colour: bool, area: Rect, buffer: &mut Buffer) {
    let (session, puzzle) = (&game.snapshot.session, &game.snapshot.puzzle);
    let width = usize::from(area.width);

    let mut title = vec![format!("Hanoi {}", session.id), describe::puzzle(puzzle)];
    title.extend(Some(escape(&session.label)).filter(|label| !label.is_empty()));
    let mut head = vec![Line::styled(title.join("   "), Style::new().bold())];
    head.extend(flow(
        width,
        [
            format!("Moves {}", session.moves),
            format!("Fewest possible {}", describe::optimal(session)),
            format!("Remaining {}", describe::remaining(session)),
        ],
    ));
    if puzzle.goal().tower_peg().is_none() {
        let goal: Vec<char> = format!("Goal {}", puzzle.goal()).chars().collect();
        head.extend(goal.chunks(width.max(1)).map(|part| Line::from(String::from_iter(part))));
    }
    let keys = flow(width, keys(game));

    let rows = [
        Constraint::Length(head.len() as u16),
        Constraint::Fill(1),
        Constraint::Length(NOTICE_ROWS),
        Constraint::Length(keys.len() as u16),
    ];
    let [head_area, board_area, notice_area, keys_area] = Layout::vertical(rows).areas(area);
    if !pegs::fits(puzzle.pegs(), board_area) {
        let text = "The window is too small for the board. Enlarge it, or press q to quit.";
        return Paragraph::new(text).wrap(Wrap { trim: true }).render(area, buffer);
    }
    Paragraph::new(head).render(head_area, buffer);
    pegs::draw(game, colour, board_area, buffer);
    let (text, tint) = notice(game);
    let style = if colour { Style::new().bold().fg(tint) } else { Style::new().bold() };
    Paragraph::new(text).style(style).wrap(Wrap { trim: true }).render(notice_area, buffer);
    Paragraph::new(keys).style(Style::new().dim()).render(keys_area, buffer);
}

/// As many items on each line as fit.
fn flow(width: usize, items: impl IntoIterator<Item = String>) -> Vec<Line<'static>> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 3 + item.chars().count() <= width => {
                *line += &format!("   {item}")
            }
            _ => lines.push(item),
        }
    }
    lines.into_iter().map(Line::from).collect()
}

fn keys(game: &Game) -> Vec<String> {
    let (speed, fastest) = game.speed();
    let last = game.snapshot.puzzle.pegs();
    let mut keys = Vec::new();
    if game.seat == Seat::Player {
        keys.push(format!(
            "1-{last} or a-{}: pick a peg, then its target",
            char::from(b'a' + last - 1)
        ));
        let solver = if game.is_solving { "s: pause" } else { "s: solve" };
        keys.extend(["← → and space: the same", "u: undo", "?: hint", solver].map(str::to_owned));
    }
    keys.extend([format!("+ -: speed {speed}/{fastest}"), "q: quit".to_owned()]);
    keys
}

fn notice(game: &Game) -> (String, Color) {
    let session = &game.snapshot.session;
    let is_player = game.seat == Seat::Player;
    match (&game.notice, session.status()) {
        _ if !game.is_online => {
            let waiting = match game.unanswered {
                0 => String::new(),
                count => format!(" {} will be sent then.", counted(count, "action")),
            };
            (format!("Lost the server. Play goes on when it is back.{waiting}"), Color::Yellow)
        }
        (_, SessionStatus::Solved) if !game.scene.is_moving() => {
            (describe::solved(session), Color::Green)
        }
        (Some(Notice::Refused(why)), status) if status != SessionStatus::DeadEnd => {
            (format!("Refused: {why}."), Color::Red)
        }
        (notice, SessionStatus::DeadEnd) => {
            let way_out = if is_player {
                "Press u to undo until Remaining shows a number."
            } else {
                "Undo leads out."
            };
            match notice {
                Some(Notice::Refused(why)) if !why.contains("dead end") => {
                    (format!("Refused: {why}. Dead end. {way_out}"), Color::Red)
                }
                _ => (
                    format!("Dead end: every way to the goal reverses the last move. {way_out}"),
                    Color::Red,
                ),
            }
        }
        (Some(Notice::Hint(best)), _) => (format!("Hint: {best}."), Color::Cyan),
        _ if game.is_solving => ("The solver is playing.".to_owned(), Color::Cyan),
        _ => (
            game.picked.map(|peg| format!("From {peg} to where?")).unwrap_or_default(),
            Color::Reset,
        ),
    }
}
