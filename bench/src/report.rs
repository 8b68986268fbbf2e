//! Medians, and the table.

use std::fmt::Display;

/// How a figure is to compare with its baseline, or with a bound.
#[derive(Clone, Copy)]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
    None,
}

impl Goal {
    fn judge(self, value: f64) -> String {
        let (word, bound, is_met) = match self {
            Self::AtLeast(bound) => ("at least", bound, value >= bound),
            Self::AtMost(bound) => ("at most", bound, value <= bound),
            Self::None => return String::new(),
        };
        format!("{word} {bound}{}", if is_met { "" } else { ": **short**" })
    }
}

pub fn header() {
    println!("| work | Hanoi | baseline | ratio | goal |\n|---|---|---|---|---|");
}

pub fn compared(work: impl Display, unit: &str, ours: &[f64], baseline: &[f64], goal: Goal) {
    let (ours, baseline) = (median(ours), median(baseline));
    let ratio = ours / baseline;
    println!(
        "| {work} | {} {unit} | {} {unit} | {ratio:.2} | {} |",
        figure(ours),
        figure(baseline),
        goal.judge(ratio)
    );
}

pub fn alone(work: impl Display, unit: &str, value: f64, goal: Goal) {
    println!("| {work} | {} {unit} | | | {} |", figure(value), goal.judge(value));
}

pub fn skipped(work: impl Display, why: &str) {
    println!("| {work} | | not measured: {why} | | |");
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
