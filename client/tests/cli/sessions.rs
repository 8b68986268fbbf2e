use serde_json::json;

use crate::harness::*;

#[test]
fn one_watches_while_a_second_is_refused_and_a_third_finishes() {
    let server = Server::start();
    let id = server.new_session("");
    let mut watcher = server.command(&format!("watch {id} --json")).spawn().unwrap();
    let mut seen = lines(&mut watcher).map(|line| serde_json::from_str(&line).unwrap());
    assert_has(&seen.next().unwrap(), json!({"revision": 0, "played": [], "undone": 0, "by": ""}));

    let play = |moves: &str, code| server.run(&format!("--json move {id} {moves}")).object(code);
    assert_has(&play("AB", 0), json!({"accepted": 1, "refusal": null, "remaining": "7"}));
    assert_has(
        &play("BA", 1),
        json!({"accepted": 0, "refusal": {"index": 1, "reason": "REVERSES_LAST_MOVE"}}),
    );
    let message = "disk 2 cannot go on disk 1, which is smaller (peg B)";
    assert_eq!(
        play("AB", 1)["refusal"],
        json!({"index": 1, "reason": "LARGER_ON_SMALLER", "message": message})
    );

    let solution = server.run(&format!("solve --session {id}")).ok();
    assert!(
        feed(server.command(&format!("move {id} --file -")), solution.as_bytes())
            .ok()
            .contains("Solved in 8 moves")
    );
    assert_has(
        &seen.next().unwrap(),
        json!({"revision": 1, "played": [{"disk": 1, "from": 1, "to": 2}]}),
    );
    assert_has(&seen.next().unwrap(), json!({"revision": 2, "status": "solved", "moves": 8}));

    server.run(&format!("delete {id}")).ok();
    assert_eq!(seen.next(), None);
    let ended = finish(watcher);
    assert_eq!((ended.code, ended.err.as_str()), (0, "the session was deleted\n"));
}

#[test]
fn a_session_has_these_keys() {
    let server = Server::start();
    let mut session = server.run("new --json -n 2 --rules adjacent --label x --shared").object(0);
    let keys = session.as_object_mut().unwrap();
    assert_eq!(keys.remove("id").unwrap().as_str().unwrap().len(), 10);
    let created_at = keys.remove("created_at").unwrap();
    assert!(created_at.as_str().unwrap().ends_with('Z'));
    let expected = json!({
        "rules": "adjacent", "disks": 2, "pegs": 3, "allow_reverse": false, "start": "2,1//", "position": "2,1//",
        "goal": "//2,1", "last_move": null, "legal_moves": [{"disk": 1, "from": 1, "to": 2}], "moves": 0, "revision": 0,
        "status": "playing", "optimal": "8", "optimal_certainty": "exact", "remaining": "8", "certainty": "exact",
        "label": "x", "owner": "", "shared": true, "updated_at": created_at, "solved_at": null,
        "stats": {"refused": 0, "undone": 0, "hints": 0, "solutions": 0},
    });
    assert_eq!(session, expected);
}

#[test]
fn moves_are_typed_in_many_forms() {
    let server = Server::start();
    let id = server.new_session("");
    server.run(&format!("move {id} AC A B c-b 1 3 mid LEFT")).ok();
    server.run(&format!("move {id} 1 2 --peg-base 0")).ok();
    assert_eq!(
        server.run(&format!("history {id} --format pairs")).ok(),
        "6\n1 3\n1 2\n3 2\n1 3\n2 1\n2 3\n"
    );
    server.run(&format!("move {id} AC 1")).fails(2, "a move is two pegs");
    server.run(&format!("move {id} AC --expect-revision 1")).fails(3, "at revision 2, not 1");
    assert_has(
        &server.run(&format!("move {id} AD --json")).object(1),
        json!({"moves": 6, "refusal": {"reason": "NO_SUCH_PEG"}}),
    );
}

#[test]
fn a_long_file_goes_in_chunks_and_is_counted_as_a_whole() {
    let server = Server::start();
    let id = server.new_session("-n 19");
    let solution = server.run("solve -n 19 --limit 300000").ok();
    let play =
        |text: String| feed(server.command(&format!("move {id} --json --file -")), text.as_bytes());

    play(format!("{solution}Move disk 1 from")).fails(2, "line 300001");
    let expected =
        json!({"revision": 3, "accepted": 300_000, "refusal": {"index": 300_001, "line": 300_002}});
    assert_has(&play(format!("Title\n{solution}A A\nA B")).object(1), expected);
    assert!(server.run(&format!("history {id}")).ok() == solution);
}

#[test]
fn the_referees_no_is_exit_code_1() {
    let server = Server::start();
    let id = server.new_session("-n 2 --rules adjacent --from B");
    server.run(&format!("undo {id}")).fails(1, "nothing to undo");
    assert!(server.run(&format!("move {id} BC")).ok().contains("Dead end"));
    server.run(&format!("hint {id}")).fails(1, "dead end");
    server.run(&format!("solve --session {id}")).fails(1, "dead end");
    assert_has(
        &server.run(&format!("undo {id} --json")).object(0),
        json!({"status": "playing", "revision": 2}),
    );
    assert_eq!(
        server.run(&format!("hint {id} --json")).object(0),
        json!({"disk": 1, "from": 2, "to": 1})
    );
}

#[test]
fn an_unknown_id_gets_one_line() {
    let server = Server::start();
    for line in ["show", "undo", "hint", "history", "watch", "delete", "play", "solve --session"] {
        server.run(&format!("{line} 0123456789")).fails(3, "`hanoi list` shows the sessions");
    }
}

#[test]
fn a_label_stays_text() {
    let server = Server::start();
    let label = "\x1b[2J';DROP--";
    let id = server.new_session(&format!("--label {label}"));
    for line in ["list".to_owned(), format!("show {id}")] {
        assert!(server.run(&line).ok().contains(r"\u{1b}[2J';DROP--"));
    }
    assert_eq!(server.run("list --json").object(0)["label"], label);
}

#[test]
fn without_a_terminal_play_reads_a_line_at_a_time() {
    let ran = feed(command("play --local -n 2 --json"), b"a c\n\nu\nwhat\n?\nAB\r\n1 3\nq\nBC\n");
    let objects = ran.objects(2);
    assert_eq!(objects[3], json!({"disk": 1, "from": 1, "to": 2}));
    assert_has(objects.last().unwrap(), json!({"position": "/1/2", "revision": 4}));
    assert!(
        ran.err.ends_with("To come back: hanoi play --local --start /1/2 --goal //2,1\n"),
        "{}",
        ran.err
    );
}
