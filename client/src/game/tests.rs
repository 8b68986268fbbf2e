use std::time::{Duration, UNIX_EPOCH};

use crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use hanoi_client::remote::{Event, Snapshot};
use hanoi_proto::v1;
use hanoi_puzzle::{Attempt, Distance, Guide, Peg, Rules, Spec, State, Step};
use insta::assert_snapshot;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::agent::{Action, Report};
use super::model::{Game, Leaving, Preferences, Seat};
use super::view;
use crate::tui::{keys, testing};

/// A game, with a stand-in for the server that carries out its orders when asked to.
struct Table {
    game: Game,
    guide: Guide,
    state: State,
    revision: u64,
}

impl Table {
    fn new(spec: Spec, seat: Seat) -> Self {
        let guide = Guide::without_table(&spec.resolve().unwrap());
        let state = guide.puzzle().start_state();
        let game = Game::new(snapshot(&guide, &state, 0), seat, Preferences::default());
        Self { game, guide, state, revision: 0 }.resize(80, 24)
    }

    fn resize(mut self, width: u16, height: u16) -> Self {
        self.game.board_area = view::board_area(&self.game, Rect::new(0, 0, width, height));
        self
    }

    fn of(disks: u32) -> Self {
        Self::new(Spec { disks: Some(disks), ..Spec::default() }, Seat::Player)
    }

    fn press(&mut self, keys: &str) -> Vec<Action> {
        let code = |key| match key {
            '<' => KeyCode::Left,
            '>' => KeyCode::Right,
            key => KeyCode::Char(key),
        };
        keys.chars().for_each(|key| self.game.press(keys::normalize(code(key).into())));
        self.game.take_orders().map(|order| order.action).collect()
    }

    fn play(mut self, keys: &str) -> Self {
        for order in self.press(keys) {
            let best = || self.guide.solve(&self.state).unwrap().moves().next().unwrap();
            let report = match order {
                Action::Move(step) => self.referee(step.into(), ""),
                Action::Solve => self.referee(best().into(), ""),
                Action::Hint => Report::Hint(best()),
                Action::Undo | Action::Restart => unreachable!("no test here undoes"),
            };
            self.game.hear(report);
        }
        self
    }

    fn referee(&mut self, attempt: Attempt, by: &str) -> Report {
        match self.guide.puzzle().play_in_session(&mut self.state, attempt) {
            Ok(played) => {
                self.revision += 1;
                let snapshot = snapshot(&self.guide, &self.state, self.revision);
                self.game.see(vec![Event {
                    snapshot,
                    played: vec![played.into()],
                    undone: 0,
                    by: by.to_owned(),
                }]);
                Report::Done(self.revision)
            }
            Err(refusal) => Report::Refused(refusal.to_string()),
        }
    }

    fn wait(mut self, millis: u64) -> Self {
        self.game.pass(Duration::from_millis(millis));
        self
    }

    fn buffer(&self, width: u16, height: u16, colour: bool) -> Buffer {
        testing::render(width, height, |buffer| view::draw(&self.game, colour, buffer))
    }

    fn screen(&self, height: u16) -> String {
        testing::text(&self.buffer(80, height, true))
    }
}

fn step(from: Peg, to: Peg) -> Action {
    Action::Move(Step { from, to })
}

fn snapshot(guide: &Guide, state: &State, revision: u64) -> Snapshot {
    let (optimal, remaining) = (guide.optimal(), guide.remaining(state));
    let status = match remaining {
        Distance::Exact(0) => v1::SessionStatus::Solved,
        Distance::DeadEnd => v1::SessionStatus::DeadEnd,
        _ => v1::SessionStatus::Playing,
    };
    let session = v1::Session {
        id: "k3v9x2m7qa".into(),
        moves: revision,
        revision,
        status: status.into(),
        optimal: optimal.moves().map(|moves| moves.to_string()),
        optimal_certainty: v1::Certainty::from(optimal.certainty()).into(),
        remaining: remaining.moves().map(|moves| moves.to_string()),
        certainty: v1::Certainty::from(remaining.certainty()).into(),
        created_at: Some(UNIX_EPOCH.into()),
        solved_at: (remaining == Distance::Exact(0))
            .then(|| (UNIX_EPOCH + Duration::from_secs(65)).into()),
        stats: Some(v1::SessionStats { hints: 2, ..Default::default() }),
        ..Default::default()
    };
    Snapshot { session, puzzle: *guide.puzzle(), position: state.position }
}

