//! The state of the game, and how input, the server and time change it.

use std::time::Duration;

use crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};
use hanoi_client::remote::{Event, Snapshot};
use hanoi_proto::v1::SessionStatus;
use hanoi_puzzle::{Disk, MAX_PEGS, Move, Peg, Puzzle, Spec, Step};
use ratatui::layout::Rect;

use super::agent::{Action, Order, Report};
use crate::tui::animation::{Scene, Speed};
use crate::tui::{board, keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Player,
    Spectator,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Refused(String),
    /// An order came after someone else's, and was not carried out.
    Overtaken,
    Hint(Move),
    /// Someone else moved or covered the disk that the player held.
    Dropped(Disk),
    ConfirmRestart,
}

/// Why the player is done with this session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    Quit,
    /// For a new session.
    Next(Puzzle),
}

/// What the player keeps from one session to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preferences {
    pub speed: Speed,
    pub hides_remaining: bool,
}

/// What a revision did.
pub struct Change {
    pub by: String,
    pub played: Vec<Move>,
    pub undone: u64,
}

pub struct Game {
    pub snapshot: Snapshot,
    pub seat: Seat,
    pub preferences: Preferences,
    pub scene: Scene,
    /// Where the board is drawn. `None` while the window is too small.
    pub board_area: Option<Rect>,
    pub cursor: Peg,
    /// The peg that was picked, and waits for its target.
    pub picked: Option<Peg>,
    /// The source of a move that is sent and not yet seen, whose disk stays in the air.
    pub sent: Option<Peg>,
    pub notice: Option<Notice>,
    pub last_change: Option<Change>,
    pub shows_help: bool,
    pub is_solving: bool,
    pub is_online: bool,
    pub leaving: Option<Leaving>,
    /// Orders with no report yet.
    pub unanswered: usize,
    /// The top disk of `picked`, known once the player's own earlier moves have been seen.
    held: Option<Disk>,
    /// The latest revision that an order is known to have made.
    awaited_revision: u64,
    orders: Vec<Order>,
}

impl Game {
    pub fn new(snapshot: Snapshot, seat: Seat, preferences: Preferences) -> Self {
        Self {
            scene: Scene::new(snapshot.position),
            snapshot,
            seat,
            preferences,
            board_area: None,
            cursor: Peg::A,
            picked: None,
            sent: None,
            notice: None,
            last_change: None,
            shows_help: false,
            is_solving: false,
            is_online: true,
            leaving: None,
            unanswered: 0,
            held: None,
            awaited_revision: 0,
            orders: Vec::new(),
        }
    }

    /// The same puzzle with one more disk, if it goes from a tower to a tower.
    pub fn next_size(&self) -> Option<Puzzle> {
        let puzzle = &self.snapshot.puzzle;
        let larger = Spec {
            disks: Some(u32::from(puzzle.disks()) + 1),
            pegs: Some(puzzle.pegs().into()),
            rules: puzzle.rules(),
            from: Some(puzzle.start().tower_peg()?),
            to: Some(puzzle.goal().tower_peg()?),
            allow_reverse: puzzle.allow_reverse(),
            ..Spec::default()
        };
        larger.resolve().ok()
    }

    /// No key looks at the disks, so a key means the same however far behind the picture is.
    pub fn press(&mut self, key: KeyCode) {
        let pegs = self.snapshot.puzzle.pegs();
        let restart_was_asked = self.notice.take_if(|it| *it == Notice::ConfirmRestart).is_some();
        match key {
            keys::QUIT => self.leaving = Some(Leaving::Quit),
            _ if self.shows_help => self.shows_help = false,
            _ if self.board_area.is_none() => {}
            KeyCode::F(1) => self.shows_help = true,
            KeyCode::Char('h') if pegs < MAX_PEGS => self.shows_help = true,
            KeyCode::Char('x') => self.preferences.hides_remaining ^= true,
            KeyCode::Char('+') => self.preferences.speed.raise(),
            KeyCode::Char('-') => self.preferences.speed.lower(),
            _ if self.seat == Seat::Spectator => {}
            KeyCode::Left => self.shift_cursor(pegs - 1),
            KeyCode::Right => self.shift_cursor(1),
            KeyCode::Char(' ') | KeyCode::Enter => self.pick(self.cursor),
            KeyCode::Esc => self.picked = None,
            KeyCode::Char('u') => self.take_over(Action::Undo),
            KeyCode::Char('?') => self.order(Action::Hint),
            KeyCode::Char('s') => {
                (self.is_solving, self.picked, self.notice) = (!self.is_solving, None, None)
            }
            KeyCode::Char('n') if self.has_won() => {
                self.leaving = self.next_size().map(Leaving::Next)
            }
            // Another try at set work counts only in its own session.
            KeyCode::Char('r') if self.has_won() && self.snapshot.session.assigned => {
                self.take_over(Action::Restart)
            }
            KeyCode::Char('r') if self.has_won() => {
                self.leaving = Some(Leaving::Next(self.snapshot.puzzle))
            }
            KeyCode::Char('r') if restart_was_asked => self.take_over(Action::Restart),
            KeyCode::Char('r') => {
                (self.is_solving, self.notice) = (false, Some(Notice::ConfirmRestart))
            }
            KeyCode::Char(name) => match Peg::parse(&name.to_string(), 0) {
                Ok(peg) if peg.number() <= pegs => self.pick(peg),
                Ok(peg) => self.notice = Some(Notice::Refused(format!("there is no peg {peg}"))),
                Err(_) => {}
            },
            _ => {}
        }
    }

