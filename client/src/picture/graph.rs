//! Every position on three pegs, and the moves between them: the Sierpiński triangle.

use std::collections::{BTreeSet, HashSet};

use hanoi_puzzle::text::counted;
use hanoi_puzzle::{Move, Peg, Position, Puzzle, State};
use svg::node::element::{Circle, Group, Path, Rectangle};

use super::sheet::{
    self, GREY, INK, MARGIN, Point, SKY_BLUE, VERMILION, label, pair, round, translate,
};
use super::timeline::Timeline;

/// 6,561 positions, a little over two pixels apart.
pub const MOST_GRAPH_DISKS: u8 = 8;
/// With more, the positions are too close for their names.
const MOST_NAMED_DISKS: u8 = 3;
const SIDE: f64 = 600.0;
const HEIGHT: f64 = SIDE * 0.866;
const BORDER: f64 = 60.0;

pub struct Routes<'a> {
    pub played: Option<&'a [Move]>,
    pub shortest: &'a [Move],
}

/// A point of the triangular lattice: steps from A's corner toward B's, and toward C's.
pub(super) type Node = (u16, u16);
type Edges = BTreeSet<[Node; 2]>;

/// The largest disk picks a third of the triangle, the next a third of that, and so on.
pub(super) fn node(position: &Position) -> Node {
    let pegs: Vec<Peg> = position.pegs_of_disks().collect();
    let mut corners = [(0, 0), (1, 0), (0, 1)];
    pegs.into_iter().rev().fold((0, 0), |(b, c), peg| {
        let corner = corners[peg.index()];
        // A disk leaves for one peg with the smaller ones on the other, so those two trade corners.
        corners.swap((peg.index() + 1) % 3, (peg.index() + 2) % 3);
        (2 * b + corner.0, 2 * c + corner.1)
    })
}

/// Every position, and every move that the referee allows, from one node to another.
pub(super) fn explore(puzzle: &Puzzle) -> (Vec<Position>, Edges) {
    let (mut positions, mut edges) = (vec![*puzzle.start()], Edges::new());
    let (mut seen, mut done) = (HashSet::from([*puzzle.start()]), 0);
    while let Some(&position) = positions.get(done) {
        let state = State { position, last_move: None };
        for next in puzzle.legal_moves(&state).map(|played| state.after(played).position) {
            edges.insert([node(&position), node(&next)]);
            positions.extend(seen.insert(next).then_some(next));
        }
        done += 1;
    }
    (positions, edges)
}

pub(super) fn edge([one, other]: [Node; 2]) -> [Node; 2] {
    [one.min(other), one.max(other)]
}

/// The start, and the node after each move.
fn walk(start: &Position, moves: &[Move]) -> Vec<Node> {
    let mut position = *start;
    let later = moves.iter().map(|played| {
        position.replay(played.step());
        node(&position)
    });
    std::iter::once(node(start)).chain(later).collect()
}

/// With `animate`, a dot travels the played route, or else the shortest.
pub fn graph(heading: &[String], puzzle: &Puzzle, routes: &Routes, animate: bool) -> String {
    let triangle = Triangle { unit: SIDE / f64::from((1_u16 << puzzle.disks()) - 1) };
    let (positions, steps) = explore(puzzle);
    let edges = steps.iter().copied().map(edge).collect();
    let thick = (triangle.unit / 2.5).clamp(3.0, 12.0);
    let mut drawing = Group::new().add(triangle.lines(&edges, GREY, (thick / 6.0).min(1.5)));

    let shortest = (routes.shortest, "a shortest path", SKY_BLUE, thick);
    let played = routes.played.map(|moves| (moves, "this path", VERMILION, thick / 2.5));
    for (row, (moves, name, colour, width)) in (0..).zip(std::iter::once(shortest).chain(played)) {
        let edges =
            walk(puzzle.start(), moves).windows(2).map(|ends| edge([ends[0], ends[1]])).collect();
        let text = format!("{name}, {}", counted(moves.len(), "move"));
        drawing = drawing.add(triangle.lines(&edges, colour, width)).add(legend(row, text, colour));
    }

    let one_way = steps.iter().filter(|[from, to]| !steps.contains(&[*to, *from]));
    let arrows: String = one_way.map(|ends| triangle.arrowhead(ends)).collect();
    if !arrows.is_empty() {
        drawing = drawing.add(Path::new().set("d", arrows).set("fill", INK));
    }

    let is_named = puzzle.disks() <= MOST_NAMED_DISKS;
    for position in &positions {
        let is_end = position == puzzle.start() || position == puzzle.goal();
        let place = triangle.place(node(position));
        if is_named {
            drawing = drawing.add(name_plate(position, place, is_end));
        } else if is_end {
            drawing = drawing.add(dot(place, 5.0, "white"));
        } else if triangle.unit > 9.0 {
            drawing =
                drawing.add(dot(place, (triangle.unit / 12.0).min(2.5), INK).set("stroke", "none"));
        }
        drawing = caption(puzzle, position, place).into_iter().fold(drawing, Group::add);
    }

    if animate {
        let moves = routes.played.unwrap_or(routes.shortest);
        let places = walk(puzzle.start(), moves).into_iter().map(|node| triangle.place(node));
        let stops: Vec<(f64, Point)> = (0_u16..).map(f64::from).zip(places).collect();
        let start = triangle.place(node(puzzle.start()));
        let motion = Timeline { moves: moves.len() }.motion(start, &stops);
        let traveller = dot((0.0, 0.0), 8.0, VERMILION).set("fill-opacity", 0.6);
        drawing = drawing.add(traveller.set("transform", translate(start)).add(motion));
    }
    sheet::document(heading, (SIDE + 2.0 * BORDER + MARGIN, HEIGHT + 2.0 * BORDER), drawing)
}

