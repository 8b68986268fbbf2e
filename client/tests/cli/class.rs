//! Setting work, and reading the results.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::harness::*;

/// Each secret is its name's last letter.
fn school() -> Server {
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
