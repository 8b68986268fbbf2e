//! The built-in prompts, how their replies are judged, and the names of requests.

use hanoi_puzzle::grade::{Grade, grade};
use hanoi_puzzle::record::Record;
use hanoi_puzzle::tasks::{AnswerFormat, CustomId, MOST_SAMPLES, Prompt, TaskRequest, Tasks};
use hanoi_puzzle::{Peg, Rules, Settings, Spec};
use serde_json::{Value, json};

use crate::{TABLES, guide, tower};

const FORMATS: [AnswerFormat; 3] = [AnswerFormat::Moves, AnswerFormat::Triples, AnswerFormat::Step];

fn rows(puzzle: Spec, format: AnswerFormat) -> Vec<Value> {
    let mut request = TaskRequest::default();
    request.puzzle = puzzle;
    let row = |task| json!(Prompt::built_in(format).ask(task, &TABLES).row(Some(MOST_SAMPLES)));
    Tasks::new(&request, &TABLES).unwrap().map(row).collect()
}

fn puzzles() -> impl Iterator<Item = Spec> {
    let on_three = Rules::ALL.map(|rules| Spec { rules, ..tower(3, 4) });
    on_three.into_iter().chain([
        tower(3, 1),
        tower(5, 4),
        Spec { allow_reverse: true, ..tower(8, 3) },
    ])
}

fn judge(row: &Value, reply: &str, strict: bool) -> Grade {
    let mut settings = Settings::default();
    (settings.options.extract, settings.options.strict) = (true, strict);
    let settings = Record::parse(&row.to_string()).unwrap().settings(settings).unwrap();
    let (puzzle, options) = settings.for_grading().unwrap();
    grade(&guide(&puzzle), reply, &options).unwrap()
}

#[test]
fn a_rows_own_answer_scores_1_and_its_prompt_0() {
    for (puzzle, format) in puzzles().flat_map(|one| FORMATS.map(|format| (one.clone(), format))) {
        for (row, strict) in rows(puzzle, format).iter().flat_map(|row| [(row, false), (row, true)])
        {
            let [answer, prompt] = ["answer", "prompt"].map(|key| row[key].as_str().unwrap());
            let replies = [answer, &format!("Let me think.\n\n{answer}\n"), prompt];
            let scores = replies.map(|reply| judge(row, reply, strict).score().unwrap());
            assert_eq!(scores, [1.0, 1.0, 0.0], "{row}, {strict}");
        }
    }
}

#[test]
fn a_next_move_is_right_just_if_it_brings_the_goal_nearer() {
    for row in puzzles().flat_map(|puzzle| rows(puzzle, AnswerFormat::Step)) {
        let puzzle = judge(&row, "", false).puzzle.unwrap();
        let (guide, start) = (guide(&puzzle), puzzle.start_state());
        for played in puzzle.legal_moves(&start) {
            let is_right = guide
                .remaining(&start.after(played))
                .moves()
                .is_some_and(|remaining| Some(remaining) < guide.optimal().moves());
            let verdict = judge(&row, &played.to_string(), false);
            let expected = if is_right { ("solved", Some(1.0)) } else { ("unfinished", Some(0.0)) };
            assert_eq!((verdict.outcome_name(), verdict.score()), expected, "{row}: {played}");
        }
    }
}