#[test]
fn a_disk_lifts_travels_and_drops() {
    let lifted = Table::of(3).play("1");
    assert_snapshot!("lifted", lifted.screen(13));
    let travelling = lifted.play("3").wait(110);
    assert_snapshot!("travelling", travelling.screen(13));
    let dropping = travelling.wait(110);
    assert_snapshot!("dropping", dropping.screen(13));
}

#[test]
fn the_screen_says_what_happened() {
    assert_snapshot!("refused", Table::of(3).play("abab").wait(9000).screen(13));
    assert_snapshot!("hint", Table::of(3).play("?").screen(13));
    assert_snapshot!("solved", Table::of(2).play("acabcbbcbabcac").wait(9000).screen(13));
    let adjacent =
        Spec { disks: Some(2), rules: Rules::Adjacent, from: Some(Peg::B), ..Spec::default() };
    assert_snapshot!(
        "dead_end",
        Table::new(adjacent, Seat::Player).play("bc").wait(9000).screen(13)
    );

    let mut offline = Table::of(3);
    offline.game.is_online = false;
    offline.press("ab");
    assert_snapshot!("offline", offline.screen(13));
}

#[test]
fn the_largest_puzzles_fit_80_by_24() {
    let scattered = |seed| Spec {
        disks: Some(64),
        scramble: Some(seed),
        rules: Rules::Adjacent,
        ..Spec::default()
    };
    let goal = Some(*scattered(1).resolve().unwrap().start());
    assert_snapshot!(
        "scattered",
        Table::new(Spec { goal, ..scattered(2) }, Seat::Player).screen(24)
    );
    let many_pegs = Spec { disks: Some(64), pegs: Some(8), ..Spec::default() };
    assert_snapshot!("eight_pegs", Table::new(many_pegs, Seat::Spectator).screen(24));
}

#[test]
fn any_size_of_window_shows_the_board_or_says_why_not() {
    for (pegs, disks) in [(3, 1), (3, 10), (3, 64), (8, 2), (8, 64)] {
        let spec = Spec { pegs: Some(pegs), disks: Some(disks), ..Spec::default() };
        let table = Table::new(spec, Seat::Player).play("ab").wait(200);
        testing::assert_fits_any_window(|buffer| view::draw(&table.game, true, buffer));
    }
}

#[test]
fn no_colour_means_none() {
    let table = Table::of(5).play("abab");
    let is_plain = |colour| {
        table
            .buffer(80, 24, colour)
            .content
            .iter()
            .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
    };
    assert_eq!([is_plain(false), is_plain(true)], [true, false]);
}

#[test]
fn keys_pressed_during_an_animation_all_count() {
    let mut table = Table::of(3).play("ac");
    assert!(table.game.scene.is_moving());
    assert_eq!(
        table.press("12Cb< > aau?"),
        [
            step(Peg::A, Peg::B),
            step(Peg::C, Peg::B),
            step(Peg::A, Peg::B),
            Action::Undo,
            Action::Hint
        ]
    );
}

#[test]
fn the_solver_plays_a_move_at_a_time_until_paused_or_done() {
    let mut table = Table::of(2).play("s");
    assert_eq!((table.revision, table.press("")), (1, vec![]));
    table = table.play("s").wait(9000).play("");
    assert_eq!(table.revision, 1);
    table = table.play("s").wait(9000).play("").wait(9000);
    assert_eq!((table.revision, table.game.is_solving), (3, false));
}

#[test]
fn a_spectator_only_looks() {
    let mut table = Table::new(Spec::default(), Seat::Spectator);
    assert_eq!(table.press("ac u?srr"), []);
}

