//! Test sets, against a breadth-first search that knows only the referee.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use hanoi_puzzle::tasks::{Split, Task, TaskError, TaskRequest, Tasks};
use hanoi_puzzle::{Peg, Position, Rules, Spec, State};
use serde_json::json;

use crate::grade::graded;
use crate::{TABLES, position_text, tower};

fn request(puzzle: Spec, change: impl FnOnce(&mut TaskRequest)) -> TaskRequest {
    let mut request = TaskRequest::default();
    request.puzzle = puzzle;
    change(&mut request);
    request
}

fn tasks(request: &TaskRequest) -> Vec<Task> {
    Tasks::new(request, &TABLES).unwrap().collect()
}

fn ends(task: &Task) -> (Position, Position) {
    (*task.puzzle.start(), *task.puzzle.goal())
}

/// How many tasks there are, as the error for too many says.
fn available(request: &TaskRequest) -> u64 {
    let mut greedy = request.clone();
    greedy.count = Some(1_000_000);
    match Tasks::new(&greedy, &TABLES) {
        Err(TaskError::TooFew { found, .. }) => found,
        other => panic!("{:?}", other.map(|tasks| tasks.remaining())),
    }
}

/// Every start and goal that `spec` leaves open, by distance.
fn searched(spec: &Spec) -> BTreeMap<u128, HashSet<(Position, Position)>> {
    let free = Spec { allow_reverse: true, ..spec.clone() }.resolve().unwrap();
    let (pegs, disks) = (usize::from(free.pegs()), u32::from(free.disks()));
    let mut pairs = BTreeMap::<u128, HashSet<_>>::new();
    for index in 0..pegs.pow(disks) {
        let places: Vec<usize> = (0..disks).map(|disk| index / pegs.pow(disk) % pegs).collect();
        let start: Position = position_text(pegs, &places).parse().unwrap();
        let (mut distances, mut queue) = (HashMap::from([(start, 0)]), VecDeque::from([start]));
        while let Some(position) = queue.pop_front() {
            let (state, distance) = (State { position, last_move: None }, distances[&position]);
            for next in free.legal_moves(&state).map(|played| state.after(played).position) {
                distances.entry(next).or_insert_with(|| (queue.push_back(next), distance + 1).1);
            }
        }
        for (goal, distance) in distances {
            let fits = (spec.start.is_none() && spec.from.is_none() || start == *free.start())
                && (spec.to.is_none() || goal == *free.goal())
                && (pegs == 3 || goal.tower_peg().is_some());
            if fits && distance > 0 {
                pairs.entry(distance).or_default().insert((start, goal));
            }
        }
    }
    pairs
}

