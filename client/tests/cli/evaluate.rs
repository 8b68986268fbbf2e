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
