//! Set work, and its results.

use std::fs;

use futures_util::future::join_all;
use hanoi_proto::v1::{self, ErrorReason as R};
use rustix::process::Signal;
use tempfile::NamedTempFile;
use tonic::{Code, Status};

use crate::harness::*;

/// Each secret is its name's first letter.
pub struct School {
    pub server: Server,
    tokens: NamedTempFile,
}

impl School {
    pub fn on(store: &Store, flags: &[&str]) -> Self {
        let tokens = NamedTempFile::new().unwrap();
        fs::write(&tokens, "\"Zoë O'Neil\" z\nteacher t admin\n\"=Ana\" a\nben b\n").unwrap();
        let flags = [&["--tokens", tokens.path().to_str().unwrap()], flags].concat();
        Self { server: Server::on(store, &flags), tokens }
    }

    pub fn client(&self, secret: &'static str) -> Client {
        Client::new(self.server.channel(), Some(secret))
    }

    pub async fn assign(
        &self,
        label: &str,
        size: u32,
        names: &[&str],
    ) -> Result<Vec<v1::AssignedSession>, Status> {
        let names = names.iter().map(|name| name.to_string()).collect();
        let request = v1::AssignRequest { label: label.into(), puzzle: Some(disks(size)), names };
        Ok(self.client("t").rpc().assign(request).await?.into_inner().sessions)
    }

    pub async fn results(&self, label: &str) -> Result<v1::GetResultsResponse, Status> {
        let request = v1::GetResultsRequest { label: label.into(), csv: true };
        Ok(self.client("t").rpc().get_results(request).await?.into_inner())
    }

    /// The CSV's rows, without the header, the times and the ids.
    pub async fn rows(&self, label: &str) -> Vec<String> {
        let csv = String::from_utf8(self.results(label).await.unwrap().csv.into()).unwrap();
        csv.lines().skip(1).map(|row| row.rsplitn(3, ',').last().unwrap().to_owned()).collect()
    }
}

#[tokio::test]
async fn calls_at_once_make_one_session_for_each_student_and_one_puzzle_for_a_label() {
    let store = Store::new();
    let schools: Vec<_> = match store {
        Store::Folder(_) => vec![School::on(&store, &[])],
        Store::Database(_) => vec![School::on(&store, &[]), School::on(&store, &[])],
    };
    let school = |at: usize| &schools[at % schools.len()];
    school(0).assign("a\0b", 2, &["BEN", "ben"]).await.unwrap();
    let replies = join_all((0..8).map(|at| school(at).assign("a\0b", 2, &[]))).await;
    let made = replies.iter().flat_map(|reply| reply.as_ref().unwrap()).filter(|one| one.is_new);
    assert_eq!(made.count(), 2);
    assert_eq!(
        school(1).rows("a\0b").await,
        [
            "Zoë O'Neil,not_started,0,3,0,0,0,0,0",
            "'=Ana,not_started,0,3,0,0,0,0,0",
            "ben,not_started,0,3,0,0,0,0,0"
        ]
    );
    assert_fails(school(1).assign("a\0b", 3, &[]).await, Code::AlreadyExists, R::LabelTaken);

    for label in (0..10).map(|round| format!("race {round}")) {
        let (one, other) = tokio::join!(
            school(0).assign(&label, 2, &["ben"]),
            school(1).assign(&label, 3, &["=Ana"])
        );
        assert!(one.is_ok() != other.is_ok());
    }
    let listed = school(0).client("t").rpc().list_assignments(v1::ListAssignmentsRequest {}).await;
    let listed = listed.unwrap().into_inner().assignments;
    assert_eq!((listed.len(), &*listed[0].label, listed[10].students), (11, "race 9", 3));
}

#[tokio::test]
async fn work_is_set_for_all_or_for_none() {
    let store = Store::new();
    let school = School::on(&store, &["--max-sessions", "2"]);
    assert_fails(school.assign("w", 2, &[]).await, Code::ResourceExhausted, R::TooManySessions);
    assert_fails(school.assign("w", 2, &["ben", "x"]).await, Code::InvalidArgument, R::UnknownName);
    assert_fails(school.assign("w ", 2, &[]).await, Code::InvalidArgument, R::InvalidRequest);
    assert_fails(school.results("w").await, Code::NotFound, R::AssignmentNotFound);
    for is_new in [true, false] {
        let sessions = school.assign("w", 2, &["ben", "=Ana"]).await.unwrap();
        assert!(
            sessions
                .iter()
                .map(|one| (&*one.name, one.is_new))
                .eq([("ben", is_new), ("=Ana", is_new)])
        );
    }
    let open = Server::start(&[]);
    let request = v1::AssignRequest { label: "w".into(), ..Default::default() };
    assert_fails(
        open.client().rpc().assign(request).await,
        Code::FailedPrecondition,
        R::NoStudents,
    );
}

