//! Estimates and their 95% intervals, where each task may have been sampled several times.
//!
//! The samples of one task are alike, so they say less than as many tasks would. The small-sample
//! corrections here were chosen by simulation, and the tests repeat it.

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The verdicts of one task. There is at least one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Samples {
    pub count: u64,
    pub solved: u64,
}

impl Samples {
    pub fn rate(self) -> f64 {
        self.solved as f64 / self.count as f64
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub low: f64,
    pub estimate: f64,
    pub high: f64,
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| values.sum::<f64>() / count as f64)
}

/// The share of samples that are solved, in Wilson's interval for the effective number of samples.
pub fn rate(tasks: &[Samples]) -> Option<Interval> {
    let count: u64 = tasks.iter().map(|task| task.count).sum();
    let solved: u64 = tasks.iter().map(|task| task.solved).sum();
    let estimate = (count > 0).then(|| Samples { count, solved }.rate())?;
    let size = count as f64 / design_effect(tasks, count as f64, estimate);
    let centre = estimate + Z * Z / (2.0 * size);
    let reach = Z * (estimate * (1.0 - estimate) / size + Z * Z / (4.0 * size * size)).sqrt();
    let [low, high] = [centre - reach, centre + reach].map(|end| end / (1.0 + Z * Z / size));
    // Rounding must not leave a rate of 0 or 1 outside its own interval.
    let (low, high) =
        (if solved == 0 { 0.0 } else { low }, if solved == count { 1.0 } else { high });
    Some(Interval { low, estimate, high })
}

/// By what factor the rate's variance exceeds that of independent samples.
///
/// It is measured from how the tasks differ. That takes tasks with a success and tasks with a failure,
/// so where either kind is scarce it leans toward the worst case, in which a task's samples all agree.
fn design_effect(tasks: &[Samples], count: f64, rate: f64) -> f64 {
    let worst = tasks.iter().map(|task| (task.count as f64).powi(2)).sum::<f64>() / count;
    let with_success = tasks.iter().filter(|task| task.solved > 0).count();
    let with_failure = tasks.iter().filter(|task| task.solved < task.count).count();
    let weight = (with_success.min(with_failure).saturating_sub(1) as f64).powi(2);
    if weight == 0.0 {
        return worst;
    }
    let residual = |task: &Samples| (task.solved as f64 - rate * task.count as f64).powi(2);
    let spread =
        tasks.iter().map(residual).sum::<f64>() * tasks.len() as f64 / (tasks.len() - 1) as f64;
    let measured = spread / (count * rate * (1.0 - rate));
    ((weight * measured + worst) / (weight + 1.0)).min(worst).max(1.0)
}

/// The chance that at least one of `k` samples solves a task, by the unbiased estimate of Chen and
/// others (2021): the mean of 1 - C(count - solved, k) / C(count, k).
pub fn pass_at(tasks: &[Samples], k: u32) -> Option<f64> {
    let one = |Samples { count, solved }: &Samples| {
        let fails = |drawn| (count - solved).saturating_sub(drawn) as f64 / (count - drawn) as f64;
        1.0 - (0..k.into()).map(fails).product::<f64>()
    };
    tasks.iter().all(|task| task.count >= k.into()).then(|| mean(tasks.iter().map(one)))?
}

/// The mean of each task's first rate less its second, in Student's interval.
///
/// Where two models agree on every task, that interval would have no width. So a quarter of a sample
/// that favours each side is added, much as Agresti and Min (2005) add half of one.
pub fn difference(pairs: &[[Samples; 2]]) -> Option<Interval> {
    let differences = || pairs.iter().map(|[first, second]| first.rate() - second.rate());
    let estimate = mean(differences())?;
    if pairs.len() == 1 {
        return Some(Interval { low: -1.0, estimate, high: 1.0 });
    }
    let samples = mean(pairs.iter().map(|[first, second]| first.count.min(second.count) as f64))?;
    let added = 0.5 / samples;
    let size = pairs.len() as f64 + added;
    let centre = differences().sum::<f64>() / size;
    let variance =
        (differences().map(|one| one * one).sum::<f64>() + added) / size - centre.powi(2);
    let reach = student(pairs.len() - 1) * (variance / (size - 1.0)).sqrt();
    Some(Interval { low: (centre - reach).max(-1.0), estimate, high: (centre + reach).min(1.0) })
}

/// The 97.5th percentile of Student's distribution: from the tables, and then by Fisher's expansion.
fn student(freedom: usize) -> f64 {
    let terms = [2.372_271, 2.822_499, 2.555_850, 1.589_534];
    let series = || Z + terms.iter().rfold(0.0, |sum, term| (sum + term) / freedom as f64);
    [12.7062, 4.3027, 3.1824, 2.7764].get(freedom - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests;
