use rand::prelude::*;

use super::*;

const TRIALS: u32 = 3000;

/// Samples from Pólya's urn. They are those of a task whose own rate is drawn from a beta
/// distribution with the mean `rate`, such that two samples of it have this `correlation`.
fn task(count: u64, rate: f64, correlation: f64, random: &mut StdRng) -> Samples {
    let mut solved = 0;
    for drawn in 0..count {
        let chance = (rate * (1.0 - correlation) + correlation * solved as f64)
            / (1.0 - correlation + correlation * drawn as f64);
        solved += u64::from(random.random_bool(chance));
    }
    Samples { count, solved }
}

fn coverage(truth: f64, mut trial: impl FnMut(&mut StdRng) -> Option<Interval>) -> f64 {
    let mut random = StdRng::seed_from_u64(1883);
    let intervals = (0..TRIALS).map(|_| trial(&mut random).unwrap());
    intervals.filter(|it| (it.low..=it.high).contains(&truth)).count() as f64 / f64::from(TRIALS)
}

fn rate_coverage(tasks: u64, samples: u64, truth: f64, correlation: f64) -> f64 {
    coverage(truth, |random| {
        rate(&Vec::from_iter((0..tasks).map(|_| task(samples, truth, correlation, random))))
    })
}

#[test]
fn the_rate_is_covered_in_92_to_98_trials_of_100() {
    for (tasks, samples) in [(5, 8), (10, 4), (10, 16), (30, 2), (30, 8), (200, 4)] {
        for truth in [0.1, 0.3, 0.5, 0.9] {
            for correlation in [0.1, 0.4, 0.8] {
                let found = rate_coverage(tasks, samples, truth, correlation);
                let case = (tasks, samples, truth, correlation);
                assert!((0.92..=0.98).contains(&found), "{case:?}: {found}");
            }
        }
    }
}

/// With so few successes there are only a few possible results, so no method can be exact.
#[test]
fn rates_near_0_and_1_are_covered_about_as_well_as_with_one_sample() {
    for tasks in [5, 20, 100] {
        for truth in [0.01, 0.03, 0.97, 0.99] {
            let with_one = rate_coverage(tasks, 1, truth, 0.0);
            for correlation in [0.0, 0.4, 0.8] {
                let found = rate_coverage(tasks, 8, truth, correlation);
                let case = (tasks, truth, correlation);
                assert!(found >= with_one.min(0.92), "{case:?}: {found}, and {with_one} with one");
            }
        }
    }
}

#[test]
fn tasks_may_have_unequal_numbers_of_samples() {
    let found = coverage(0.3, |random| {
        rate(&Vec::from_iter((0..24).map(|at| task(1 + at % 12, 0.3, 0.5, random))))
    });
    assert!((0.92..=0.98).contains(&found), "{found}");
}

#[test]
fn samples_that_always_agree_count_as_one() {
    let ends = |count| {
        let tasks = [1, 1, 1, 0, 0, 1, 1, 1, 1, 1].map(|it| Samples { count, solved: it * count });
        rate(&tasks).map(|it| format!("{:.4} {:.4}", it.low, it.high)).unwrap()
    };
    assert_eq!([ends(1), ends(16)], ["0.4902 0.9433", "0.4902 0.9433"]);
}

#[test]
fn a_difference_is_covered_in_92_to_98_trials_of_100() {
    for (tasks, samples) in [(8, 4), (30, 1), (30, 8), (200, 2)] {
        for gap in [0.0, 0.2] {
            // Both models find the same tasks hard.
            let pair = |random: &mut StdRng| {
                let own = random.random_range(0.05..0.75);
                [own + gap, own].map(|rate| task(samples, rate, 0.2, random))
            };
            let found = coverage(gap, |random| {
                difference(&Vec::from_iter((0..tasks).map(|_| pair(random))))
            });
            assert!((0.92..=0.98).contains(&found), "{:?}: {found}", (tasks, samples, gap));
        }
    }
}

#[test]
fn models_that_agree_everywhere_are_not_proven_equal() {
    let found = difference(&[[Samples { count: 1, solved: 1 }; 2]; 10]).unwrap();
    assert!(found.low < -0.1 && found.estimate == 0.0 && found.high > 0.1, "{found:?}");
}

#[test]
fn pass_at_k_is_the_share_of_draws_with_a_success() {
    let tasks = [Samples { count: 5, solved: 2 }, Samples { count: 4, solved: 0 }];
    // Of the 10 pairs among five samples, 3 have neither of two successes.
    assert_eq!([1, 2, 4, 5].map(|k| pass_at(&tasks, k)), [Some(0.2), Some(0.35), Some(0.5), None]);
}

#[test]
fn students_percentiles_are_the_published_ones() {
    let found = [1, 5, 10, 30, 1000].map(|freedom| format!("{:.2}", student(freedom)));
    assert_eq!(found, ["12.71", "2.57", "2.23", "2.04", "1.96"]);
}