#[tokio::test]
async fn a_student_can_neither_remove_set_work_nor_forge_it_nor_see_the_results() {
    let store = Store::new();
    let school = School::on(&store, &[]);
    let (ben, teacher) = (school.client("b"), school.client("t"));
    let id = school.assign("w", 3, &["ben"]).await.unwrap().remove(0).session_id;
    let easy = v1::CreateSessionRequest {
        label: "w".into(),
        puzzle: Some(disks(1)),
        ..Default::default()
    };
    let easy = ben.try_create(easy).await.unwrap();
    ben.play(&easy.id, "AC").await.unwrap();
    assert!(ben.get(&id).await.unwrap().assigned && !easy.assigned);

    let (label, unassign) = (String::from("w"), v1::UnassignRequest { label: "w".into() });
    for denied in [
        ben.delete(&id).await,
        ben.rpc().unassign(unassign.clone()).await.map(drop),
        ben.rpc()
            .assign(v1::AssignRequest { label: label.clone(), ..Default::default() })
            .await
            .map(drop),
        ben.rpc().get_results(v1::GetResultsRequest { label, csv: false }).await.map(drop),
        ben.rpc().list_assignments(v1::ListAssignmentsRequest {}).await.map(drop),
    ] {
        assert_fails(denied, Code::PermissionDenied, R::NotAdmin);
    }
    assert_eq!(school.rows("w").await, ["ben,not_started,0,7,0,0,0,0,0"]);

    for deleted in [1, 0] {
        assert_eq!(
            teacher.rpc().unassign(unassign.clone()).await.unwrap().get_ref().deleted,
            deleted
        );
    }
    ben.get(&easy.id).await.unwrap();
    assert!(school.assign("w", 4, &["ben"]).await.unwrap()[0].is_new);
}

#[tokio::test]
async fn the_best_try_outlasts_undos_a_kill_and_a_backup() {
    let (store, copy, file) = (Store::new(), Store::new(), NamedTempFile::new().unwrap());
    let school = School::on(&store, &[]);
    let [zoe, _, ben] = school.assign("w", 2, &[]).await.unwrap().try_into().unwrap();
    let (client, id) = (school.client("z"), zoe.session_id);
    for (played, undone) in [("AC CB AC BC", 4), ("AB AC BC", 3), ("AC CB AC BC", 1)] {
        client.play(&id, played).await.unwrap();
        client.undo(&id, undone).await.unwrap();
    }
    school.client("b").play(&ben.session_id, "AC").await.unwrap();
    let expected = [
        "Zoë O'Neil,solved,3,3,3,0,8,0,0",
        "'=Ana,not_started,0,3,0,0,0,0,0",
        "ben,playing,1,3,1,0,0,0,0",
    ];
    assert_eq!(school.rows("w").await, expected);
    let result = school.results("w").await.unwrap().results.remove(0);
    assert_eq!((result.counted_revision, result.revision, result.seconds), (3, 6, Some(0)));
    assert_eq!(client.get(&id).await.unwrap().best_moves, Some(3));

    school.server.stop(Signal::KILL);
    assert_eq!(School::on(&store, &[]).rows("w").await, expected);
    succeeds(copying("backup", file.path(), &store));
    succeeds(copying("restore", file.path(), &copy));
    let restored = School::on(&copy, &[]);
    assert_eq!(restored.rows("w").await, expected);
    assert!(restored.assign("w", 2, &[]).await.unwrap().iter().all(|one| !one.is_new));
}

#[tokio::test]
async fn set_work_never_expires_and_a_student_who_has_left_comes_last() {
    let store = Store::new();
    let school = School::on(&store, &["--session-ttl", "50ms"]);
    school.assign("w", 2, &[]).await.unwrap();
    let (ben, own) = (school.client("b"), school.client("b").create(disks(2)).await);
    eventually(async || ben.get(&own).await.err()).await;

    fs::write(&school.tokens, "teacher t admin\nben b\n\"=Ana\" a\n").unwrap();
    school.server.signal(Signal::HUP);
    eventually(async || school.client("z").list(Default::default()).await.err()).await;
    let results = school.results("w").await.unwrap().results;
    assert!(results.iter().map(|result| &result.name).eq(["ben", "=Ana", "Zoë O'Neil"]));
}