#[test]
fn the_tasks_of_a_distance_are_exactly_those_that_search_finds() {
    let three_pegs = Rules::ALL
        .into_iter()
        .flat_map(|rules| (1..=4).map(move |disks| Spec { rules, ..tower(3, disks) }));
    for open in three_pegs.chain([tower(4, 1), tower(4, 4), tower(5, 3)]) {
        let (pegs, disks) = (open.pegs.unwrap() as usize, open.disks.unwrap() as usize);
        let scattered = position_text(pegs, &[1, 0, 2, 0][..disks]).parse().ok();
        let given = [
            Spec { from: Some(Peg::B), ..open.clone() },
            Spec { to: Some(Peg::B), ..open.clone() },
            Spec { start: scattered, ..open.clone() },
        ];
        for spec in given.into_iter().chain([open]) {
            let pairs = searched(&spec);
            let longest = *pairs.keys().last().unwrap();
            for range in (1..=longest + 1).map(|exact| exact..=exact).chain([
                2..=5,
                longest / 2 + 1..=u128::MAX,
                1..=u128::MAX,
            ]) {
                let mut request =
                    request(spec.clone(), |request| request.distance = Some(range.clone()));
                let expected: HashSet<_> =
                    pairs.range(range.clone()).flat_map(|(_, pairs)| pairs).copied().collect();
                assert_eq!(available(&request), expected.len() as u64, "{spec:?} {range:?}");
                request.count = Some(expected.len() as u64);
                if !expected.is_empty() {
                    let all = tasks(&request);
                    assert!(all.iter().all(|task| pairs[&task.optimal].contains(&ends(task))));
                    assert_eq!(
                        all.iter().map(ends).collect::<HashSet<_>>(),
                        expected,
                        "{spec:?} {range:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn any_distance_can_be_had_with_the_most_disks() {
    for rules in Rules::ALL {
        for distance in [1, 1000, 123_456_789_012_345, u64::MAX.into()] {
            let all = tasks(&request(Spec { rules, ..tower(3, 64) }, |request| {
                request.distance = Some(distance..=distance)
            }));
            assert_eq!(all.iter().map(|task| task.optimal).collect::<Vec<_>>(), [distance; 10]);
            assert_eq!(all[0].answer.is_some(), distance <= 100_000);
        }
    }
    let from_a_tower = request(Spec { from: Some(Peg::A), ..tower(3, 64) }, |request| {
        request.distance = Some(1..=1)
    });
    assert_eq!(available(&from_a_tower), 2);
}

#[test]
fn an_answer_scores_one_and_the_prompt_nothing() {
    let three_pegs = Rules::ALL.map(|rules| Spec {
        rules,
        allow_reverse: rules == Rules::Classic,
        ..Spec::default()
    });
    let sweep = Spec { pegs: Some(6), from: Some(Peg::A), ..Spec::default() };
    let sizes = three_pegs.map(|spec| (spec, 1..=5)).into_iter().chain([
        (tower(4, 1), 1..=5),
        (tower(8, 1), 1..=3),
        (sweep, 30..=30),
    ]);
    for (spec, disks) in sizes {
        for task in tasks(&request(spec, |request| request.disks = Some(disks))) {
            let score = |text: &str, extract: bool| {
                let mut row = json!(task);
                (row["text"], row["extract"]) = (text.into(), extract.into());
                graded(row)["score"].as_f64()
            };
            let answer = task.answer.as_deref().unwrap();
            for extract in [false, true] {
                assert_eq!(
                    (score(answer, extract), score(&task.prompt, extract)),
                    (Some(1.0), Some(0.0)),
                    "{}",
                    task.prompt
                );
            }
            assert_eq!(
                score(&format!("{}\n\n{answer}", task.prompt), true),
                Some(1.0),
                "{}\n{answer}",
                task.prompt
            );
        }
    }
}

#[test]
fn the_splits_share_no_puzzle_under_any_names() {
    let unnamed = |task: &Task| {
        let (start, goal) = (task.puzzle.start().to_string(), task.puzzle.goal().to_string());
        let mut pegs: Vec<String> = start
            .split('/')
            .zip(goal.split('/'))
            .map(|(start, goal)| format!("{start}>{goal}"))
            .collect();
        pegs.sort();
        pegs
    };
    for spec in [tower(3, 3), tower(4, 4)] {
        let [train, test] = [(Split::Train, 1), (Split::Test, 2)].map(|(split, seed)| {
            let mut request = request(spec.clone(), |request| {
                (request.split, request.seed) = (Some(split), seed)
            });
            request.count = Some(available(&request));
            tasks(&request)
        });
        assert_eq!((train.len() + test.len()) as u64, available(&request(spec, |_| {})));
        let seen: HashSet<_> = train.iter().map(unnamed).collect();
        assert!(train.len() > test.len() && !test.iter().any(|task| seen.contains(&unnamed(task))));
    }
}

/// Released seeds must keep their tasks. If this fails, mend the code and not the snapshot.
#[test]
fn a_seed_gives_the_same_tasks_in_every_release() {
    let requests = [
        request(tower(3, 5), |request| request.seed = 1),
        request(Spec { rules: Rules::Cyclic, ..tower(3, 30) }, |request| {
            request.distance = Some(20..=40)
        }),
        request(Spec { rules: Rules::Adjacent, ..tower(3, 4) }, |request| {
            request.split = Some(Split::Test)
        }),
        request(tower(4, 6), |request| request.seed = u64::MAX),
        request(tower(5, 5), |request| {
            (request.distance, request.split) = (Some(7..=7), Some(Split::Train))
        }),
    ];
    let line = |task: &Task| {
        format!("{} {} {} {}\n", task.id, task.puzzle.start(), task.puzzle.goal(), task.optimal)
    };
    let mut found: String = requests
        .iter()
        .flat_map(|request| tasks(request).iter().take(3).map(line).collect::<Vec<_>>())
        .collect();
    let first = tasks(&requests[2]).swap_remove(0);
    found += &format!("\n{}\n\n{}\n", first.prompt, first.answer.unwrap().lines().next().unwrap());
    assert_eq!(found, include_str!("../data/tasks.txt"), "\n{found}");
}

#[test]
fn an_impossible_request_says_why() {
    let cases = [
        (
            request(tower(3, 1), |request| request.count = Some(7)),
            "with 1 disk there are only 6 such tasks, and count is 7",
        ),
        (request(tower(3, 3), |request| request.distance = Some(8..=8)), "there is no such task"),
        (request(tower(3, 3), |request| request.distance = Some(0..=3)), "must start at 1"),
        (request(tower(3, 3), |request| request.disks = Some(1..=u32::MAX)), "choose 1 to 64"),
        (request(tower(3, 30), |request| request.count = Some(u64::MAX)), "at most 1,000,000"),
        (request(tower(4, 13), |_| {}), "up to 12 disks"),
    ];
    for (request, words) in cases {
        let error = Tasks::new(&request, &TABLES).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}
