//! What the manual shows is what the binaries do.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::*;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Runs the `$ ` lines of a transcript in one shell, and gives the transcript that results.
fn run_in_shell(transcript: &str, dir: &Path, server: &str) -> String {
    let commands = transcript.lines().filter(|line| line.starts_with("$ "));
    let script: String =
        commands.map(|line| format!("cat <<'END'\n{line}\nEND\n{}\n", &line[2..])).collect();
    let path = format!("{}:/usr/bin:/bin", Path::new(HANOI).parent().unwrap().display());
    let mut shell = Command::new("/bin/sh");
    shell
        .env_clear()
        .env("PATH", path)
        .env("HOME", dir)
        .env("HANOI_SERVER", server)
        .current_dir(dir);
    String::from_utf8(shell.args(["-c", &format!("exec 2>&1\n{script}")]).output().unwrap().stdout)
        .unwrap()
}

fn transcripts(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```console\n").skip(1);
    blocks.map(|block| block.split("```").next().unwrap().to_owned()).collect()
}

#[test]
fn every_transcript_is_real() {
    let pages = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|kind| kind == "md"));
    let have_own_tests = ["class.md", "evaluating.md", "teaching.md"];
    let pages = pages.filter(|page| !have_own_tests.iter().any(|name| page.ends_with(name)));
    let mut count = 0;
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        for transcript in transcripts(&page) {
            let server = Server::start();
            let real = run_in_shell(&transcript, server.dir.path(), &server.address);
            assert!(real == transcript, "{} should show:\n{real}", page.display());
            count += 1;
        }
    }
    assert!(count >= 3);
}

/// The provider is stood in for by what the model really answered to these requests.
#[test]
fn the_evaluating_page_is_real_from_nothing_to_the_plot() {
    const PROVIDER: &str = "python examples/recipes/run_batch.py";
    let stand_in = format!("cat '{ROOT}/client/tests/data/model-output.jsonl'");
    let page = transcripts(&Path::new(ROOT).join("docs/evaluating.md"))
        .concat()
        .replace(PROVIDER, &stand_in);
    let dir = tempfile::tempdir().unwrap();
    let real = run_in_shell(&page, dir.path(), "127.0.0.1:0");
    assert!(real == page, "the page should show:\n{real}");
    let plot = fs::read_to_string(dir.path().join("rates.svg")).unwrap();
    assert!(plot == include_str!("../../../docs/rates.svg"));
}

/// Its transcripts build on each other.
#[test]
fn the_teaching_page_is_real_from_top_to_bottom() {
    let page = transcripts(&Path::new(ROOT).join("docs/teaching.md")).concat();
    let dir = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(format!("{ROOT}/examples"), dir.path().join("examples")).unwrap();
    let real = run_in_shell(&page, dir.path(), "127.0.0.1:0");
    assert!(real == page, "the page should show:\n{real}");
}

/// The harness starts the server, so as to pick a free port on loopback. The page's secrets are
/// swapped for the real ones, and its ids and times, which differ in each run, are left out.
#[test]
fn the_class_page_is_real_from_the_roster_to_the_spreadsheet() {
    const ADDRESS: &str = "192.168.1.20:50051";
    const START: &str =
        "$ hanoi-server --listen 0.0.0.0:50051 --tokens tokens.txt 2> server.log &\n";
    let page = transcripts(&Path::new(ROOT).join("docs/class.md")).concat();
    let dir = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(format!("{ROOT}/examples"), dir.path().join("examples")).unwrap();
    std::sync::LazyLock::force(&crate::server_binary::SERVER);

    let real = run_in_shell(page.split_once(START).unwrap().0, dir.path(), "");
    let secrets = |text: &str| -> Vec<String> {
        text.split("#token=")
            .skip(1)
            .map(|rest| rest.chars().take_while(char::is_ascii_alphanumeric).collect())
            .collect()
    };
    let swaps = secrets(&page).into_iter().zip(secrets(&real));
    let page = swaps.fold(page.clone(), |page, (shown, real)| page.replace(&shown, &real));
    let (before, after) = page.split_once(START).unwrap();
    assert!(real == before, "the page should show:\n{real}");

    let server = Server::with(dir, &["--tokens", "tokens.txt"]);
    let after = after.replace("listening on 0.0.0.0:50051\n", "").replace(ADDRESS, &server.address);
    let real = run_in_shell(&after, server.dir.path(), "");
    let steady = |text: &str| -> Vec<String> {
        let is_row = |line: &str| line.matches(',').count() == 10 && !line.ends_with("session");
        let cut = |line: &str| line.rsplitn(3, ',').last().unwrap().to_owned();
        text.lines()
            .map(|line| if is_row(line) { cut(line) } else { line.replace('\u{feff}', "") })
            .collect()
    };
    assert!(steady(&real) == steady(&after), "the page should show:\n{real}");
}

#[test]
fn each_command_has_an_example_a_completion_and_a_place_in_the_manual() {
    let (help, completions) = (run("--help").ok(), run("completions bash").ok());
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n  help").next().unwrap();
    let names: Vec<_> = listed.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(names.len(), 24);
    let manual = concat!(
        include_str!("../../../docs/command-line.md"),
        include_str!("../../../docs/checking.md"),
        include_str!("../../../docs/class.md"),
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
