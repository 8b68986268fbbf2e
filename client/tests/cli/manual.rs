//! What the manual shows is what the binaries do.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::*;

/// Runs the `$ ` lines of a transcript in one shell, and gives the transcript that results.
fn replay(transcript: &str) -> String {
    let server = Server::start();
    let commands = transcript.lines().filter(|line| line.starts_with("$ "));
    let script: String =
        commands.map(|line| format!("cat <<'END'\n{line}\nEND\n{}\n", &line[2..])).collect();
    let path = format!("{}:/usr/bin:/bin", Path::new(HANOI).parent().unwrap().display());
    let mut shell = Command::new("/bin/sh");
    shell
        .env_clear()
        .env("PATH", path)
        .env("HANOI_SERVER", &server.address)
        .current_dir(&server.dir);
    String::from_utf8(shell.args(["-c", &format!("exec 2>&1\n{script}")]).output().unwrap().stdout)
        .unwrap()
}

#[test]
fn every_transcript_is_real() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        for block in fs::read_to_string(&page).unwrap().split("```console\n").skip(1) {
            let transcript = block.split("```").next().unwrap();
            let real = replay(transcript);
            assert!(real == transcript, "{} should show:\n{real}", page.display());
            count += 1;
        }
    }
    assert!(count >= 3);
}

#[test]
fn each_command_has_an_example_a_completion_and_a_place_in_the_manual() {
    let (help, completions) = (run("--help").ok(), run("completions bash").ok());
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n  help").next().unwrap();
    let names: Vec<_> = listed.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(names.len(), 18);
    let manual = concat!(
        include_str!("../../../docs/command-line.md"),
        include_str!("../../../docs/checking.md"),
        include_str!("../../../docs/evaluating.md"),
        include_str!("../../../docs/teaching.md")
    );
    for name in names {
        let help = run(&format!("{name} --help")).ok();
        assert!(help.split("Example").nth(1).unwrap().contains(&format!("hanoi {name}")), "{name}");
        assert!(completions.contains(name) && manual.contains(&format!("`{name}")), "{name}");
        for flag in
            help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help")
        {
            assert!(manual.contains(flag.trim_end_matches([',', ';'])), "{flag}");
        }
    }
    assert_eq!(run("--version").ok(), concat!("hanoi ", env!("CARGO_PKG_VERSION"), "\n"));
}
