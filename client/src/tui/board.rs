//! Drawing the pegs and the disks.

use hanoi_puzzle::{Disk, Peg, Position, Puzzle, Step};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Point, Rect};
use ratatui::style::{Color, Style};

use super::animation::{ARRIVED, LIFTED, Scene};

const COLOURS: [Color; 6] =
    [Color::Red, Color::Yellow, Color::Green, Color::Cyan, Color::Blue, Color::Magenta];
/// The row that disks travel in, the tip of the pegs, the base and the names.
const FRAME_ROWS: u16 = 4;
const FEWEST_DISK_ROWS: u16 = 3;
const NARROWEST_COLUMN: u16 = 5;

pub fn fits(pegs: u8, area: Rect) -> bool {
    area.height >= FRAME_ROWS + FEWEST_DISK_ROWS && area.width >= NARROWEST_COLUMN * u16::from(pegs)
}

/// How many rows to give a board: enough for all its disks, or else those that can be `spared`.
pub fn height(disks: u8, spared: u16) -> u16 {
    (FRAME_ROWS + u16::from(disks)).min(spared).max(FRAME_ROWS + FEWEST_DISK_ROWS)
}

/// The peg whose column holds `point`, on a board that is drawn in `area`.
pub fn peg_at(position: &Position, area: Rect, point: Point) -> Option<Peg> {
    let (left, width) = columns(position, area);
    let index = point.x.checked_sub(left).filter(|_| area.contains(point))?.checked_div(width)?;
    Peg::all(position.pegs()).nth(index.into())
}

/// Where the first peg's column starts, and how wide each is.
fn columns(position: &Position, area: Rect) -> (u16, u16) {
    let (pegs, disks) = (u16::from(position.pegs()), u16::from(position.disks()));
    let width = (area.width / pegs).min((4 * disks + 5).max(14));
    (area.x + (area.width - width * pegs) / 2, width)
}

pub struct Board<'a> {
    pub scene: &'a Scene,
    pub goal: Option<Peg>,
    /// The peg whose top disk is lifted.
    pub held: Option<Peg>,
    pub cursor: Option<Peg>,
}

impl<'a> Board<'a> {
    pub fn new(scene: &'a Scene, puzzle: &Puzzle) -> Self {
        Self { scene, goal: puzzle.goal().tower_peg(), held: None, cursor: None }
    }

    /// `area` must be one that [`fits`].
    pub fn draw(&self, colour: bool, area: Rect, buffer: &mut Buffer) {
        let mut position = self.scene.position;
        let disks = u16::from(position.disks());
        let rows = disks.min(area.height - FRAME_ROWS);
        let (left, column) = columns(&position, area);
        let top = area.y + (area.height - FRAME_ROWS - rows) / 2;
        let mut canvas = Canvas { buffer, colour, left, top, column, rows, disks };

        // A disk in the air: where it comes from, where it goes, and how far along it is.
        let held = self.held.and_then(|peg| Some((position.top(peg)?, peg, peg, LIFTED)));
        let aloft = self
            .scene
            .flight()
            .map(|(played, progress)| (played.disk, played.from, played.to, progress))
            .or(held);
        let height = |position: &Position, peg| position.stack(peg).count() as u16;

        for peg in Peg::all(position.pegs()) {
            let resting =
                position.stack(peg).filter(|disk| aloft.is_none_or(|(flying, ..)| flying != *disk));
            canvas.peg(peg, &resting.collect::<Vec<_>>());
            let is_goal = self.goal == Some(peg);
            let name =
                if is_goal && column >= 10 { format!("{peg} goal") } else { peg.to_string() };
            let name = if self.cursor == Some(peg) { format!("[{name}]") } else { name };
            canvas.centred(canvas.middle(peg), canvas.top + rows + 3, &name, Style::new().bold());
        }

        if let Some((disk, from, to, progress)) = aloft {
            let start = canvas.row(height(&position, from));
            position.replay(Step { from, to });
            let end = canvas.row(height(&position, to));
            let between = |from: u16, to: u16, share: f32| {
                (f32::from(from) + (f32::from(to) - f32::from(from)) * share.clamp(0.0, 1.0))
                    .round() as u16
            };
            let x = between(
                canvas.middle(from),
                canvas.middle(to),
                (progress - LIFTED) / (ARRIVED - LIFTED),
            );
            let y = match progress < ARRIVED {
                true => between(start, canvas.top, progress / LIFTED),
                false => between(canvas.top, end, (progress - ARRIVED) / (1.0 - ARRIVED)),
            };
            canvas.disk(disk, x, y);
        }
    }
}

struct Canvas<'a> {
    buffer: &'a mut Buffer,
    colour: bool,
    left: u16,
    /// The row that disks travel in.
    top: u16,
    column: u16,
    /// How many disks a peg can show.
    rows: u16,
    disks: u16,
}

impl Canvas<'_> {
    fn middle(&self, peg: Peg) -> u16 {
        self.left + self.column * peg.index() as u16 + self.column / 2
    }

    /// The row of the disk at `height`, from 1.
    fn row(&self, height: u16) -> u16 {
        self.top + 2 + self.rows - height.min(self.rows)
    }

    /// A tall stack shows its top disks, which are the ones in play, over a count of the rest.
    fn peg(&mut self, peg: Peg, stack: &[Disk]) {
        let (x, dim) = (self.middle(peg), Style::new().dim());
        for y in self.top + 1..self.row(0) {
            self.centred(x, y, "│", dim);
        }
        let arm = "─".repeat(usize::from((self.column - 2) / 2));
        self.centred(x, self.row(0), &format!("{arm}┴{arm}"), dim);

        let hidden = if stack.len() > self.rows.into() {
            stack.len() + 1 - usize::from(self.rows)
        } else {
            0
        };
        if hidden > 0 {
            let more = if self.column >= 9 { " more" } else { "" };
            self.centred(x, self.row(1), &format!("+{hidden}{more}"), Style::new());
        }
        for (height, disk) in (1 + u16::from(hidden > 0)..).zip(&stack[hidden..]) {
            self.disk(*disk, x, self.row(height));
        }
    }

    /// Widths are to scale where there is room. The number always tells the size.
    fn disk(&mut self, disk: Disk, x: u16, y: u16) {
        let size = u16::from(disk.number());
        let widest = ((self.column - 2) / 2).min(2 * self.disks);
        let arm = (size * widest).div_ceil(self.disks);
        let tint = COLOURS[usize::from(size - 1) % COLOURS.len()];
        let (body, label) = match self.colour {
            true => (Style::reset().fg(tint), Style::reset().fg(Color::Black).bg(tint)),
            false => (Style::reset(), Style::reset().reversed()),
        };
        self.centred(x, y, &"█".repeat(usize::from(2 * arm + 1)), body);
        self.centred(x, y, &disk.to_string(), label);
    }

    fn centred(&mut self, x: u16, y: u16, text: &str, style: Style) {
        self.buffer.set_string(x.saturating_sub(text.chars().count() as u16 / 2), y, text, style);
    }
}
