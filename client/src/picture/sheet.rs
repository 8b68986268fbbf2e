//! What every picture has: a white sheet, a heading, and a set of colours.

use svg::Document;
use svg::node::element::{Group, Rectangle, Text, Title};

pub type Point = (f64, f64);

pub const MARGIN: f64 = 20.0;
pub const INK: &str = "#222";
pub const GREY: &str = "#aaa";
/// From Okabe and Ito's set, which people with any common colour blindness can tell apart.
pub const SKY_BLUE: &str = "#56b4e9";
pub const VERMILION: &str = "#d55e00";
pub const DISK_COLOURS: [&str; 5] = ["#e69f00", SKY_BLUE, "#f0e442", "#cc79a7", "#009e73"];

const FONT_SIZE: f64 = 15.0;
const LINE_HEIGHT: f64 = 21.0;
/// The reader's font is unknown, so this errs on the wide side.
const CHARACTER_WIDTH: f64 = 9.0;

/// A document with `heading` above `drawing`. The first of the heading is its title.
pub fn document(heading: &[String], (width, height): Point, drawing: Group) -> String {
    let columns = ((width - 2.0 * MARGIN) / CHARACTER_WIDTH) as usize;
    let (mut text, mut baseline) = (Group::new(), MARGIN / 2.0);
    for (index, paragraph) in heading.iter().enumerate() {
        for line in textwrap::wrap(paragraph, columns) {
            baseline += LINE_HEIGHT;
            let weight = if index == 0 { "bold" } else { "normal" };
            text = text.add(
                Text::new(line).set("x", MARGIN).set("y", baseline).set("font-weight", weight),
            );
        }
    }
    let height = (baseline + height).ceil();
    let document = Document::new()
        .set("viewBox", (0.0, 0.0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "sans-serif")
        .set("font-size", FONT_SIZE)
        .set("fill", INK)
        .add(Title::new(heading.join(". ")))
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"))
        .add(text)
        .add(drawing.set("transform", translate((0.0, baseline))));
    format!("{document}\n")
}

/// Text whose middle is at `x`, `y`.
pub fn label(text: impl ToString, (x, y): Point) -> Text {
    let text = Text::new(text.to_string()).set("text-anchor", "middle");
    text.set("x", round(x)).set("y", round(y)).set("dy", "0.35em")
}

pub fn translate(by: Point) -> String {
    format!("translate({})", pair(by))
}

pub fn pair((x, y): Point) -> String {
    format!("{} {}", round(x), round(y))
}

/// A tenth of a pixel is fine enough, and keeps the file small.
pub fn round(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}
