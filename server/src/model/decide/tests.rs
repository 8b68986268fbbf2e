use hanoi_puzzle::{Move, Reason, Spec};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::model::{Caller, SessionId};

const NO_FACTS: Facts = Facts { now: 5, last_kept: None };

fn setup(disks: u32) -> Setup {
    Setup {
        id: SessionId(1),
        puzzle: Spec { disks: Some(disks), ..Spec::default() }.resolve().unwrap(),
        label: "".into(),
        owner: Some("owner".into()),
        shared: false,
        assigned: false,
        created_at: 1,
    }
}

fn by(name: &str, action: Action) -> Write {
    let caller = Caller::Named { name: name.into(), admin: name == "admin" };
    Write::new(SessionId(1), caller, None, None, action)
}

fn playing(steps: &[(u32, u32)]) -> Action {
    Action::Play(steps.iter().map(|(from, to)| Attempt::between(*from, *to)).collect())
}

fn appended(decision: Result<Decision, Error>) -> (Revision, Option<Refusal>) {
    match decision {
        Ok(Decision::Append(revision, refusal)) => (Arc::unwrap_or_clone(revision), refusal),
        other => panic!("{other:?}"),
    }
}

#[test]
fn moves_up_to_a_refusal_make_one_revision_and_a_retry_gets_the_same_refusal() {
    let (setup, write) = (setup(3), by("owner", playing(&[(1, 3), (1, 2), (1, 2), (3, 2)])));
    let (made, refusal) = appended(decide(&setup, &setup.first_head(), &write, &NO_FACTS));
    let Head { revision, state, standing, logged, written_at, .. } = made.head;
    assert_eq!((revision, standing, logged, written_at), (1, Standing { top: 1, moves: 2 }, 2, 5));
    assert_eq!((state.position.to_string(), made.by.as_deref()), ("3/2/1".into(), Some("owner")));
    assert_eq!(refusal.map(|refusal| refusal.reason()), Some(Reason::LargerOnSmaller));
    assert_eq!(refusal_of_retry(&setup, &write, &made), refusal);

    let back = decide(&setup, &made.head, &by("owner", playing(&[(2, 1)])), &NO_FACTS);
    assert!(matches!(back, Ok(Decision::Refuse(why)) if why.reason() == Reason::ReversesLastMove));
}

#[test]
fn the_caller_and_then_the_revision_are_looked_at_before_any_move() {
    let setup = setup(3);
    let decide = |name, expected_revision, action| {
        decide(
            &setup,
            &setup.first_head(),
            &Write { expected_revision, ..by(name, action) },
            &NO_FACTS,
        )
    };
    assert!(matches!(decide("admin", Some(1), playing(&[(1, 1)])), Err(Error::NotOwner(_))));
    assert!(matches!(decide("other", None, Action::Delete), Err(Error::NotOwner(_))));
    assert!(matches!(
        decide("owner", Some(1), playing(&[(1, 1)])),
        Err(Error::StaleRevision { .. })
    ));
    assert!(matches!(decide("owner", Some(0), Action::Undo(1)), Err(Error::NothingToUndo { .. })));
    assert!(matches!(decide("owner", None, playing(&[])), Err(Error::InvalidRequest(_))));
    assert!(matches!(decide("admin", Some(0), Action::Delete), Ok(Decision::Delete)));
}

#[test]
fn the_log_takes_exactly_its_limit() {
    let setup = setup(3);
    let head = Head { logged: MOVES_PER_SESSION - 1, ..setup.first_head() };
    let play = |steps| decide(&setup, &head, &by("owner", playing(steps)), &NO_FACTS);
    assert_eq!(appended(play(&[(1, 3)])).0.head.logged, MOVES_PER_SESSION);
    assert!(matches!(play(&[(1, 3), (1, 2)]), Err(Error::SessionLogFull)));
}

#[test]
fn an_undo_reads_the_log_only_if_it_must_and_trusts_only_the_right_revision() {
    let setup = setup(3);
    let play =
        |head, steps| appended(decide(&setup, head, &by("owner", playing(steps)), &NO_FACTS)).0;
    let first_head = setup.first_head();
    let first = play(&first_head, &[(1, 3)]);
    let second = play(&first.head, &[(1, 2), (3, 2)]);
    let needs = |name, count| last_kept_move(&setup, &second.head, &by(name, Action::Undo(count)));
    assert_eq!([1, 3, 4].map(|count| needs("owner", count)), [Some(2), None, None]);
    assert_eq!(needs("other", 1), None);

    for (count, wrong) in [(1, None), (1, Some(first.clone())), (2, Some(second.clone()))] {
        let facts = Facts { now: 0, last_kept: wrong };
        let undone = decide(&setup, &second.head, &by("owner", Action::Undo(count)), &facts);
        assert!(matches!(undone, Err(Error::StorageFailed(_))));
    }
}

#[test]
fn undo_agrees_with_a_plain_stack_of_states() {
    let (setup, mut random) = (setup(12), StdRng::seed_from_u64(1));
    let (mut head, mut log, mut undone) = (setup.first_head(), Vec::<Revision>::new(), 0);
    let mut states = vec![head.state];
    for _ in 0..5000 {
        let action = if states.len() > 1 && random.random_bool(0.2) {
            let count = random.random_range(1..states.len().min(26));
            states.truncate(states.len() - count);
            undone += count as u64;
            Action::Undo(count as u64)
        } else {
            let mut attempts = Vec::new();
            for _ in 0..random.random_range(1..6) {
                let state = states[states.len() - 1];
                let legal: Vec<Move> = setup.puzzle.legal_moves(&state).collect();
                let played = legal[random.random_range(0..legal.len())];
                attempts.push(played.into());
                states.push(state.after(played));
            }
            Action::Play(attempts)
        };
        let write = by("owner", action);
        let find = |index| log.iter().rfind(|r| r.undone == 0 && r.below().moves < index).cloned();
        let facts =
            Facts { now: 0, last_kept: last_kept_move(&setup, &head, &write).and_then(find) };
        let (revision, _) = appended(decide(&setup, &head, &write, &facts));
        assert_eq!(revision.beneath, head.standing.top);
        head = revision.head;
        log.push(revision);
        assert_eq!((head.standing.moves as usize + 1, head.undone()), (states.len(), undone));
        assert_eq!(Some(&head.state), states.last());
    }
}

#[test]
fn the_best_win_outlasts_every_undo_and_is_timed_from_the_first_move_of_its_try() {
    let setup = setup(1);
    let mut head = setup.first_head();
    let mut write = |now, action| {
        let facts = Facts { now, last_kept: None };
        head = appended(decide(&setup, &head, &by("owner", action), &facts)).0.head;
        (head.tries.count, head.tries.best.map(|best| (best.moves, best.millis, best.revision)))
    };
    assert_eq!(write(100, playing(&[(1, 2)])), (1, None));
    assert_eq!(write(130, playing(&[(2, 3)])), (1, Some((2, 30, 2))));
    assert_eq!(write(140, Action::Undo(2)), (1, Some((2, 30, 2))));
    assert_eq!(write(200, playing(&[(1, 3)])), (2, Some((1, 0, 4))));
    assert_eq!(write(210, Action::Undo(1)), (2, Some((1, 0, 4))));
    assert_eq!(write(300, playing(&[(1, 2), (2, 3)])), (3, Some((1, 0, 4))));
}