    /// A click picks a peg, and so does letting go over another one.
    pub fn click(&mut self, mouse: MouseEvent) {
        let area = self.board_area.filter(|_| self.seat == Seat::Player && !self.shows_help);
        let at = (mouse.column, mouse.row).into();
        let Some(peg) = area.and_then(|area| board::peg_at(&self.scene.position, area, at)) else {
            return;
        };
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => self.pick(peg),
            MouseEventKind::Up(MouseButton::Left)
                if self.picked.is_some_and(|from| from != peg) =>
            {
                self.pick(peg)
            }
            _ => {}
        }
    }

    fn shift_cursor(&mut self, offset: u8) {
        let pegs = Peg::all(self.snapshot.puzzle.pegs());
        self.cursor = pegs.cycle().nth(self.cursor.index() + usize::from(offset)).unwrap_or(Peg::A);
    }

    fn pick(&mut self, peg: Peg) {
        (self.cursor, self.is_solving, self.held) = (peg, false, None);
        self.notice.take_if(|it| matches!(it, Notice::Dropped(_) | Notice::ConfirmRestart));
        match self.picked.take() {
            None => self.picked = Some(peg),
            Some(from) if from == peg => {}
            Some(from) => {
                self.take_over(Action::Move(Step { from, to: peg }));
                self.sent = Some(from);
            }
        }
        self.keep_hold();
    }

    /// Lets go of the held disk once it is no longer on top, so that no other takes its place.
    fn keep_hold(&mut self) {
        let Some(peg) = self.picked else { return };
        let top = self.snapshot.position.top(peg);
        match self.held {
            None if self.is_up_to_date() => self.held = top,
            Some(held) if top != Some(held) => {
                (self.picked, self.notice) = (None, Some(Notice::Dropped(held)))
            }
            _ => {}
        }
    }

    /// Whether the snapshot shows all that the player has ordered.
    fn is_up_to_date(&self) -> bool {
        self.unanswered == 0 && self.snapshot.session.revision >= self.awaited_revision
    }

    fn is_at_rest(&self) -> bool {
        self.is_up_to_date() && !self.scene.is_moving()
    }

    fn has_won(&self) -> bool {
        self.snapshot.session.status() == SessionStatus::Solved
    }

    fn take_over(&mut self, action: Action) {
        (self.is_solving, self.picked, self.notice) = (false, None, None);
        self.order(action);
    }

    fn order(&mut self, action: Action) {
        self.unanswered += 1;
        self.orders.push(Order { action, seen_revision: self.snapshot.session.revision });
    }

    /// The orders to send. The solver's next move is one once all before it has been shown.
    pub fn take_orders(&mut self) -> impl Iterator<Item = Order> {
        let is_in_sight = self.board_area.is_some() && !self.shows_help;
        if self.is_solving && is_in_sight && self.is_at_rest() && !self.has_won() {
            self.order(Action::Solve);
        }
        self.orders.drain(..)
    }

    pub fn hear(&mut self, report: Report) {
        self.unanswered -= 1;
        match report {
            Report::Done(revision) => {
                self.awaited_revision = revision;
                self.notice.take_if(|notice| *notice != Notice::ConfirmRestart);
            }
            Report::Hint(best) => self.notice = Some(Notice::Hint(best)),
            Report::Refused(why) => self.stop(Notice::Refused(why)),
            Report::Overtaken => self.stop(Notice::Overtaken),
        }
        self.keep_hold();
    }

    fn stop(&mut self, notice: Notice) {
        (self.notice, self.sent, self.is_solving) = (Some(notice), None, false);
    }

    pub fn see(&mut self, events: Vec<Event>) {
        self.is_online = true;
        for Event { snapshot, played, undone, by } in events {
            let played: Vec<Move> = played.into_iter().filter_map(|one| one.played()).collect();
            let last = self.snapshot.session.last_move.and_then(|last| last.played());
            let back = last.filter(|_| undone == 1).map(|last| [last.reversed()]);
            let moves = back.as_ref().map_or(played.as_slice(), |back| back);
            let source = moves.first().map(|first| first.from);
            let is_lifted = self.sent.take().is_some_and(|from| source == Some(from));
            self.scene.follow(moves, snapshot.position, is_lifted);
            // A hint or a refusal is about one position. The watch may be behind that.
            if snapshot.session.revision > self.awaited_revision {
                self.notice
                    .take_if(|notice| matches!(notice, Notice::Hint(_) | Notice::Refused(_)));
            }
            (self.snapshot, self.last_change) = (snapshot, Some(Change { by, played, undone }));
            self.keep_hold();
        }
    }

    pub fn pass(&mut self, time: Duration) {
        self.scene.pass(time, self.preferences.speed);
        self.is_solving &= !(self.is_at_rest() && self.has_won());
    }
}
