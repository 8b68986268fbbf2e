//! `hanoi-server roster`, and the tokens files that it mends.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use hanoi_proto::v1;

use crate::harness::*;

fn roster(dir: &Path, list: &str) -> Command {
    fs::write(dir.join("class.csv"), list).unwrap();
    let mut roster = command(BINARY);
    let flags =
        "roster class.csv --tokens tokens --url http://school.example:50051/ --slips slips.html";
    roster.current_dir(dir).args(flags.split(' '));
    roster
}

/// Each person's name and secret.
fn people(mut roster: Command) -> Vec<(String, &'static str)> {
    let output = roster.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut reader = csv::Reader::from_reader(&output.stdout[..]);
    assert_eq!(reader.headers().unwrap(), vec!["name", "link"]);
    let person = |row: csv::StringRecord| {
        let secret = row[1].strip_prefix("http://school.example:50051/#token=").unwrap();
        (row[0].to_owned(), &*secret.to_owned().leak())
    };
    reader.records().map(|row| person(row.unwrap())).collect()
}

#[tokio::test]
async fn each_link_signs_its_owner_in_and_only_the_teacher_can_read_the_files() {
    let dir = tempfile::tempdir().unwrap();
    let names = ["teacher", "प्रिया", "<b>Ben</b> & \"Co\"", "=1+1", "#1, fan"];
    let first = people(roster(dir.path(), &format!("\u{feff}{}", names[1..4].join("\r\n"))));
    let again = people(roster(dir.path(), &names[1..].join("\n")));
    assert_eq!((&first[..], &*again[3].0), (&again[..4], "'=1+1"));

    let slips = fs::read_to_string(dir.path().join("slips.html")).unwrap();
    assert!(slips.contains("&lt;b&gt;Ben&lt;/b&gt; &amp;") && slips.matches("<svg").count() == 5);
    for file in ["tokens", "slips.html"] {
        assert_eq!(
            fs::metadata(dir.path().join(file)).unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
    let server = Server::start(&["--tokens", dir.path().join("tokens").to_str().unwrap()]);
    for (name, (_, secret)) in names.into_iter().zip(again) {
        let mut rpc = Client::new(server.channel(), Some(secret)).rpc();
        let page =
            rpc.list_sessions(v1::ListSessionsRequest::default()).await.unwrap().into_inner();
        assert_eq!((page.caller(), page.caller_is_admin), (name, name == "teacher"));
        assert!(slips.contains(secret) && !server.log().contains(secret));
    }
}

#[test]
fn a_list_that_is_refused_writes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    assert!(refusal(&mut roster(dir.path(), "Ana\nBen\nAna")).contains("lines 1 and 3"));
    assert!(refusal(&mut roster(dir.path(), "Ana\nB\x07en")).contains("is no name"));
    fs::create_dir(dir.path().join("slips.html")).unwrap();
    assert!(refusal(&mut roster(dir.path(), "Ana")).contains("not a plain file"));
    fs::remove_dir(dir.path().join("slips.html")).unwrap();
    std::os::unix::fs::symlink("class.csv", dir.path().join("slips.html")).unwrap();
    assert!(refusal(&mut roster(dir.path(), "Ana")).contains("three different files"));
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 2);
}

#[test]
fn a_line_whose_secret_was_left_out_is_refused_beyond_loopback() {
    let dir = tempfile::tempdir().unwrap();
    let tokens = dir.path().join("tokens");
    fs::write(&tokens, "ana 0123456789abcdef\nteacher,,Admin\n").unwrap();
    let flags = ["--tokens", tokens.to_str().unwrap()];
    let message =
        refusal(command(BINARY).args(["--in-memory", "--listen", "0.0.0.0:0"]).args(flags));
    assert!(message.contains("line 2 has no secret") && message.contains("roster"), "{message}");
    assert!(Server::start(&flags).log().contains("line 2 has no secret"));
}
