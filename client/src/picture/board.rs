//! The pegs and disks, still or moving.

use hanoi_puzzle::{Disk, Move, Peg, Position};
use svg::node::element::{Group, Rectangle};

use super::sheet::{self, DISK_COLOURS, GREY, MARGIN, Point, label, round, translate};
use super::timeline::Timeline;

const COLUMN: f64 = 220.0;
const NARROWEST_DISK: f64 = 44.0;
const WIDEST_DISK: f64 = COLUMN - 20.0;
const ROD: f64 = 6.0;
const TEXT_ROW: f64 = 26.0;

pub fn board(heading: &[String], position: &Position) -> String {
    let layout = Layout::new(position, 0.0);
    let disks =
        resting(position).map(|(disk, peg, level)| layout.disk(disk, layout.at(peg, level)));
    sheet::document(heading, layout.size(1.0), disks.fold(layout.pegs(), Group::add))
}

/// `moves` played from `start`, over and over. A viewer that does not animate shows the start.
pub fn animation(heading: &[String], start: &Position, moves: &[Move]) -> String {
    let (layout, timeline) = (Layout::new(start, 1.0), Timeline { moves: moves.len() });
    let (mut drawing, mut position) = (layout.pegs(), *start);
    let mut stops = vec![Vec::new(); usize::from(start.disks()) + 1];
    for (index, played) in moves.iter().enumerate() {
        let from = layout.at(played.from, position.stack(played.from).count() - 1);
        let to = layout.at(played.to, position.stack(played.to).count());
        position.replay(played.step());
        let way = [(0.0, from), (0.25, layout.above(from)), (0.6, layout.above(to)), (0.85, to)];
        stops[usize::from(played.disk.number())]
            .extend(way.map(|(share, place)| (index as f64 + share, place)));

        let caption = format!("{} of {}: {played}", index + 1, moves.len());
        let caption = label(caption, (layout.size(2.0).0 / 2.0, layout.text_row(1.0)));
        drawing = drawing.add(caption.set("visibility", "hidden").add(timeline.only_during(index)));
    }
    for (disk, peg, level) in resting(start) {
        let place = layout.at(peg, level);
        let motion = timeline.motion(place, &stops[usize::from(disk.number())]);
        drawing = drawing.add(layout.disk(disk, place).add(motion));
    }
    sheet::document(heading, layout.size(2.0), drawing)
}

/// Each disk, its peg, and how many are under it.
fn resting(position: &Position) -> impl Iterator<Item = (Disk, Peg, usize)> {
    Peg::all(position.pegs()).flat_map(|peg| {
        position.stack(peg).enumerate().map(move |(level, disk)| (disk, peg, level))
    })
}

struct Layout {
    pegs: u8,
    disks: f64,
    /// The height of a disk.
    row: f64,
    /// The top of the rods, and of the base.
    tip: f64,
    floor: f64,
}

impl Layout {
    /// `rows_above` leaves room over the rods for a disk to travel in.
    fn new(position: &Position, rows_above: f64) -> Self {
        let disks = f64::from(position.disks());
        let row = (384.0 / disks).floor().clamp(11.0, 24.0);
        let tip = MARGIN + rows_above * row;
        Self { pegs: position.pegs(), disks, row, tip, floor: tip + (disks + 0.5) * row }
    }

    fn size(&self, text_rows: f64) -> Point {
        (2.0 * MARGIN + COLUMN * f64::from(self.pegs), self.text_row(text_rows))
    }

    /// The middle of a row of text under the base, from 0.
    fn text_row(&self, index: f64) -> f64 {
        self.floor + ROD + (index + 0.7) * TEXT_ROW
    }

    /// The middle of a disk that has `level` under it.
    fn at(&self, peg: Peg, level: usize) -> Point {
        (MARGIN + (peg.index() as f64 + 0.5) * COLUMN, self.floor - (level as f64 + 0.5) * self.row)
    }

    fn above(&self, (x, _): Point) -> Point {
        (x, self.tip - 0.7 * self.row)
    }

    fn pegs(&self) -> Group {
        let base = bar((MARGIN, self.floor), (COLUMN * f64::from(self.pegs), ROD), GREY);
        Peg::all(self.pegs).fold(Group::new().add(base), |group, peg| {
            let (x, _) = self.at(peg, 0);
            let rod = bar((x - ROD / 2.0, self.tip), (ROD, self.floor + ROD - self.tip), GREY);
            group.add(rod).add(label(peg, (x, self.text_row(0.0))).set("font-weight", "bold"))
        })
    }

    fn disk(&self, disk: Disk, place: Point) -> Group {
        let smaller = disk.number() - 1;
        let growth = (WIDEST_DISK - NARROWEST_DISK) / (self.disks - 1.0).max(4.0);
        let (width, height) = (NARROWEST_DISK + growth * f64::from(smaller), self.row - 1.0);
        let colour = DISK_COLOURS[usize::from(smaller) % DISK_COLOURS.len()];
        Group::new()
            .set("transform", translate(place))
            .add(bar((-width / 2.0, -height / 2.0), (width, height), colour))
            .add(label(disk, (0.0, 0.0)).set("font-size", height.min(14.0)))
    }
}

/// A rectangle with round ends.
fn bar((x, y): Point, (width, height): Point, colour: &str) -> Rectangle {
    Rectangle::new()
        .set("x", round(x))
        .set("y", round(y))
        .set("width", round(width))
        .set("height", round(height))
        .set("rx", round(width.min(height) / 2.0))
        .set("fill", colour)
}
