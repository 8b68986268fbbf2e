//! Medians, and the table.

use std::fmt::Display;

pub fn header() {
    println!("| work | Hanoi | baseline | ratio |\n|---|---|---|---|");
}

pub fn compared(work: impl Display, unit: &str, ours: &[f64], baseline: &[f64]) {
    let (ours, baseline) = (median(ours), median(baseline));
    println!(
        "| {work} | {} {unit} | {} {unit} | {:.2} |",
        figure(ours),
        figure(baseline),
        ours / baseline
    );
}

pub fn alone(work: impl Display, unit: &str, value: f64) {
    println!("| {work} | {} {unit} | | |", figure(value));
}

pub fn skipped(work: impl Display, why: &str) {
    println!("| {work} | | not measured: {why} | |");
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0].into_iter().filter(|bound| value.abs() < *bound).count();
    format!("{value:.decimals$}")
}
