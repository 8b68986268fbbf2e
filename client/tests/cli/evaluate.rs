//! `tasks`, scores and `report`.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;

fn jsonl(objects: impl IntoIterator<Item = Value>) -> String {
    objects.into_iter().map(|object| format!("{object}\n")).collect()
}

fn report(flags: &str, verdicts: &str) -> Ran {
    feed(command(&format!("report - {flags}")), verdicts.as_bytes())
}

#[test]
fn a_task_with_a_reply_is_a_record() {
    let mut rows =
        run("tasks --local -n 3..5 --count 4 --rules cyclic --distance 5..9 --split train")
            .objects(0);
    assert_eq!(
        rows.iter().map(|row| row["disks"].as_u64().unwrap()).collect::<Vec<_>>(),
        [3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5]
    );
    rows.iter_mut().for_each(|row| row["text"] = row["answer"].clone());
    let verdicts =
        feed(command("check --local --batch --extract --json -"), jsonl(rows.clone()).as_bytes())
            .objects(0);
    for (row, verdict) in rows.iter().zip(verdicts) {
        assert_has(
            &verdict,
            json!({"id": row["id"], "score": 1.0, "disks": row["disks"], "pegs": 3, "rules": "cyclic", "optimal": row["optimal"]}),
        );
    }
}

#[test]
fn too_few_tasks_is_an_error_and_prints_none() {
    run("tasks --local -n 3..4 --from A --to C --count 2").fails(2, "there is only 1 such task");
    run("tasks --local -n 5..3").fails(2, "not end before it starts");
    run("tasks --local -n 0").fails(2, "choose 1 to 64");
    let sweep = run("tasks --local -n 16..17 --from A --to C").objects(0);
    assert_eq!(
        (sweep[0]["answer"].is_string(), &sweep[1]["answer"], sweep.len()),
        (true, &Value::Null, 2)
    );
}

#[test]
fn tasks_go_on_after_the_server_restarts() {
    const TASKS: &str = "tasks -n 8 --count 3000 --seed 5";
    let mut server = Server::start();
    let expected = server.run(TASKS).ok();
    let mut child = server.command(TASKS).spawn().unwrap();
    let mut rows = lines(&mut child);
    let first = rows.next().unwrap();
    server.restart();
    assert!(std::iter::once(first).chain(rows).eq(expected.lines()));
    finish(child).ok();
}

#[test]
fn a_group_has_its_counts_and_its_interval() {
    let solved = |accepted: u32| json!({"outcome": "solved", "accepted": accepted, "optimal": "7", "score": 1.0});
    let illegal =
        |index: u32| json!({"outcome": "illegal", "refusal": {"index": index}, "score": 0.0});
    let others = [
        solved(9),
        illegal(2),
        illegal(5),
        json!({"outcome": "unreadable", "cause": "BAD_RECORD"}),
    ];
    let group = report("--json", &jsonl(vec![solved(7); 7].into_iter().chain(others))).object(0);
    let counts = json!({"count": 10, "solved": 8, "rate": 0.8, "shortest": 7, "illegal": 2, "unreadable": 0, "bad_records": 1});
    assert_has(&group, counts);
    assert_has(&group, json!({"score": 0.8, "median_refusal": 3.5}));
    let ends = ["low", "high"].map(|end| format!("{:.4}", group[end].as_f64().unwrap()));
    assert_eq!(ends, ["0.4902", "0.9433"]);
}

#[test]
fn groups_sort_by_number_and_unknown_keys_are_named() {
    let verdicts =
        jsonl(["10", "9", "100", "9"].map(
            |optimal| json!({"outcome": "unfinished", "optimal": optimal, "meta": {"a.b": 1}}),
        ));
    let groups = report("--json --by meta.a.b,optimal", &verdicts).objects(0);
    let found: Vec<Value> = groups
        .iter()
        .map(|group| json!([group["optimal"], group["count"], group["score"]]))
        .collect();
    assert_eq!(json!(found), json!([["9", 2, null], ["10", 1, null], ["100", 1, null]]));
    report("--by model", &verdicts).fails(2, "no verdict has that key");
    report("--by score", &verdicts).fails(2, "has that column already");
    report("", &format!("Results\n{verdicts}")).fails(2, "line 1: \"Results\" is not a verdict");
    report("", "").fails(2, "no verdicts");
}

#[test]
fn text_stays_text_in_csv_and_in_the_plot() {
    let names = ["=1+1", " @x", "a;=b", "<b>&\u{1b}"];
    let records = jsonl(
        names.map(|name| json!({"id": name, "disks": 1, "text": "AC", "meta": {"model": name}})),
    );
    let table = feed(command("check --local --batch --csv -"), records.as_bytes()).ok();
    let ids: Vec<&str> = table.lines().map(|row| row.split(',').next().unwrap()).collect();
    assert_eq!(ids, ["id", "'=1+1", "' @x", "\"a;=b\"", r"<b>&\u{1b}"]);

    let (verdicts, dir) = (
        feed(command("check --local --batch --json -"), records.as_bytes()).ok(),
        tempfile::tempdir().unwrap(),
    );
    let plot = dir.path().join("rates.svg");
    let groups =
        report(&format!("--csv --by meta.model,disks --plot {}", plot.display()), &verdicts).ok();
    assert!(groups.contains("\n'=1+1,1,1,1,1.0,"), "{groups}");
    assert!(fs::read_to_string(plot).unwrap().contains(r"&lt;b&gt;&amp;\u{1b}"));
}

