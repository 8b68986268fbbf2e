use serde_json::json;

use crate::harness::*;

#[test]
fn three_algorithms_give_the_adjacent_solution() {
    let server = Server::start();
    let expected = "move 1 from left to mid\nmove 1 from mid to right\nmove 2 from left to mid\nmove 1 from right to mid\n\
        move 1 from mid to left\nmove 2 from mid to right\nmove 1 from left to mid\nmove 1 from mid to right\ncount is: 8\n";
    for algorithm in ["recursive", "three-stacks", "AUTO"] {
        assert_eq!(
            server
                .run(&format!("solve -n 2 --rules adjacent --format named --algorithm {algorithm}"))
                .ok(),
            expected
        );
    }
}

#[test]
fn each_format_counts_the_moves_printed() {
    let solve = |flags: &str| run(&format!("solve --local -n 2 --skip 1 {flags}")).ok();
    assert_eq!(solve(""), "Move disk 2 from A to C\nMove disk 1 from B to C\n");
    assert_eq!(solve("--format named --limit 1"), "move 2 from left to right\ncount is: 1\n");
    assert_eq!(solve("--format pairs --limit 9"), "2\n1 3\n2 3\n");
    assert_eq!(solve("--format triples"), "[[2, 0, 2], [1, 1, 2]]\n");
    assert_eq!(solve("--format triples --limit 0"), "[]\n");
    assert_eq!(solve("--format bytes"), "\x13\x23");
    assert_eq!(solve("--json --limit 1"), "{\"disk\":2,\"from\":1,\"to\":3}\n");
    assert_eq!(solve("--length"), "2\n");
}

#[test]
fn a_length_says_when_it_is_only_presumed() {
    assert_eq!(
        run("solve --local -n 64 --rules cyclic --length").ok(),
        "9281930384193481307156643839\n"
    );
    assert_eq!(run("solve --local --start 3//2,1 --goal 2,1//3 --length").ok(), "5\n");
    assert_eq!(run("solve --local --from mid --to 2 --length").ok(), "0\n");
    let presumed = run("--json --local solve -n 64 --pegs 5 --length");
    assert_eq!(presumed.object(0), json!({"length": "1535", "certainty": "presumed"}));
    assert!(presumed.err.contains("not proven"));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for line in
        ["solve --local -n 64", "solve --local -n 64 --algorithm recursive", "completions zsh"]
    {
        let mut child = command(line).spawn().unwrap();
        assert_eq!(
            lines(&mut child)
                .take(usize::from(line.starts_with("solve")))
                .filter(|line| line != "Move disk 1 from A to B")
                .count(),
            0
        );
        let ran = finish(child);
        assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    }
}

#[test]
fn what_is_impossible_gets_one_line() {
    for (flags, words) in [
        ("-n 0", "choose 1 to 64"),
        ("-n 65", "choose 1 to 64"),
        ("--start 3//1", "disk 2 is missing"),
        ("--pegs 4 --to right", "is not a peg"),
        ("--pegs 4 --format named", "for three pegs"),
        ("--pegs 4 -n 13 --scramble 1", "up to 12 disks"),
        ("--algorithm three-stacks", "use auto or recursive or task-stack"),
        ("--algorithm recursive --skip 1", "cannot seek"),
        ("--json --format pairs", "not both"),
        ("--session abc", "keeps no session"),
    ] {
        run(&format!("solve --local {flags}")).fails(2, words);
    }
}

#[test]
fn a_stream_resumes_across_a_crash_though_its_session_has_moved_on() {
    let mut server = Server::start();
    let id = server.new_session("-n 40 --scramble 5");
    server.run(&format!("move {id} {}", server.run(&format!("hint {id}")).ok())).ok();
    // Far more than the pipe, the sockets and the stream's window can hold.
    let sources = [format!("--session {id}"), "-n 30 --algorithm task-stack".to_owned()];
    for source in sources {
        let line = format!("solve {source} --format bytes --limit 8000000");
        let whole = server.run(&line).ok();
        let mut child = server.command(&line).spawn().unwrap();
        let mut first = [0];
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut first).unwrap();

        server.run(&format!("move {id} {}", server.run(&format!("hint {id}")).ok())).ok();
        server.restart();
        let rest = finish(child).ok();
        assert!(whole.len() == 8_000_000 && whole.as_bytes() == [&first, rest.as_bytes()].concat());
    }
}
