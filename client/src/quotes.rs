//! The line of a text that each move was read from.

use hanoi_puzzle::notation::MoveList;
use hanoi_puzzle::text::excerpt;

/// More than an excerpt shows. A whole list may be on one line.
const LONGEST_QUOTE: usize = 400;

#[derive(Default)]
pub struct Quotes {
    text: String,
    /// For each move, the number of its line and the offset where that starts.
    lines: Vec<(u32, u32)>,
}

impl Quotes {
    pub fn new(text: String, list: &MoveList) -> Self {
        let mut here = (1, 0);
        let numbers = (1..).map_while(|index| list.line_of(index));
        let lines = numbers.map(|number| {
            if number < here.0 {
                here = (1, 0);
            }
            while here.0 < number {
                here = (here.0 + 1, next_line(&text, here.1));
            }
            (number, here.1 as u32)
        });
        Self { lines: lines.collect(), text }
    }

    /// The number of the line that holds a move. Both count from 1.
    pub fn line_of(&self, index: usize) -> Option<u32> {
        self.lines.get(index.checked_sub(1)?).map(|(number, _)| *number)
    }

    /// The same, with the start of that line, escaped.
    pub fn of_move(&self, index: usize) -> Option<(u32, String)> {
        let (number, start) = *self.lines.get(index.checked_sub(1)?)?;
        let rest = self.text.get(start as usize..)?.chars().take(LONGEST_QUOTE);
        let line: String = rest.take_while(|c| !matches!(c, '\n' | '\r')).collect();
        Some((number, excerpt(&line.replace('\t', " "))))
    }
}

/// A line ends as it does for the reader: with LF, CR or both.
fn next_line(text: &str, start: usize) -> usize {
    let Some(end) = text[start..].find(['\n', '\r']).map(|at| start + at) else {
        return text.len();
    };
    end + if text[end..].starts_with("\r\n") { 2 } else { 1 }
}
