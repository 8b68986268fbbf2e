//! `explain`, `replay` and `draw`.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;
use crate::terminal::Terminal;

#[test]
fn explain_gives_the_moves_of_solve() {
    let server = Server::start();
    for flags in [
        "--algorithm recursive -n 7 --from B --to A",
        "--algorithm recursive -n 5 --rules adjacent",
        "--algorithm recursive -n 4 --rules adjacent --from C --to B",
        "--algorithm task-stack -n 7",
        "--algorithm three-stacks -n 5 --rules adjacent --from C",
    ] {
        let solved = server.run(&format!("solve --json {flags}")).objects(0);
        let explained = server.run(&format!("explain --json {flags}")).objects(0);
        let bare = |one: &Value| json!({"disk": one["disk"], "from": one["from"], "to": one["to"]});
        assert_eq!(explained.iter().map(bare).collect::<Vec<_>>(), solved, "{flags}");

        let text = server.run(&format!("explain {flags}")).ok();
        let moves = text.lines().filter_map(|line| Some(line.trim_start().split_once(". ")?.0));
        assert!(moves.eq(server.run(&format!("solve {flags}")).ok().lines()), "{flags}");
    }
}

#[test]
fn the_stack_is_each_algorithms_own() {
    let stack = |flags: &str, index: usize| {
        run(&format!("explain --json {flags}")).objects(0)[index]["stack"].clone()
    };
    assert_eq!(
        stack("-n 2", 2),
        json!([{"disks": 2, "from": 1, "to": 3, "step": 3}, {"disks": 1, "from": 2, "to": 3, "step": 2}])
    );
    assert_eq!(
        stack("-n 3 --algorithm task-stack", 2),
        json!([{"smallest": 1, "largest": 2, "from": 2, "to": 3}, {"smallest": 3, "largest": 3, "from": 1, "to": 3}])
    );
    assert_eq!(
        stack("--algorithm three-stacks --rules adjacent", 1),
        json!([
            {"from": 1, "to": 2, "reason": "LARGER_ON_SMALLER"}, {"from": 2, "to": 1, "reason": "REVERSES_LAST_MOVE"},
            {"from": 2, "to": 3, "reason": null}, {"from": 3, "to": 2, "reason": "EMPTY_PEG"},
        ])
    );
}

#[test]
fn explain_is_lazy_and_names_what_it_serves() {
    let mut child = command("explain -n 64").spawn().unwrap();
    assert_eq!(lines(&mut child).nth(63).unwrap().trim(), "solve(1, A, B)");
    assert!(child.wait().unwrap().success());
    run("explain --algorithm three-stacks").fails(2, "use recursive or task-stack");
    run("explain --scramble 1").fails(2, "no textbook algorithm");
}

#[test]
fn explain_steps_in_a_terminal() {
    let mut view = Terminal::hanoi("explain --local");
    view.shows("Step 0 of 37").press("\x1b[C\x1b[C\x1b[C\x1b[D").shows("solve(n=2, src=A, dst=B)");
    view.press("oo").shows("Move disk 2 from A to B");
    view.press("++++ ").shows("Move 7 of 7").press("q").ends_restored(0);
}

#[test]
fn replay_takes_a_pipe_and_keys_at_once() {
    let script = r#"printf 'x to y\nx to z\nx to y\n' | "$0" replay --local --peg-names x,y,z -"#;
    let mut view = Terminal::run("/bin/sh", &["-c", script, HANOI]);
    view.shows("Moves 0 of 2").press("r").shows("Line 3: x to y").shows("Illegal at move 3");
    view.press("w").shows("Line 1: x to y").press("q").ends_restored(0);
}

#[test]
fn a_replay_of_a_session_has_the_moves_that_stand() {
    let server = Server::start();
    let id = server.new_session("-n 2");
    for line in [format!("move {id} AB AC"), format!("undo {id}"), format!("move {id} BC")] {
        server.run(&line).ok();
    }
    assert_eq!(
        server.run(&format!("replay --session {id} --json")).objects(0),
        [
            json!({"disk": 1, "from": 1, "to": 2, "line": null, "position": "2/1/", "first_detour": false}),
            json!({"disk": 1, "from": 2, "to": 3, "line": null, "position": "2//1", "first_detour": true}),
        ]
    );
    assert!(
        server.run(&format!("draw --session {id} --graph")).ok().contains("this path, 2 moves")
    );
    server.run(&format!("replay --session {id} --local")).fails(2, "leave out --local");
}

