//! The tree of a solver's calls, over a row of its moves.

use hanoi_puzzle::trace::{CallTree, TreeNode};
use svg::node::element::{Group, Path, Rectangle};

use super::sheet::{self, DISK_COLOURS, GREY, INK, MARGIN, Point, label, pair, translate};

const COLUMN: f64 = 60.0;
const LEVEL: f64 = 56.0;
const TOP: f64 = 32.0;
const CALL_HEIGHT: f64 = 26.0;
const MOVE_HEIGHT: f64 = 40.0;
/// At the size of a label, and on the wide side.
const CHARACTER_WIDTH: f64 = 6.8;
/// The heading needs this much.
const NARROWEST: f64 = 460.0;

pub fn tree(heading: &[String], CallTree { nodes, .. }: &CallTree) -> String {
    let moves = nodes.iter().filter(|node| node.played.is_some()).count() as f64;
    let width = (moves * COLUMN + 2.0 * (MARGIN + COLUMN / 2.0)).max(NARROWEST);
    let x = |node: &TreeNode| width / 2.0 + (node.column - (moves - 1.0) / 2.0) * COLUMN;
    let y = |depth: usize| TOP + depth as f64 * LEVEL;
    let row_of_moves = y(nodes.iter().map(|node| node.depth).max().unwrap_or(0));

    // A move's line goes down its own column, which no call's box covers.
    let line = |node: &TreeNode| {
        let parent = &nodes[node.parent?];
        let from = pair((x(parent), y(parent.depth) + CALL_HEIGHT / 2.0));
        let down = node.played.map(|_| format!("V{row_of_moves}")).unwrap_or_default();
        Some(format!("M{from}L{}{down}", pair((x(node), y(node.depth) - CALL_HEIGHT / 2.0))))
    };
    let lines = Path::new().set("d", nodes.iter().filter_map(line).collect::<String>());
    let lines = lines.set("fill", "none").set("stroke", GREY).set("stroke-width", 1.5);
    let (mut drawing, mut number) = (Group::new().set("font-size", 13).add(lines), 0);
    for node in nodes {
        drawing = drawing.add(match node.played {
            Some(played) => {
                number += 1;
                let colour =
                    DISK_COLOURS[usize::from(played.disk.number() - 1) % DISK_COLOURS.len()];
                plate((x(node), row_of_moves), (COLUMN - 8.0, MOVE_HEIGHT), colour)
                    .add(label(format!("disk {}", played.disk), (0.0, -8.0)))
                    .add(label(&node.label, (0.0, 9.0)).set("font-weight", "bold"))
                    .add(label(number, (0.0, MOVE_HEIGHT / 2.0 + 12.0)))
            }
            None => {
                let size =
                    (node.label.chars().count() as f64 * CHARACTER_WIDTH + 12.0, CALL_HEIGHT);
                plate((x(node), y(node.depth)), size, "white").add(label(&node.label, (0.0, 0.0)))
            }
        });
    }
    sheet::document(heading, (width, row_of_moves + MOVE_HEIGHT + MARGIN), drawing)
}

fn plate(middle: Point, (width, height): Point, colour: &str) -> Group {
    let [x, y, width, height] = [-width / 2.0, -height / 2.0, width, height].map(sheet::round);
    let plate = Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height);
    let plate = plate.set("rx", 6).set("fill", colour).set("stroke", INK);
    Group::new().set("transform", translate(middle)).add(plate)
}
