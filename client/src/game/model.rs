//! The state of the game, and how keys, news and time change it.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use hanoi_proto::v1::SessionStatus;
use hanoi_puzzle::{Move, Peg, Step};

use super::agent::{Order, Report};
use super::animation::Scene;
use hanoi_client::remote::{Event, Snapshot};

/// How long a move takes to show, at each speed.
const PACES_MS: [u64; 7] = [1200, 700, 400, 240, 120, 50, 15];
const FIRST_SPEED: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Player,
    Spectator,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Refused(String),
    Hint(Move),
}

pub struct Game {
    pub snapshot: Snapshot,
    pub seat: Seat,
    pub scene: Scene,
    pub cursor: Peg,
    /// The peg that was picked, and waits for its target.
    pub picked: Option<Peg>,
    /// The source of a move that is sent and not yet seen, whose disk stays in the air.
    pub sent: Option<Peg>,
    pub notice: Option<Notice>,
    pub is_solving: bool,
    pub is_online: bool,
    pub has_quit: bool,
    /// Orders with no report yet.
    pub unanswered: usize,
    speed: usize,
    /// The latest revision that an order is known to have made.
    awaited_revision: u64,
    orders: Vec<Order>,
}

impl Game {
    pub fn new(snapshot: Snapshot, seat: Seat) -> Self {
        Self {
            scene: Scene::new(snapshot.position),
            snapshot,
            seat,
            cursor: Peg::A,
            picked: None,
            sent: None,
            notice: None,
            is_solving: false,
            is_online: true,
            has_quit: false,
            unanswered: 0,
            speed: FIRST_SPEED,
            awaited_revision: 0,
            orders: Vec::new(),
        }
    }

    /// The speed, from 1, and the highest there is.
    pub fn speed(&self) -> (usize, usize) {
        (self.speed + 1, PACES_MS.len())
    }

    /// Nothing here looks at the board, so a key means the same however far behind the picture is.
    pub fn press(&mut self, key: KeyEvent) {
        let code = match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                KeyCode::Char('q')
            }
            _ if key.modifiers.contains(KeyModifiers::CONTROL) => return,
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        let pegs = u32::from(self.snapshot.puzzle.pegs());
        let beside = |offset: u32| {
            Peg::new((self.cursor.index() as u32 + offset) % pegs + 1).unwrap_or(Peg::A)
        };
        match code {
            KeyCode::Char('q') => self.has_quit = true,
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(PACES_MS.len() - 1),
            KeyCode::Char('-' | '_') => self.speed = self.speed.saturating_sub(1),
            _ if self.seat == Seat::Spectator => {}
            KeyCode::Left => self.cursor = beside(pegs - 1),
            KeyCode::Right => self.cursor = beside(1),
            KeyCode::Char(' ') | KeyCode::Enter => self.pick(self.cursor),
            KeyCode::Esc => self.picked = None,
            KeyCode::Char('u') => self.take_over(Order::Undo),
            KeyCode::Char('?') => self.order(Order::Hint),
            KeyCode::Char('s') => {
                (self.is_solving, self.picked, self.notice) = (!self.is_solving, None, None)
            }
            KeyCode::Char(name) => match Peg::parse(&name.to_string(), 0) {
                Ok(peg) if u32::from(peg.number()) <= pegs => self.pick(peg),
                Ok(peg) => self.notice = Some(Notice::Refused(format!("there is no peg {peg}"))),
                Err(_) => {}
            },
            _ => {}
        }
    }

    fn pick(&mut self, peg: Peg) {
        (self.cursor, self.is_solving) = (peg, false);
        match self.picked.take() {
            None => self.picked = Some(peg),
            Some(from) if from == peg => {}
            Some(from) => {
                self.take_over(Order::Move(Step { from, to: peg }));
                self.sent = Some(from);
            }
        }
    }

    fn take_over(&mut self, order: Order) {
        (self.is_solving, self.picked, self.notice) = (false, None, None);
        self.order(order);
    }

    fn order(&mut self, order: Order) {
        self.unanswered += 1;
        self.orders.push(order);
    }

    pub fn take_orders(&mut self) -> impl Iterator<Item = Order> {
        self.orders.drain(..)
    }

    pub fn hear(&mut self, report: Report) {
        self.unanswered -= 1;
        match report {
            Report::Done(revision) => (self.awaited_revision, self.notice) = (revision, None),
            Report::Hint(best) => self.notice = Some(Notice::Hint(best)),
            Report::Refused(why) => {
                (self.notice, self.sent, self.is_solving) =
                    (Some(Notice::Refused(why)), None, false)
            }
        }
    }

    pub fn see(&mut self, events: Vec<Event>) {
        self.is_online = true;
        for Event { snapshot, played, undone, .. } in events {
            let moves: Vec<Move> =
                match self.snapshot.session.last_move.and_then(|last| last.played()) {
                    Some(last) if undone == 1 => {
                        vec![Move { from: last.to, to: last.from, ..last }]
                    }
                    _ => played.into_iter().filter_map(|played| played.played()).collect(),
                };
            let is_lifted = self
                .sent
                .take()
                .is_some_and(|from| moves.first().is_some_and(|first| first.from == from));
            self.scene.follow(&moves, snapshot.position, is_lifted);
            // A hint is for the position that it was asked in. The watch may be behind that.
            if snapshot.session.revision > self.awaited_revision {
                self.notice.take_if(|notice| matches!(notice, Notice::Hint(_)));
            }
            self.snapshot = snapshot;
        }
    }

    /// Moves the picture on, and has the solver play once all before is shown.
    pub fn pass(&mut self, time: Duration) {
        self.scene.pass(time, Duration::from_millis(PACES_MS[self.speed]));
        let session = &self.snapshot.session;
        let is_settled = self.unanswered == 0
            && session.revision >= self.awaited_revision
            && !self.scene.is_moving();
        if self.is_solving && is_settled {
            match session.status() {
                SessionStatus::Solved => self.is_solving = false,
                _ => self.order(Order::Solve),
            }
        }
    }
}
