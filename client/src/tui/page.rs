//! The frame of a view: a head, room for the board, a notice, and the keys.

use hanoi_puzzle::{Peg, Puzzle, Rules};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::board;

const NOTICE_ROWS: u16 = 2;
const GAP: &str = "   ";

pub struct Page<'a> {
    pub puzzle: &'a Puzzle,
    pub title: Vec<String>,
    pub facts: Vec<String>,
    /// A row above the notice, which is cut and not wrapped.
    pub quote: Option<String>,
    pub notice: (String, Color),
    pub keys: Vec<String>,
    /// The columns that the view needs beside the board.
    pub side_width: u16,
}

impl Page<'_> {
    /// The room between the head and the notice, unless the board would not fit there.
    pub fn body(&self, area: Rect) -> Option<Rect> {
        let [_, body, ..] = self.split(area);
        let width = body.width.saturating_sub(self.side_width);
        board::fits(self.puzzle.pegs(), Rect { width, ..body }).then_some(body)
    }

    /// Draws all but the [`body`](Self::body), which it returns.
    pub fn draw(&self, colour: bool, buffer: &mut Buffer) -> Option<Rect> {
        let area = buffer.area;
        if self.body(area).is_none() {
            let text = "The window is too small for the board. Enlarge it, or press q to quit.";
            Paragraph::new(text).wrap(Wrap { trim: true }).render(area, buffer);
            return None;
        }
        let [head, body, quote, notice, keys] = self.split(area);
        let (text, tint) = &self.notice;
        let style = if colour { Style::new().bold().fg(*tint) } else { Style::new().bold() };
        Paragraph::new(self.head(area.width)).render(head, buffer);
        Paragraph::new(self.quote.as_deref().unwrap_or_default()).render(quote, buffer);
        Paragraph::new(text.as_str()).style(style).wrap(Wrap { trim: true }).render(notice, buffer);
        Paragraph::new(flow(area.width, &self.keys)).style(Style::new().dim()).render(keys, buffer);
        Some(body)
    }

    fn split(&self, area: Rect) -> [Rect; 5] {
        let rows = [
            Constraint::Length(self.head(area.width).len() as u16),
            Constraint::Fill(1),
            Constraint::Length(self.quote.is_some().into()),
            Constraint::Length(NOTICE_ROWS),
            Constraint::Length(flow(area.width, &self.keys).len() as u16),
        ];
        Layout::vertical(rows).areas(area)
    }

    fn head(&self, width: u16) -> Vec<Line<'static>> {
        let title = self.title.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>();
        let mut head = vec![Line::styled(title.join(GAP), Style::new().bold())];
        let steps = (self.puzzle.rules() != Rules::Classic).then(|| steps(self.puzzle.rules()));
        head.extend(flow(width, self.facts.iter().chain(&steps)));
        if self.puzzle.goal().tower_peg().is_none() {
            let goal: Vec<char> = format!("Goal {}", self.puzzle.goal()).chars().collect();
            let rows = goal.chunks(width.max(1).into());
            head.extend(rows.map(|row| Line::from(String::from_iter(row))));
        }
        head
    }
}

/// `Steps A ↔ B, B ↔ C`.
fn steps(rules: Rules) -> String {
    let pairs = [(Peg::A, Peg::B), (Peg::B, Peg::C), (Peg::C, Peg::A)];
    let arrows = pairs.into_iter().filter_map(|(one, other)| {
        match (rules.permits(one, other), rules.permits(other, one)) {
            (true, true) => Some(format!("{one} ↔ {other}")),
            (true, false) => Some(format!("{one} → {other}")),
            (false, true) => Some(format!("{other} → {one}")),
            (false, false) => None,
        }
    });
    format!("Steps {}", arrows.collect::<Vec<_>>().join(", "))
}

/// As many items on each line as fit.
fn flow<'a>(width: u16, items: impl IntoIterator<Item = &'a String>) -> Vec<Line<'static>> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line)
                if line.chars().count() + GAP.len() + item.chars().count() <= width.into() =>
            {
                line.extend([GAP, item]);
            }
            _ => lines.push(item.clone()),
        }
    }
    lines.into_iter().map(Line::from).collect()
}
