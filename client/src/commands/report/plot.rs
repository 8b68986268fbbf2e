//! A column of a report against its last key, as SVG.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hanoi_puzzle::report::{Label, Table};
use hanoi_puzzle::text::excerpt;
use plotters::coord::Shift;
use plotters::prelude::*;
use serde_json::Value;

use super::printer::{is_share, text};
use crate::failure::{Failure, Result};

const WIDTH: u32 = 640;
const HEIGHT: u32 = 440;
const MOST_LINES: usize = 20;
const FONT: (&str, u32) = ("sans-serif", 16);
/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

pub struct Plot {
    lines: Vec<Line>,
    x_title: String,
    y_title: String,
    y_range: Range<f64>,
}

struct Line {
    name: String,
    /// Which group it belongs to. A group's lines share a colour.
    group: usize,
    /// 0 for the plotted column. Each pass@k beside the rate has longer dashes than the one before.
    dash: u32,
    points: Vec<Point>,
}

struct Point {
    x: Label,
    y: f64,
    interval: Option<(f64, f64)>,
}

impl Plot {
    /// With no `column`, it is the difference of a comparison, or else the rate and each pass@k.
    pub fn of(table: &Table, column: Option<&str>) -> Result<Self> {
        let (is_comparison, figures) =
            (table.figure("difference").is_some(), &table.columns[table.keys..]);
        let usual = if is_comparison { "difference" } else { "rate" };
        let name = column.map_or(usual, str::trim);
        let y = table.figure(name).ok_or_else(|| {
            Failure::usage(format_args!(
                "--y {}: the columns are {}",
                excerpt(name),
                figures.join(", ")
            ))
        })?;
        if table.keys == if is_comparison { 2 } else { 0 } {
            return Err(Failure::usage("--plot needs a key in --by that is not the compared one"));
        }
        let x = table.keys - 1;
        let mut groups = BTreeMap::<Vec<Label>, Vec<&Vec<Value>>>::new();
        for row in table.rows.iter().filter(|row| row[y].is_number()) {
            groups.entry(row[..x].iter().map(Label::new).collect()).or_default().push(row);
        }
        if groups.is_empty() && column.is_some() {
            return Err(Failure::usage(format_args!("--y {name}: that is null in every group")));
        } else if groups.len() > MOST_LINES {
            return Err(Failure::usage(format_args!(
                "--plot draws at most {MOST_LINES} lines, and these keys make {}",
                groups.len()
            )));
        }

        let ends = table.figure("low").zip(table.figure("high")).filter(|_| name == usual);
        let pass_at = figures.iter().filter(|it| column.is_none() && it.starts_with("pass_at_"));
        let columns: Vec<usize> =
            [y].into_iter().chain(pass_at.filter_map(|it| table.figure(it))).collect();
        let mut lines = Vec::new();
        for (group, (labels, rows)) in groups.iter().enumerate() {
            for (dash, at) in (0..).zip(&columns) {
                let point = |row: &&Vec<Value>| {
                    let interval = ends.filter(|_| dash == 0);
                    let interval =
                        interval.and_then(|(low, high)| row[low].as_f64().zip(row[high].as_f64()));
                    Some(Point { x: Label::new(&row[x]), y: row[*at].as_f64()?, interval })
                };
                let mut words: Vec<String> =
                    labels.iter().map(|label| text(label.value())).collect();
                if is_comparison {
                    let pair: Vec<String> = words.drain(..2).collect();
                    words.insert(0, pair.join(" − "));
                }
                let has_title = dash > 0 || words.is_empty() && columns.len() > 1;
                words.extend(has_title.then(|| table.columns[*at].replace("pass_at_", "pass@")));
                let points = rows.iter().filter_map(point).collect();
                lines.push(Line { name: words.join(", "), group, dash, points });
            }
        }
        lines.retain(|line| !line.points.is_empty());

        let y_title = match name {
            "rate" => "share solved, with its 95% interval".to_owned(),
            "difference" => "difference in share solved, with its 95% interval".to_owned(),
            other => other.replace("pass_at_", "pass@"),
        };
        let y_range = if is_share(name) && !is_comparison { -0.02..1.02 } else { range_of(&lines) };
        Ok(Self { lines, x_title: excerpt(&table.columns[x]), y_title, y_range })
    }

