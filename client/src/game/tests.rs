use std::time::Duration;

use crossterm::event::KeyCode;
use hanoi_proto::v1;
use hanoi_puzzle::{Attempt, Distance, Guide, Peg, Rules, Spec, State, Step};
use insta::assert_snapshot;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::agent::{Order, Report};
use super::model::{Game, Seat};
use super::view;
use hanoi_client::remote::{Event, Snapshot};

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
        Self { game: Game::new(snapshot(&guide, &state, 0), seat), guide, state, revision: 0 }
    }

    fn of(disks: u32) -> Self {
        Self::new(Spec { disks: Some(disks), ..Spec::default() }, Seat::Player)
    }

    fn press(&mut self, keys: &str) -> Vec<Order> {
        let code = |key| match key {
            '<' => KeyCode::Left,
            '>' => KeyCode::Right,
            key => KeyCode::Char(key),
        };
        keys.chars().for_each(|key| self.game.press(code(key).into()));
        self.game.pass(Duration::ZERO);
        self.game.take_orders().collect()
    }

    fn play(mut self, keys: &str) -> Self {
        for order in self.press(keys) {
            let best = || self.guide.solve(&self.state).unwrap().moves().next().unwrap();
            let report = match order {
                Order::Move(step) => self.referee(step.into()),
                Order::Solve => self.referee(best().into()),
                Order::Hint => Report::Hint(best()),
                Order::Undo => unreachable!("no test here undoes"),
            };
            self.game.hear(report);
        }
        self
    }

    fn referee(&mut self, attempt: Attempt) -> Report {
        match self.guide.puzzle().play_in_session(&mut self.state, attempt) {
            Ok(played) => {
                self.revision += 1;
                let snapshot = snapshot(&self.guide, &self.state, self.revision);
                self.game.see(vec![Event {
                    snapshot,
                    played: vec![played.into()],
                    undone: 0,
                    by: String::new(),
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
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        view::draw(&self.game, colour, buffer.area, &mut buffer);
        buffer
    }

    fn screen(&self, height: u16) -> String {
        let buffer = self.buffer(80, height, true);
        let row = |cells: &[ratatui::buffer::Cell]| {
            cells.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned()
        };
        buffer.content.chunks(80).map(row).collect::<Vec<_>>().join("\n")
    }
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
        for (width, height) in (0..90).flat_map(|width| (0..26).map(move |height| (width, height)))
        {
            let has = |symbol| {
                table.buffer(width, height, true).content.iter().any(|cell| cell.symbol() == symbol)
            };
            assert!(
                width * height == 0
                    || has("┴")
                    || width < 80 && has("T")
                    || height < 14 && has("T"),
                "{width}x{height}"
            );
        }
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
    let step = |from, to| Order::Move(Step { from, to });
    assert_eq!(
        table.press("12Cb< > aau?"),
        [
            step(Peg::A, Peg::B),
            step(Peg::C, Peg::B),
            step(Peg::A, Peg::B),
            Order::Undo,
            Order::Hint
        ]
    );
}

#[test]
fn the_solver_plays_a_move_at_a_time_until_paused_or_done() {
    let mut table = Table::of(2).play("s");
    assert_eq!((table.revision, table.press("")), (1, vec![]));
    table = table.play("s").wait(9000).play("");
    assert_eq!(table.revision, 1);
    table = (0..5).fold(table.play("s"), |table, _| table.wait(9000).play(""));
    assert_eq!((table.revision, table.game.is_solving), (3, false));
}

#[test]
fn a_spectator_only_looks() {
    let mut table = Table::new(Spec::default(), Seat::Spectator);
    assert_eq!(table.press("ac u?s"), []);
}
