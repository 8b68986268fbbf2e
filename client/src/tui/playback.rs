//! Stepping through a fixed list of moves, or of a solver's steps, forwards and back.

use std::time::Duration;

use crossterm::event::KeyCode;
use hanoi_puzzle::{Move, Position};

use super::animation::{Scene, Speed};

const STEPS_PER_PAGE: usize = 10;

pub struct Playback<'a> {
    pub scene: Scene,
    /// How many steps have been taken.
    pub step: usize,
    moves: &'a [Move],
    /// One for the start and one for each step. With none, each step is a move.
    stops: &'a [Stop],
    /// A step past the moves shows no change on the board, as for a refusal.
    last_step: usize,
    /// The position at `step`, which the scene is on its way to.
    position: Position,
    jumps: Vec<Jump>,
    speed: Speed,
    is_playing: bool,
    /// How long this step has been shown.
    shown_for: Duration,
}

/// Where a solver stands after a step, which need not be a move.
#[derive(Clone, Copy)]
pub struct Stop {
    /// How many moves it has made.
    pub moves: usize,
    /// The step that ends the call which comes next, or else the next step.
    pub over: usize,
}

/// A key that goes straight to a step.
pub struct Jump {
    pub key: char,
    pub name: &'static str,
    pub step: usize,
}

impl<'a> Playback<'a> {
    /// `moves` must be legal from `start`. A jump may go one step past them.
    pub fn new(start: Position, moves: &'a [Move], jumps: Vec<Jump>) -> Self {
        Self {
            scene: Scene::new(start),
            step: 0,
            moves,
            stops: &[],
            last_step: jumps.iter().map(|jump| jump.step).fold(moves.len(), usize::max),
            position: start,
            jumps,
            speed: Speed::default(),
            is_playing: false,
            shown_for: Duration::ZERO,
        }
    }

    pub fn with_stops(start: Position, moves: &'a [Move], stops: &'a [Stop]) -> Self {
        Self {
            stops,
            last_step: stops.len().saturating_sub(1),
            ..Self::new(start, moves, Vec::new())
        }
    }

    /// How many moves have been made after `step`.
    pub fn moves_at(&self, step: usize) -> usize {
        self.stops.get(step).map_or(step.min(self.moves.len()), |stop| stop.moves)
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn keys(&self) -> Vec<String> {
        let space = if self.is_playing { "space: pause" } else { "space: play" };
        let mut keys =
            Vec::from(["← →: step", space, "PgUp PgDn: by 10", "Home End"].map(String::from));
        if !self.stops.is_empty() {
            keys.splice(1..1, ["o: over a call", "m: next move"].map(String::from));
        }
        keys.extend(self.jumps.iter().map(|jump| format!("{}: {}", jump.key, jump.name)));
        keys.extend([format!("+ -: {}", self.speed), "q: quit".to_owned()]);
        keys
    }

    pub fn press(&mut self, key: KeyCode) {
        let target = match key {
            KeyCode::Char('+') => return self.speed.raise(),
            KeyCode::Char('-') => return self.speed.lower(),
            KeyCode::Char(' ') => return self.is_playing ^= true,
            KeyCode::Right | KeyCode::Enter => self.step + 1,
            KeyCode::Left | KeyCode::Backspace => self.step.saturating_sub(1),
            KeyCode::PageDown => self.step + STEPS_PER_PAGE,
            KeyCode::PageUp => self.step.saturating_sub(STEPS_PER_PAGE),
            KeyCode::Char('o') | KeyCode::Down if let Some(stop) = self.stops.get(self.step) => {
                stop.over
            }
            KeyCode::Char('m') if !self.stops.is_empty() => {
                self.stops.partition_point(|stop| stop.moves <= self.moves_at(self.step))
            }
            KeyCode::Home => 0,
            KeyCode::End => self.last_step,
            key => match self.jumps.iter().find(|jump| key == KeyCode::Char(jump.key)) {
                Some(jump) => jump.step,
                None => return,
            },
        };
        self.is_playing = false;
        self.go_to(target.min(self.last_step));
    }

    /// Whether time alone will change the picture.
    pub fn is_running(&self) -> bool {
        self.is_playing || self.scene.is_moving()
    }

    pub fn pass(&mut self, time: Duration) {
        self.scene.pass(time, self.speed);
        self.shown_for += time;
        // A step that moves no disk stays for as long as a move takes.
        let is_over = self.stops.is_empty() || self.shown_for >= self.speed.pace();
        if self.is_playing && is_over && !self.scene.is_moving() {
            self.go_to(self.last_step.min(self.step + 1));
            self.is_playing = self.step < self.last_step;
        }
    }

    /// A single move is animated, and anything longer is a jump.
    fn go_to(&mut self, step: usize) {
        let (from, to) = (self.moves_at(self.step), self.moves_at(step));
        let forwards = self.moves[from..to.max(from)].iter().copied();
        let backwards = self.moves[to..from.max(to)].iter().rev().map(|played| played.reversed());
        let last =
            forwards.chain(backwards).filter_map(|one| self.position.replay(one.step())).last();
        match last {
            Some(only) if from.abs_diff(to) == 1 => {
                self.scene.follow(&[only], self.position, false)
            }
            Some(_) => self.scene = Scene::new(self.position),
            None => {}
        }
        (self.step, self.shown_for) = (step, Duration::ZERO);
    }
}
