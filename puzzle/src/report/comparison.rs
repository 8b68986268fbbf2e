//! Comparing two models on the tasks that both were given.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::intervals::{self, Samples};
use super::label::Label;
use super::summary::{Figures, Summary};

/// Each pair of values gets a row in each group.
pub const MOST_VALUES: usize = 20;

/// The last label of each group is the compared one. The error is the number of its values.
pub fn rows(groups: &BTreeMap<Vec<Label>, Summary>) -> Result<Vec<(Vec<Label>, Figures)>, usize> {
    // A request that failed has no model, and is on neither side.
    let judged = groups.iter().filter(|(_, it)| !it.tasks.is_empty() || !it.nameless.is_empty());
    let (values, keys): (BTreeSet<&Label>, BTreeSet<&[Label]>) =
        judged.filter_map(|(labels, _)| labels.split_last()).unzip();
    if !(2..=MOST_VALUES).contains(&values.len()) {
        return Err(values.len());
    }
    let mut rows = Vec::new();
    for (at, first) in values.iter().copied().enumerate() {
        for second in values.iter().copied().skip(at + 1) {
            for key in &keys {
                let side = |value| groups.get(&[key, std::slice::from_ref(value)].concat());
                let labels = [first, second].into_iter().chain(*key).cloned().collect();
                rows.push((labels, figures(side(first), side(second))));
            }
        }
    }
    Ok(rows)
}

/// Each task weighs the same, however many samples it has.
pub fn figures(first: Option<&Summary>, second: Option<&Summary>) -> Figures {
    let tasks = first.iter().flat_map(|first| &first.tasks);
    let pairs: Vec<[Samples; 2]> =
        tasks.filter_map(|(id, samples)| Some([*samples, *second?.tasks.get(id)?])).collect();
    let all: usize = first.iter().chain(&second).map(|it| it.tasks.len() + it.nameless.len()).sum();
    let rate = |side: usize| intervals::mean(pairs.iter().map(|pair| pair[side].rate()));
    let interval = intervals::difference(&pairs);
    let figures: [(&str, Value); _] = [
        ("tasks", pairs.len().into()),
        ("first_rate", rate(0).into()),
        ("second_rate", rate(1).into()),
        ("difference", interval.map(|it| it.estimate).into()),
        ("low", interval.map(|it| it.low).into()),
        ("high", interval.map(|it| it.high).into()),
        ("unpaired", (all - 2 * pairs.len()).into()),
    ];
    figures.map(|(name, value)| (name.to_owned(), value)).into()
}
