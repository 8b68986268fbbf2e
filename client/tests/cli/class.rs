//! Setting work, and reading the results.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::harness::*;
use crate::terminal::Terminal;

/// Each secret is its name's last letter.
pub fn school() -> Server {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("tokens"), "teacher r admin\nstudent1 1\nstudent2 2\n").unwrap();
    Server::with(dir, &["--tokens", "tokens"])
}

fn values(ran: Ran, key: &str) -> Vec<String> {
    ran.objects(0).iter().map(|object| object[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_admin_makes_sessions_for_known_names_or_none() {
    let server = school();
    server
        .run("new --for student1 --for student3 --token r")
        .fails(2, "\"student3\" is not a name");
    server.run("new --for student2 --token 1").fails(3, "admin");
    assert_eq!(server.run("list --all --token r").ok(), "");
    Server::start().run("new --for-all").fails(2, "--tokens");

    let owners =
        |flags: &str| values(server.run(&format!("new --json --token r {flags}")), "owner");
    assert_eq!(owners("--for-all"), ["teacher", "student1", "student2"]);
    assert_eq!(owners("--for student2 --for student1 --for student2"), ["student2", "student1"]);
    let id = server.new_session("--for student1 --token r");
    server.run(&format!("move {id} AC --token 1")).ok();
    server.run(&format!("move {id} AB --token r")).fails(3, "owner");
}

#[test]
fn a_list_is_filtered_by_label_and_status() {
    let server = Server::start();
    let [playing, solved, other] =
        ["a", "a", "ab"].map(|label| server.new_session(&format!("-n 1 --label {label}")));
    server.run(&format!("move {solved} AC")).ok();
    let ids = |flags: &str| values(server.run(&format!("list --json {flags}")), "id");
    assert_eq!(ids("--label a"), [&*playing, &*solved]);
    assert_eq!(ids("--status playing"), [&*playing, &*other]);
    assert_eq!(ids("--label a --status SOLVED"), [&*solved]);
    assert_eq!(server.run("list --status dead_end --csv").ok().lines().count(), 1);
}

#[test]
fn the_csv_has_every_json_key_and_no_formula() {
    let server = Server::start();
    let id = server.new_session("-n 1 --label =SUM(A1,\"x\")");
    feed(server.command(&format!("play {id}")), b"BC\nBC\nAB\nu\n?\n?\n?\nAC\n");
    let mut object = server.run("list --json").object(0).as_object().unwrap().clone();
    let stats = object.remove("stats").unwrap();
    assert_eq!(stats, json!({"refused": 2, "undone": 1, "hints": 3, "solutions": 0}));
    assert_eq!(object["solved_at"], object["updated_at"]);
    object.extend(stats.as_object().unwrap().clone());

    let text = server.run("list --csv").ok();
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    assert_eq!(BTreeSet::from_iter(&header), object.keys().map(String::as_str).collect());
    for (key, cell) in header.iter().zip(&reader.records().next().unwrap().unwrap()) {
        match (key, object[key].as_str()) {
            ("label", _) => assert_eq!(cell, "'=SUM(A1,\"x\")"),
            (_, Some(text)) => assert_eq!(cell, text),
            _ => assert_eq!(object[key], serde_json::from_str::<serde_json::Value>(cell).unwrap()),
        }
    }
}

#[test]
fn play_continues_ones_own_latest_unfinished_session() {
    let server = school();
    let continued =
        |token| values(server.run(&format!("play --continue --json --token {token}")), "id");
    let own = server.new_session("--shared --token 1");
    let others = server.new_session("--shared --token 2");
    assert_eq!(continued(1), [&*own]);

    server.run(&format!("delete {own} --token 1")).ok();
    server.run("play --continue --token 1").fails(3, "no unfinished session");
    server.run("play --continue --token r").fails(3, "no unfinished session");
    let won = server.new_session("-n 1 --token 2");
    server.run(&format!("move {won} AC --token 2")).ok();
    assert_eq!(continued(2), [&*others]);
    run("play --continue --local").fails(2, "leave out --local");
}

#[test]
fn a_student_continues_set_work_and_the_teacher_gets_a_row_for_each() {
    let server = school();
    server.run("assign -n 1 --label w --for student2 --token r").ok();
    let set = server.run("assign -n 1 --label w --token r").ok();
    assert_eq!(set, "set w (1 disk, classic rules) for 1 student; 1 had it already\n");
    server.run("assign -n 2 --label w --token r").fails(3, "another puzzle");
    server.run("results --label x --token r").fails(3, "the latest labels are \"w\"");
    server.run("results --label w --token 1").fails(3, "only an admin");

    // The session that the student makes under the label is newer, and is passed over.
    server.new_session("-n 2 --label w --token 1");
    for input in ["AB\nBC\n", "u\nu\nAC\nu\n"] {
        feed(server.command("play --continue --label w --token 1"), input.as_bytes()).ok();
    }
    server.run("play --continue --label x --token 1").fails(3, "labelled \"x\"");
    let rows = server.run("results --label w --json --token r").objects(0);
    assert_has(
        &rows[0],
        json!({"name": "student1", "status": "solved", "moves": 1, "optimal": "1", "tries": 2, "undone": 3, "seconds": 0}),
    );
    assert_has(&rows[1], json!({"name": "student2", "status": "not_started", "seconds": null}));

    let csv = server.run("results --label w --csv --token r").ok();
    let header = csv.strip_prefix('\u{feff}').unwrap().lines().next().unwrap();
    assert_eq!(
        BTreeSet::from_iter(header.split(',')),
        rows[0].as_object().unwrap().keys().map(String::as_str).collect()
    );
}

#[test]
fn on_a_terminal_another_try_stays_in_the_set_work_and_unassign_asks_first() {
    let server = school();
    let hanoi =
        |line: &str| Terminal::hanoi(&format!("{line} --label w --server {}", server.address));
    server.run("assign -n 1 --label w --token r").ok();
    let mut game = hanoi("play --continue --token 1");
    game.shows("Moves 0").press("abbc").shows("your best try counts").press("r").shows("Moves 0");
    game.press("ac").shows("Solved in 1 move").press("q").ends_restored(0);
    assert_has(
        &server.run("results --label w --json --token r").objects(0)[0],
        json!({"moves": 1, "tries": 2}),
    );

    let at_stake = "2 students: 1 solved, 0 playing, 1 not started";
    assert!(server.run("unassign --label w --dry-run --token r").ok().contains(at_stake));
    hanoi("unassign --token r").shows(at_stake).shows("[y/N]").press("\n").ends_restored(1);
    hanoi("unassign --token r").shows("[y/N]").press("y\n").shows("deleted w").ends_restored(0);
    server.run("results --label w --token r").fails(3, "no work is set");
}
