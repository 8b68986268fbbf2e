//! Reading a view as text, for snapshots.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;

pub fn render(width: u16, height: u16, draw: impl FnOnce(&mut Buffer)) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    draw(&mut buffer);
    buffer
}

pub fn text(buffer: &Buffer) -> String {
    let row =
        |cells: &[Cell]| cells.iter().map(Cell::symbol).collect::<String>().trim_end().to_owned();
    buffer.content.chunks(buffer.area.width.max(1).into()).map(row).collect::<Vec<_>>().join("\n")
}

/// At every size, `draw` shows a board or says that there is no room, and at 80 by 24 a board.
pub fn assert_fits_any_window(draw: impl Fn(&mut Buffer)) {
    for (width, height) in (1..90).flat_map(|width| (1..26).map(move |height| (width, height))) {
        let screen = text(&render(width, height, &draw));
        let is_small = width < 80 || height < 24;
        assert!(screen.contains('┴') || is_small && screen.starts_with('T'), "{width}x{height}");
    }
}
