//! Columns of text that line up on a terminal.

use unicode_width::UnicodeWidthStr;

use crate::failure::Result;
use crate::output::Output;

/// The first `left_columns` are aligned to the left, and the others to the right.
pub fn print(out: &mut Output, lines: &[Vec<String>], left_columns: usize) -> Result<()> {
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines.first().map_or(0, Vec::len)).map(width).collect();
    let padded = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column < left_columns { format!("{cell}{padding}") } else { padding + cell }
    };
    lines.iter().try_for_each(|line| {
        out.line(line.iter().enumerate().map(padded).collect::<Vec<_>>().join("  "))
    })
}
