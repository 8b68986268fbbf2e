//! `mark`, on programs for `sh`. The manual's transcript has it build and run C.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

const RIGHT: &str = r#"h() { [ $1 = 0 ] || { h $(($1 - 1)) $2 $4 $3; echo "Hupf $1 von $2 nach $3"; h $(($1 - 1)) $4 $3 $2; }; }
read n; h $n A C B"#;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(dir.path().join(name), text).unwrap());
    dir
}

fn mark(dir: &TempDir, words: &[&str]) -> Command {
    let mut mark = command("mark");
    mark.env("PATH", "/usr/bin:/bin").env("HANOI_TOKEN", "secret").current_dir(dir).args(words);
    mark
}

fn ends(marked: &Value) -> Vec<&str> {
    marked["runs"].as_array().unwrap().iter().map(|run| run["end"].as_str().unwrap()).collect()
}

/// A named pipe. Its reader sees the end only once every process that holds it has died.
fn pipe(path: &Path) -> std::thread::JoinHandle<BufReader<fs::File>> {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
    let path = path.to_owned();
    std::thread::spawn(move || {
        let mut reader = BufReader::new(fs::File::open(path).unwrap());
        reader.read_line(&mut String::new()).unwrap();
        reader
    })
}

#[test]
fn each_way_to_end_is_told_apart() {
    let crash = "echo \"Error:\x1b $HANOI_TOKEN\" >&2; exit 3";
    let dir = folder(&[
        ("right", RIGHT),
        ("crash", crash),
        ("signal", "kill -SEGV $$"),
        ("loud", "yes 'A C'"),
    ]);
    let ran = feed(
        mark(&dir, &["--json", "-n", "1..3", "--run", "sh {}", "right", "crash", "signal", "loud"]),
        b"",
    );
    let [right, crash, signal, loud] = ran.objects(1).try_into().unwrap();
    assert_has(&right, json!({"id": "right", "solved": 3, "diagnosis": null}));
    assert_has(
        &right["runs"][0],
        json!({"disks": 1, "end": "exited", "verdict": {"outcome": "solved"}}),
    );
    assert_eq!([ends(&crash), ends(&loud)], [["crashed"; 3], ["too_much_output"; 3]]);
    assert_eq!(crash["runs"][0]["stderr"], "Error:\x1b");
    assert!(signal["feedback"].as_str().unwrap().contains("SIGSEGV"), "{signal}");
    let table = feed(mark(&dir, &["--run", "sh {}", "crash"]), b"").out;
    assert!(table.contains(r"  | Error:\u{1b}") && !table.contains('\x1b'), "{table}");
}

#[test]
fn a_files_name_stays_text() {
    let names = ["-x {n} $(touch hit);'.sh", "=1+1"];
    let dir = folder(&names.map(|name| (name, RIGHT)));
    let csv = feed(mark(&dir, &["--csv", "--run", "sh {}", "--", names[0], names[1]]), b"").ok();
    assert!(
        csv.starts_with("\u{feff}id,solved,diagnosis,feedback,runs\n")
            && csv.contains("\n'=1+1,6,,"),
        "{csv}"
    );
    assert!(!dir.path().join("hit").exists());
}

#[test]
fn each_file_is_built_once_in_a_folder_of_its_own() {
    let build = format!("[ ! -e program ] && echo '{}' > program", RIGHT.replace("read n", "n=$1"));
    let dir =
        folder(&[("one", &build), ("two", &build), ("bad", "echo 'bad:1: error: no' >&2; exit 1")]);
    let words = ["--json", "--build", "sh {}", "--run", "sh program {n}", "one", "bad", "two"];
    let [one, bad, two] = feed(mark(&dir, &words), b"").objects(1).try_into().unwrap();
    assert_eq!([&one["solved"], &two["solved"]], [6, 6]);
    assert_has(
        &bad,
        json!({"solved": 0, "runs": [], "diagnosis": null, "build_error": "bad:1: error: no"}),
    );
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 3);
}

#[test]
fn the_whole_process_group_dies() {
    for (timeout, is_interrupted) in [("2s", false), ("10m", true)] {
        let dir = folder(&[("program", "(echo started; exec sleep 600) > alive & sleep 600")]);
        let alive = pipe(&dir.path().join("alive"));
        let words = ["--json", "-n", "1", "--timeout", timeout, "--run", "sh {}", "program"];
        let child = mark(&dir, &words).spawn().unwrap();
        let mut alive = alive.join().unwrap();
        if is_interrupted {
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
            finish(child).fails(130, "every program has been killed");
        } else {
            assert_eq!(ends(&finish(child).object(1)), ["timed_out"]);
        }
        assert_eq!(alive.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
}

#[test]
fn a_child_that_is_left_behind_does_not_hold_up_a_right_program() {
    let dir = folder(&[("program", &format!("sleep 600 &\n{RIGHT}"))]);
    let ran = feed(
        mark(&dir, &["--json", "-n", "2..3", "--timeout", "10m", "--run", "sh {}", "program"]),
        b"",
    );
    assert_eq!(ends(&ran.object(0)), ["exited"; 2]);
}

#[test]
fn a_fault_of_the_teachers_is_no_students() {
    let dir = folder(&[("right", RIGHT)]);
    for (words, error) in [
        (&["--run", "no-such-program {}"][..], "cannot run no-such-program"),
        (&["--run", "sh"], "needs {} for the file"),
        (&["--run", "sh {} | cat"], "| needs a shell"),
        (&["--run", "sh '{}"], "a quote is not closed"),
        (&["--run", "sh {}", "missing"], "cannot read missing"),
        (&["--run", "sh {}", "-n", "1..30"], "up to 1048576 moves"),
        (&["--run", "sh {}", "-n", "0..4000000000"], "choose 1 to 64"),
    ] {
        feed(mark(&dir, &[words, &["right"]].concat()), b"").fails(2, error);
    }
    let wrong_goal = feed(mark(&dir, &["--json", "--run", "sh {}", "--to", "B", "right"]), b"");
    assert_eq!(wrong_goal.object(1)["diagnosis"], "WRONG_GOAL");
}

#[test]
fn the_way_to_give_the_size_is_shown() {
    assert_eq!(run("mark --help").ok().matches("{n}").count(), 2);
    let dir = folder(&[("program", "[ $# = 1 ]")]);
    assert!(feed(mark(&dir, &["--run", "sh {}", "program"]), b"").err.contains("add {n} to --run"));
}