#[test]
fn a_next_move_is_the_one_that_the_reply_ends_on() {
    let row = json!({"disks": 2, "next_move": true});
    let plan = "Plan:\nMove disk 1 from A to B\nMove disk 2 from A to C\nMove disk 1 from B to C\n";
    for (reply, outcome) in [
        (&*format!("{plan}So, next:\n\n**Move disk 1 from A to B**"), "solved"),
        (&format!("{plan}\n```\nMove disk 1 from A to B\n```"), "solved"),
        (&format!("{plan}\nThe first move is:\nMove disk 1 from A to C"), "unfinished"),
        (
            "We need:\n- Move disk 2 from A to C\nDisk 1 is in its way.\n\nMove disk 1 from A to B",
            "solved",
        ),
        (&format!("{plan}\nMove disk 1 from A to C"), "unreadable"),
        ("Move disk 1 from A to B\nThat was wrong.", "unreadable"),
        ("Wrong answer:\nMove disk 1 from A to B", "unreadable"),
        ("Move disk 1 from A to B\nWait, no. It should go to C.", "unreadable"),
        (
            "Final answer: Move disk 1 from A to C\n\nThe alternative would be:\nMove disk 1 from A to B",
            "unreadable",
        ),
        (
            "Next move: Move disk 1 from A to B\n\nAfter that:\nMove disk 2 from A to C",
            "unreadable",
        ),
        ("Step 1: Move disk 1 from A to C\n\nStep 2: Move disk 1 from A to B", "unreadable"),
        ("The next move is: Move disk 1 from A to B\nThis frees disk 2.", "solved"),
        ("move = [1, 0, 1]\nnext_state = [[2], [1], []]", "solved"),
        ("Move disk 1 from A to B\nNo, wait:\nMove disk 1 from A to C", "unfinished"),
        ("<think>Move disk 1 from A to B</think>Move disk 2 from A to C", "illegal"),
        (plan, "unreadable"),
        ("Move disk 1 from A to C\nMove disk 1 from A to B", "unreadable"),
        ("A -> B, A -> C", "unreadable"),
    ] {
        assert_eq!(judge(&row, reply, false).outcome_name(), outcome, "{reply}");
    }
}

#[test]
fn strict_triples_are_plain_json_at_the_very_end() {
    let row = json!({"disks": 2, "notation": "triples"});
    for (reply, outcome) in [
        ("So:\nmoves = [\n  [1, 0, 1],\n  [2, 0, 2],\n  [1, 1, 2]\n]\n", "solved"),
        ("<answer>moves=[[1,0,1]]</answer> Bye.", "unfinished"),
        ("moves = [[1, 1, 2], [2, 1, 3], [1, 2, 3]]", "illegal"),
        ("moves = [[1, 0, 4000000000]]", "illegal"),
        ("moves = [[1, 0, 1], [2, 0, 2], [1, 1, 2]]\nDone.", "unreadable"),
        ("wrong_moves = [[1, 0, 1], [2, 0, 2], [1, 1, 2]]", "unreadable"),
        ("moves = [[1, 0, 1], [2, 0, 2], [1, 1, 2]", "unreadable"),
        ("moves = []", "unreadable"),
    ] {
        assert_eq!(judge(&row, reply, true).outcome_name(), outcome, "{reply}");
    }
    let refused = judge(&row, "moves = [\n[1, 0, 1],\n[2, 0, 1]]", true).result.unwrap().refusal;
    assert_eq!(refused.unwrap().line, Some(3));
}

#[test]
fn a_custom_id_fits_every_provider_and_gives_its_task_back() {
    let largest = [
        Spec { rules: Rules::Adjacent, ..tower(3, 64) },
        Spec { from: Some(Peg::C), ..tower(8, 64) },
    ];
    for (puzzle, format) in puzzles().chain(largest).zip(FORMATS.into_iter().cycle().skip(2)) {
        for row in rows(puzzle, format) {
            let name = row["custom_id"].as_str().unwrap();
            let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            assert!(is_plain && name.len() <= 64, "{name}");
            let read = CustomId::parse(name).unwrap();
            let found = json!([
                read.task_id(),
                read.puzzle.start().to_string(),
                read.puzzle.goal().to_string()
            ]);
            assert_eq!(found, json!([row["id"], row["start"], row["goal"]]));
            assert_eq!((read.format, read.sample), (format, MOST_SAMPLES));
        }
    }
}

#[test]
fn a_custom_id_that_was_changed_is_none() {
    let row = &rows(tower(3, 5), AnswerFormat::Moves)[0];
    let name = row["custom_id"].as_str().unwrap();
    let odd = [
        &name[..name.len() - 1],
        &name.replace("-5-", "-6-"),
        &format!("{name}{name}"),
        "classic-3---",
        "",
    ];
    assert!(odd.iter().all(|name| CustomId::parse(name).is_none()));
    let vast = format!("classic-64-0-1-{}", "z".repeat(50));
    assert_eq!([&*vast, "classic-64-0-1-", "classic-0-0-1-0"].map(CustomId::parse), [None; 3]);
}