/// A verdict for each sample of each task, where `solved` says how many of its four are solved.
fn samples(model: &str, solved: &[u64]) -> String {
    let tasks = solved.iter().enumerate();
    jsonl(tasks.flat_map(|(task, solved)| {
        (0..4).map(move |sample| {
            let outcome = if sample < *solved { "solved" } else { "illegal" };
            json!({"id": task, "outcome": outcome, "model": model, "disks": 3 + task % 2,
                   "tokens": 100 * sample, "truncated": sample == 3})
        })
    }))
}

#[test]
fn samples_of_one_task_are_a_cluster() {
    let verdicts = samples("m", &[4, 4, 4, 4, 4, 4, 4, 4, 0, 0]);
    let group = report("--json --pass-at 5 --pass-at 2", &verdicts).object(0);
    assert_has(&group, json!({"count": 40, "tasks": 10, "truncated": 10, "tokens": 150.0}));
    assert_has(&group, json!({"pass_at_2": 0.8, "pass_at_5": null}));
    let ends = ["low", "high"].map(|end| format!("{:.4}", group[end].as_f64().unwrap()));
    assert_eq!(ends, ["0.4902", "0.9433"]);
    let header = report("--csv --pass-at 2", &verdicts).ok();
    assert!(
        header.lines().next().unwrap().ends_with("bad_records,tasks,truncated,tokens,pass_at_2")
    );
    assert_eq!(report("--json --by truncated", &verdicts).objects(0)[1]["truncated"], true);
}

#[test]
fn two_models_are_compared_on_the_tasks_that_both_have() {
    let failed =
        jsonl([json!({"id": 0, "outcome": "unreadable", "cause": "BAD_RECORD", "model": null})]);
    let verdicts = samples("b", &[3, 0, 2, 1, 4]) + &samples("a", &[4, 1, 3, 2]) + &failed;
    let row = report("--json --compare model", &verdicts).object(0);
    assert_has(&row, json!({"first": "a", "second": "b", "tasks": 4, "unpaired": 1}));
    assert_has(&row, json!({"first_rate": 0.625, "second_rate": 0.375, "difference": 0.25}));
    assert!(row["low"].as_f64() < Some(0.25) && row["high"].as_f64() > Some(0.25));
    assert_eq!(report("--json --compare model --by model,disks", &verdicts).objects(0).len(), 2);
    report("--compare model", &samples("a", &[1]))
        .fails(2, "--compare model: a comparison needs 2");
    report("--compare modle", &verdicts).fails(2, "--compare modle: no verdict has that key");
}

#[test]
fn any_column_can_be_plotted() {
    let (verdicts, dir) =
        (samples("a", &[4, 1]) + &samples("b", &[0, 1]), tempfile::tempdir().unwrap());
    let path = dir.path().join("plot.svg");
    let plot = |flags: &str| report(&format!("--plot {} {flags}", path.display()), &verdicts);
    for (flags, words) in [
        ("--by model,disks --y tokens", "\ntokens\n"),
        ("--by model,disks --pass-at 4", "b, pass@4"),
        ("--by disks --compare model", "a − b"),
    ] {
        plot(flags).ok();
        assert!(fs::read_to_string(&path).unwrap().contains(words), "{flags}");
    }
    plot("--by disks --y pass_at_2").fails(2, "the columns are count, solved");
    plot("--by disks --y median_refusal").fails(2, "null in every group");
}

#[test]
fn a_wording_of_ones_own_has_named_slots() {
    let dir = tempfile::tempdir().unwrap();
    let tasks = |wording: &str, flags: &str| {
        let path = dir.path().join("prompt.txt");
        fs::write(&path, wording).unwrap();
        run(&format!("tasks --local -n 2 --from A --count 1 --prompt {} {flags}", path.display()))
    };
    let row = tasks("\u{feff}{Disks} on {start_lists}\r\n{\"a\": {{b}}}\r\n", "--to C").object(0);
    assert_has(&row, json!({"prompt": "2 on [[2, 1], [], []]\n{\"a\": {b}}", "extract": true}));
    let row = tasks("{peg_names}", "--to C --answer-format triples").object(0);
    assert_has(
        &row,
        json!({"prompt": "0, 1, 2", "answer": "moves = [[1, 0, 1], [2, 0, 2], [1, 1, 2]]"}),
    );
    assert!(tasks("{start}", "").err.contains("the goal is random, but the prompt has no {goal}"));
    tasks("Go.\n{n} disks", "").fails(2, "line 2 of the prompt has the unknown slot {n}");
    run("tasks --local --prompt tripels")
        .fails(2, "the built-in prompts are moves, triples and step");
    run("tasks --local --prompt step -n 20 --pegs 5 --from A")
        .fails(2, "a next move cannot be judged");
}