#[test]
fn a_list_is_read_as_check_reads_it() {
    let replay = |flags: &str, text: &str| {
        feed(command(&format!("replay --local {flags} -")), text.as_bytes())
    };
    replay("", "something odd\n").fails(2, "stdin: there are no moves");
    let ran = replay("-n 2", "AC AB CB");
    assert!(ran.out.ends_with("unfinished after 3 moves\n") && ran.err.contains("pass --to B"));
    let drawn = feed(command("draw --local -n 2 --to any -"), b"AC AB CB").ok();
    assert!(drawn.contains("goal all on B. Solved in 3 moves"));
}

#[test]
fn draw_states_its_limits() {
    run("draw --local -n 64 --animate").fails(2, "at most 1024 moves");
    run("draw --local -n 7 --rules adjacent --animate --graph").fails(2, "there are 2186");
    run("draw --local -n 9 --graph").fails(2, "at most 8 disks on 3 pegs");
    run("draw --local --pegs 4 --graph").fails(2, "has 3 disks on 4");
    run("draw --tree -n 9").fails(2, "at most 255 moves");
    run("draw --tree --rules cyclic").fails(2, "no textbook algorithm");
    run("draw --output /").fails(2, "cannot write /");
}

#[test]
fn a_label_stays_text_in_a_picture() {
    let server = Server::start();
    let id = server.new_session("--label <script>&\x1b\u{ffff}");
    server.run(&format!("draw --session {id} --output board.PNG")).fails(2, "with .svg");
    assert_eq!(server.run(&format!("draw --session {id} --output board.svg")).ok(), "");
    let svg = fs::read_to_string(server.dir.path().join("board.svg")).unwrap();
    assert!(svg.contains(r"&lt;script&gt;&amp;\u{1b}\u{ffff}") && !svg.contains("<script"));
}

#[test]
fn the_pictures_in_the_manual_are_real() {
    let animation = run("draw --local -n 4 --animate").ok();
    assert!(animation == include_str!("../../../docs/solution.svg"));
    assert!(run("draw --tree").ok() == include_str!("../../../docs/tree.svg"));
    let graph =
        feed(command("draw --local --graph -"), b"AB AC BC AB CA CB AB BC BA CA BC AB AC BC").ok();
    assert!(graph == include_str!("../../../docs/graph.svg"));
}

#[test]
fn replay_shows_the_moves_before_the_trouble() {
    for text in ["A C\nA B\nsomething odd\nC B\n", "A to C\nA to B\nC to"] {
        let ran = feed(command("replay --local --json -"), text.as_bytes());
        assert!(
            ran.objects(2).len() == 2 && ran.err.starts_with("error: stdin: line 3"),
            "{ran:?}"
        );
        feed(command("draw --local -"), text.as_bytes()).fails(2, "stdin: line 3");
    }
    let script = r#"printf 'A to C\nA to B\nC to' | "$0" replay --local -"#;
    let mut view = Terminal::run("/bin/sh", &["-c", script, HANOI]);
    view.shows("Unreadable after 2 moves")
        .press("r")
        .shows("Moves 2 of 2")
        .press("q")
        .ends_restored(2);
}

#[test]
fn calls_adds_steps_and_changes_no_move() {
    for flags in ["-n 3", "--rules adjacent", "--rules adjacent --algorithm three-stacks"] {
        let mut steps = run(&format!("explain --json --calls {flags}")).objects(0);
        let count = |kind: &str| steps.iter().filter(|step| step["kind"] == kind).count();
        assert!(count("call") == count("return") && count("call") > count("move"), "{flags}");
        steps.retain(|step| step["kind"] == "move");
        let moves = run(&format!("explain --json {flags}")).objects(0);
        assert_eq!(steps.len(), moves.len());
        steps.iter().zip(moves).for_each(|(step, played)| assert_has(step, played));
    }
    let mut child = command("explain --calls -n 64").spawn().unwrap();
    assert!(lines(&mut child).nth(64).unwrap().trim().starts_with("Call solve(0,"));
    assert!(child.wait().unwrap().success());
}
