//! The rate against the last key, as SVG.

use std::collections::{BTreeMap, BTreeSet};

use hanoi_puzzle::text::excerpt;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::groups::{Groups, Label, text};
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

/// A line's points: the last key, and the low end, rate and high end there.
type Points<'g> = Vec<(&'g Label, [f64; 3])>;

pub fn draw(groups: &Groups, keys: &[&str]) -> Result<String> {
    let mut lines = BTreeMap::<&[Label], Points>::new();
    for (key, summary) in groups {
        if let Some(((last, others), interval)) = key.split_last().zip(summary.interval()) {
            lines.entry(others).or_default().push((last, interval));
        }
    }
    if lines.len() > MOST_LINES {
        return Err(Failure::usage(format_args!(
            "--plot draws at most {MOST_LINES} lines, and these keys make {}",
            lines.len()
        )));
    }
    let name = |labels: &[Label]| {
        labels.iter().map(|label| text(&label.value)).collect::<Vec<_>>().join(", ")
    };
    let lines: Vec<(String, Points)> =
        lines.into_iter().map(|(labels, points)| (name(labels), points)).collect();
    let legend = lines
        .iter()
        .map(|(name, _)| name.chars().count() as u32)
        .max()
        .filter(|longest| *longest > 0)
        .map_or(0, |longest| 50 + 9 * longest);

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH + legend, HEIGHT)).into_drawing_area();
    let drawn = chart(&area, &lines, &excerpt(keys.last().unwrap_or(&"")))
        .and_then(|()| Ok(area.present()?));
    drawn.map_err(|error| Failure::usage(format_args!("cannot draw the plot: {error}")))?;
    drop(area);
    Ok(svg)
}

fn chart(
    area: &DrawingArea<SVGBackend, Shift>,
    lines: &[(String, Points)],
    key: &str,
) -> Result<(), Box<dyn std::error::Error>> {
    let labels: Vec<&Label> = lines
        .iter()
        .flat_map(|(_, points)| points)
        .map(|(label, _)| *label)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    // Numbers keep their distances, unless they are too vast to draw. Other labels are evenly spaced.
    let is_scale =
        labels.iter().all(|label| label.number.is_some_and(|number| number.abs() < 1e15));
    let place = |label: &Label| {
        label
            .number
            .filter(|_| is_scale)
            .unwrap_or_else(|| labels.partition_point(|other| *other < label) as f64)
    };
    let (first, last) = labels
        .first()
        .zip(labels.last())
        .map_or((0.0, 0.0), |(first, last)| (place(first), place(last)));
    let margin =
        if last > first { (last - first) * if is_scale { 0.05 } else { 0.15 } } else { 1.0 };
    let are_whole = labels.iter().all(|label| place(label).fract() == 0.0);
    let tick = |x: &f64| match (are_whole && (x - x.round()).abs() > 1e-6, is_scale) {
        (true, _) => String::new(),
        (_, true) => ((x * 1e6).round() / 1e6 + 0.0).to_string(),
        (_, false) => labels
            .get(x.round() as usize)
            .filter(|_| *x > -0.5)
            .map(|label| text(&label.value))
            .unwrap_or_default(),
    };

    area.fill(&WHITE)?;
    let (plot, legend) = area.split_horizontally(WIDTH);
    let mut chart = ChartBuilder::on(&plot)
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(56)
        .build_cartesian_2d(first - margin..last + margin, -0.02..1.02)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh().light_line_style(TRANSPARENT).label_style(FONT).x_labels(if is_scale {
        12
    } else {
        2 * labels.len().min(20) + 1
    });
    mesh.x_label_formatter(&tick)
        .x_desc(key)
        .y_desc("share solved, with its 95% interval")
        .draw()?;

    for (at, (name, points)) in lines.iter().enumerate() {
        let colour = COLOURS[at % COLOURS.len()].mix([1.0, 0.55, 0.3][at / COLOURS.len()]);
        // Each line is nudged sideways, so that intervals at the same place can be told apart.
        let nudge =
            (at as f64 - (lines.len() - 1) as f64 / 2.0) * margin * 0.6 / lines.len().max(4) as f64;
        let x = |label: &Label| place(label) + nudge;
        chart.draw_series(LineSeries::new(
            points.iter().map(|(label, [_, rate, _])| (x(label), *rate)),
            colour.stroke_width(2),
        ))?;
        chart.draw_series(points.iter().map(|(label, [low, rate, high])| {
            ErrorBar::new_vertical(x(label), *low, *rate, *high, colour.filled(), 7)
        }))?;
        if !name.is_empty() {
            let y = 24 + 20 * at as i32;
            legend.draw(&PathElement::new([(0, y + 6), (20, y + 6)], colour.stroke_width(3)))?;
            legend.draw(&Text::new(name.as_str(), (28, y), FONT))?;
        }
    }
    Ok(())
}