struct Triangle {
    /// The length of a move.
    unit: f64,
}

impl Triangle {
    /// A's tower is at the bottom left, B's at the top, and C's at the bottom right.
    fn place(&self, (b, c): Node) -> Point {
        let (b, c) = (f64::from(b) * self.unit, f64::from(c) * self.unit);
        (BORDER + MARGIN / 2.0 + b / 2.0 + c, BORDER + HEIGHT * (1.0 - b / SIDE))
    }

    /// A small triangle in the middle of a move, which points the way that it goes.
    fn arrowhead(&self, ends: &[Node; 2]) -> String {
        let ([(x1, y1), (x2, y2)], size) =
            (ends.map(|end| self.place(end)), (5.5 / self.unit).min(0.14));
        let (dx, dy) = ((x2 - x1) * size, (y2 - y1) * size);
        let corner = |along: f64, across: f64| {
            pair((
                (x1 + x2) / 2.0 + along * dx - across * dy,
                (y1 + y2) / 2.0 + along * dy + across * dx,
            ))
        };
        format!("M{}L{}L{}z", corner(1.2, 0.0), corner(-1.0, 0.9), corner(-1.0, -0.9))
    }

    fn lines(&self, edges: &Edges, colour: &str, width: f64) -> Path {
        let line = |ends: &[Node; 2]| {
            format!("M{}L{}", pair(self.place(ends[0])), pair(self.place(ends[1])))
        };
        stroke(edges.iter().map(line).collect(), colour, width)
    }
}

fn stroke(data: String, colour: &str, width: f64) -> Path {
    let path = Path::new().set("d", data).set("fill", "none").set("stroke-linecap", "round");
    path.set("stroke", colour).set("stroke-width", round(width))
}

fn legend(row: u8, text: String, colour: &str) -> Group {
    let y = 30.0 + 22.0 * f64::from(row);
    let sample = stroke(format!("M{}h24", pair((MARGIN + 3.0, y))), colour, 6.0);
    Group::new().add(sample).add(label(text, (MARGIN + 38.0, y)).set("text-anchor", "start"))
}

fn dot((x, y): Point, radius: f64, colour: &str) -> Circle {
    let circle = Circle::new().set("cx", round(x)).set("cy", round(y)).set("r", round(radius));
    circle.set("fill", colour).set("stroke", INK).set("stroke-width", 2)
}

fn name_plate(position: &Position, place: Point, is_end: bool) -> Group {
    let plate = Rectangle::new().set("x", -27).set("y", -11).set("width", 54).set("height", 22);
    let plate =
        plate.set("rx", 11).set("fill", "white").set("stroke", if is_end { INK } else { GREY });
    let name = label(position, (0.0, 0.0)).set("font-size", 12);
    Group::new().set("transform", translate(place)).add(plate).add(name)
}

/// Names the start, the goal and the three towers, on a halo that hides the lines behind.
fn caption(puzzle: &Puzzle, position: &Position, (x, y): Point) -> Option<Group> {
    let names = [
        (position == puzzle.start()).then(|| "start".to_owned()),
        (position == puzzle.goal()).then(|| "goal".to_owned()),
        position.tower_peg().map(|peg| format!("all on {peg}")),
    ];
    let names: Vec<String> = names.into_iter().flatten().collect();
    let offset = if position.tower_peg() == Some(Peg::B) { -24.0 } else { 24.0 };
    let text =
        label(names.join(", "), (x, y + offset)).set("font-size", 13).set("font-weight", "bold");
    let halo = text.clone().set("stroke", "white").set("stroke-width", 5);
    (!names.is_empty()).then(|| Group::new().add(halo).add(text))
}