    pub fn draw(&self) -> Result<String> {
        let longest = self.lines.iter().map(|line| line.name.chars().count() as u32).max();
        let legend = longest.filter(|longest| *longest > 0).map_or(0, |longest| 60 + 9 * longest);
        let height = HEIGHT.max(48 + 20 * self.lines.len() as u32);
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (WIDTH + legend, height)).into_drawing_area();
        let drawn = self.chart(&area).and_then(|()| Ok(area.present()?));
        drawn.map_err(|error| Failure::usage(format_args!("cannot draw the plot: {error}")))?;
        drop(area);
        Ok(svg)
    }

    fn chart(
        &self,
        area: &DrawingArea<SVGBackend, Shift>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let axis = Axis::of(&self.lines);
        area.fill(&WHITE)?;
        let (plot, legend) = area.split_horizontally(WIDTH);
        let mut chart = ChartBuilder::on(&plot)
            .margin(16)
            .x_label_area_size(48)
            .y_label_area_size(if self.y_range.end < 1000.0 { 60 } else { 84 })
            .build_cartesian_2d(axis.range(), self.y_range.clone())?;
        let (x_tick, y_tick) = (|x: &f64| axis.tick(*x), |y: &f64| rounded(*y));
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(FONT)
            .x_labels(axis.ticks());
        mesh.x_label_formatter(&x_tick).y_label_formatter(&y_tick);
        mesh.x_desc(&self.x_title).y_desc(&self.y_title).draw()?;

        let groups = self.lines.last().map_or(1, |line| line.group + 1);
        for (at, Line { name, group, dash, points }) in self.lines.iter().enumerate() {
            let colour =
                COLOURS[group % COLOURS.len()].mix([1.0, 0.55, 0.3][group / COLOURS.len()]);
            // Each group is nudged sideways, so that intervals at the same place can be told apart.
            let nudge = (*group as f64 - (groups - 1) as f64 / 2.0) * axis.margin() * 0.6
                / groups.max(4) as f64;
            let places = points.iter().map(|point| (axis.place(&point.x) + nudge, point.y));
            let (stroke, y) = (colour.stroke_width(2), 24 + 20 * at as i32);
            let sample = [(0, y + 6), (30, y + 6)];
            if *dash == 0 {
                chart.draw_series(LineSeries::new(places.clone(), stroke))?;
            } else {
                chart.draw_series(DashedLineSeries::new(places.clone(), 3 * dash, 4, stroke))?;
            }
            for ((x, y), point) in places.zip(points) {
                match point.interval {
                    Some((low, high)) => chart.draw_series([ErrorBar::new_vertical(
                        x,
                        low,
                        y,
                        high,
                        colour.filled(),
                        7,
                    )])?,
                    None => chart.draw_series([Circle::new((x, y), 3, colour.filled())])?,
                };
            }
            if !name.is_empty() {
                match dash {
                    0 => legend.draw(&PathElement::new(sample, stroke))?,
                    _ => legend.draw(&plotters::element::DashedPathElement::new(
                        sample,
                        3 * dash,
                        4,
                        stroke,
                    ))?,
                }
                legend.draw(&Text::new(name.as_str(), (38, y), FONT))?;
            }
        }
        Ok(())
    }
}

/// From 0 or the least value to 0 or the greatest, with a margin.
fn range_of(lines: &[Line]) -> Range<f64> {
    let points = lines.iter().flat_map(|line| &line.points);
    let ends = points.map(|point| point.interval.unwrap_or((point.y, point.y)));
    let (least, most) = ends.fold((0_f64, 0_f64), |all, one| (all.0.min(one.0), all.1.max(one.1)));
    let (least, most) = (least.max(-1e15), if most > least { most.min(1e15) } else { 1.0 });
    least - 0.02 * (most - least)..most + 0.04 * (most - least)
}

fn rounded(number: f64) -> String {
    ((number * 1e6).round() / 1e6 + 0.0).to_string()
}

/// The labels along the bottom. Numbers keep their distances, unless they are too vast to draw.
/// Other labels are evenly spaced.
struct Axis<'a> {
    labels: Vec<&'a Label>,
    is_scale: bool,
}

impl<'a> Axis<'a> {
    fn of(lines: &'a [Line]) -> Self {
        let points = lines.iter().flat_map(|line| &line.points);
        let labels = Vec::from_iter(BTreeSet::from_iter(points.map(|point| &point.x)));
        let is_scale =
            labels.iter().all(|it| it.number().is_some_and(|number| number.abs() < 1e15));
        Self { labels, is_scale }
    }

    fn place(&self, label: &Label) -> f64 {
        let rank = || self.labels.partition_point(|other| *other < label) as f64;
        label.number().filter(|_| self.is_scale).unwrap_or_else(rank)
    }

    fn ends(&self) -> [f64; 2] {
        [self.labels.first(), self.labels.last()].map(|end| end.map_or(0.0, |end| self.place(end)))
    }

    fn margin(&self) -> f64 {
        let [first, last] = self.ends();
        if last > first { (last - first) * if self.is_scale { 0.05 } else { 0.15 } } else { 1.0 }
    }

    fn range(&self) -> Range<f64> {
        let [first, last] = self.ends();
        first - self.margin()..last + self.margin()
    }

    fn ticks(&self) -> usize {
        if self.is_scale { 12 } else { 2 * self.labels.len().min(20) + 1 }
    }

    fn tick(&self, x: f64) -> String {
        let are_whole = self.labels.iter().all(|label| self.place(label).fract() == 0.0);
        let label = self.labels.get(x.round() as usize).filter(|_| x > -0.5);
        match (are_whole && (x - x.round()).abs() > 1e-6, self.is_scale) {
            (true, _) => String::new(),
            (_, true) => rounded(x),
            (_, false) => label.map(|label| text(label.value())).unwrap_or_default(),
        }
    }
}