#[test]
fn nothing_is_played_out_of_sight() {
    let mut table = Table::of(3).play("s").wait(9000).play("").resize(30, 5).wait(9000);
    assert_eq!(table.press("ab u"), []);
    table = table.resize(80, 24);
    assert_eq!(table.press("h"), []);
    assert_snapshot!("help", table.screen(24));
    assert_eq!(table.press("a"), [Action::Solve]);
}

#[test]
fn a_disk_that_someone_else_takes_is_not_swapped_for_the_next() {
    let mut table = Table::of(3).play("a");
    table.referee(Attempt::between(1, 2), "student2");
    table = table.wait(9000);
    assert_snapshot!("taken", table.screen(13));
    assert_eq!(table.press("c"), []);

    let mut table = Table::of(3).play("aca");
    table.referee(Attempt::between(3, 2), "student2");
    assert_eq!(table.press("c"), [step(Peg::A, Peg::C)]);
}

#[test]
fn a_refusal_gives_way_to_the_next_players_move() {
    let mut table = Table::of(3).play("abab");
    assert!(table.screen(13).contains("Refused"));
    table.referee(Attempt::between(1, 3), "student2");
    assert!(table.screen(13).contains("\nstudent2 moved disk 2 from A to C.\n"));
}

#[test]
fn an_order_names_the_revision_on_the_screen() {
    let mut table = Table::of(3).play("acab");
    table.game.press(KeyCode::Char('u'));
    assert_eq!(table.game.take_orders().next().unwrap().seen_revision, 2);
}

#[test]
fn the_mouse_clicks_and_drags() {
    let mut table = Table::of(3);
    let screen = table.screen(24);
    let (row, base) = screen.lines().enumerate().find(|(_, line)| line.contains('┴')).unwrap();
    let pegs: Vec<u16> = (0..).zip(base.chars()).filter(|it| it.1 == '┴').map(|it| it.0).collect();
    let mut drag = |from: u16, to: u16| {
        let (down, up) =
            (MouseEventKind::Down(MouseButton::Left), MouseEventKind::Up(MouseButton::Left));
        for (kind, column) in [(down, from), (up, to)] {
            table.game.click(MouseEvent {
                kind,
                column,
                row: row as u16,
                modifiers: KeyModifiers::NONE,
            });
        }
        table.press("")
    };
    assert_eq!(drag(pegs[0], pegs[0] + 1), []);
    assert_eq!([drag(0, 0), drag(79, 79)], [[], []]);
    assert_eq!(drag(pegs[2], pegs[2]), [step(Peg::A, Peg::C)]);
    assert_eq!(drag(pegs[0], pegs[1] - 7), [step(Peg::A, Peg::B)]);
}

#[test]
fn a_restart_takes_two_presses_in_a_row() {
    let mut table = Table::of(3).play("ac");
    assert_eq!(table.press("r>r"), []);
    assert!(table.screen(13).contains("Press r again"));
    assert_eq!(table.press("r"), [Action::Restart]);
}

#[test]
fn a_winner_may_go_on() {
    let next = |spec: Spec, keys| match Table::new(spec, Seat::Player)
        .play("bc")
        .play(keys)
        .game
        .leaving
    {
        Some(Leaving::Next(puzzle)) => Some((puzzle.start().to_string(), puzzle.rules())),
        _ => None,
    };
    let one = Spec { disks: Some(1), from: Some(Peg::B), rules: Rules::Cyclic, ..Spec::default() };
    assert_eq!(next(one.clone(), "n"), Some(("/2,1/".into(), Rules::Cyclic)));
    assert_eq!(next(one.clone(), "r"), Some(("/1/".into(), Rules::Cyclic)));
    assert_eq!(next(Spec { disks: Some(2), ..one }, "n"), None);
}

#[test]
fn remaining_can_be_hidden() {
    let cyclic = Spec { rules: Rules::Cyclic, ..Spec::default() };
    assert_snapshot!("remaining_hidden", Table::new(cyclic, Seat::Player).play("x").screen(13));
}
