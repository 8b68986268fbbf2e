//! Pausing a plain recursive function, and going on with it later.
//!
//! A solver makes its calls and its moves through a [`CallStack`]. To pause, it returns from every
//! call with `?`, which leaves them recorded. To go on, it is called again from the top, and each
//! call passes over the steps that it took before. That costs one descent for a batch of moves.

use crate::piece::{Move, Peg};

/// A call of a recursive solver: take disks 1 to `disks` from one peg to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// How many disks it moves.
    pub disks: u8,
    /// The source.
    pub from: Peg,
    /// The target.
    pub to: Peg,
    /// Which of its steps is under way, from 1. A step is a call or a move.
    pub step: u8,
}

/// What a solver does. A call's own `step` is that of its caller, and 0 if it has none.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    Call(Call),
    /// The move, and which step of its call it is.
    Move(Move, u8),
    Return,
}

/// Enough moves have been made for now.
pub struct Paused;

type Solve = fn(&mut CallStack, u8, Peg, Peg) -> Result<(), Paused>;

/// What a recursive solver has under way.
#[derive(Clone, Debug, Default)]
pub struct CallStack {
    /// Outermost first.
    calls: Vec<Call>,
    /// While finding the place of the pause: the step that each call was at, innermost first.
    way_back: Vec<u8>,
    moves: Vec<Move>,
    wanted: usize,
    /// Kept only for someone who follows the calls.
    events: Option<Vec<Event>>,
}

impl CallStack {
    /// Calls `solve`, unless that call returned before the pause.
    #[inline(always)]
    pub fn call(&mut self, solve: Solve, disks: u8, from: Peg, to: Peg) -> Result<(), Paused> {
        if self.begin_step() { self.enter(solve, disks, from, to) } else { Ok(()) }
    }

    /// Makes a move, unless it was made before the pause.
    #[inline(always)]
    pub fn play(&mut self, disk: u8, from: Peg, to: Peg) -> Result<(), Paused> {
        if self.begin_step() {
            let played = Move::new(disk, from, to);
            self.moves.push(played);
            self.record(|step| Event::Move(played, step));
        }
        if self.moves.len() < self.wanted { Ok(()) } else { Err(Paused) }
    }

    #[inline(always)]
    fn enter(&mut self, solve: Solve, disks: u8, from: Peg, to: Peg) -> Result<(), Paused> {
        self.record(|step| Event::Call(Call { disks, from, to, step }));
        self.calls.push(Call { disks, from, to, step: 0 });
        solve(self, disks, from, to)?;
        self.calls.pop();
        self.record(|_| Event::Return);
        Ok(())
    }

    /// What happens on the way back to the pause was recorded before it.
    #[inline(always)]
    fn record(&mut self, event: impl FnOnce(u8) -> Event) {
        if let Some(events) = &mut self.events
            && self.way_back.is_empty()
        {
            events.push(event(self.calls.last().map_or(0, |call| call.step)));
        }
    }

    /// Counts a step of the innermost call, and says whether any of it is still to do.
    #[inline(always)]
    fn begin_step(&mut self) -> bool {
        let Some(call) = self.calls.last_mut() else { return true };
        call.step += 1;
        match self.way_back.last() {
            None => true,
            Some(paused_at) if call.step < *paused_at => false,
            // The way back ends at the move that paused. Each step before that is an open call.
            Some(_) => {
                self.way_back.pop();
                !self.way_back.is_empty()
            }
        }
    }
}

/// A recursive solver, paused between two moves.
#[derive(Clone, Debug)]
pub struct Recursion {
    solve: Solve,
    /// Its calls are empty once the solver has returned.
    stack: CallStack,
}

impl Recursion {
    pub fn new(solve: Solve, disks: u8, from: Peg, to: Peg) -> Self {
        let calls = vec![Call { disks, from, to, step: 0 }];
        Self { solve, stack: CallStack { calls, ..CallStack::default() } }
    }

    /// The next `count` moves, or all that are left.
    pub fn resume(&mut self, count: usize) -> &[Move] {
        let stack = &mut self.stack;
        stack.moves.clear();
        if let Some(&Call { disks, from, to, .. }) = stack.calls.first().filter(|_| count > 0) {
            let steps = stack.calls.drain(..).rev().map(|call| call.step);
            stack.way_back.extend(steps.filter(|step| *step > 0));
            stack.wanted = count;
            let _paused_or_done = stack.enter(self.solve, disks, from, to);
        }
        &stack.moves
    }

    /// All that happens up to the next move, or else up to the end.
    pub fn next_events(&mut self) -> Vec<Event> {
        self.stack.events = Some(Vec::new());
        self.resume(1);
        self.stack.events.take().unwrap_or_default()
    }

    /// The calls under way, outermost first. The innermost made the last move.
    pub fn calls(&self) -> &[Call] {
        &self.stack.calls
    }
}
