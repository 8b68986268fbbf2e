//! The notations that a caller has to name: a template, or the actions and states of a
//! reinforcement learning environment, which are only numbers.

use super::{Grammar, values};
use crate::notation::{
    Cause, DiskName, Form, Kind, Moves, Notation, PegName, RawMove, Slots, Stack, Statement, Token,
    says,
};
use crate::piece::Step;

impl Grammar<'_> {
    pub fn in_given_notation(&mut self, text: &str, tokens: &[Token]) -> Option<Statement> {
        match (&self.options.template, self.options.notation) {
            (Some(template), _) => self.move_in_slots(template.slots(text)?).map(Statement::from),
            (_, Notation::Auto | Notation::Triples) => None,
            (_, Notation::GymActions) => Some(actions(&numbers(tokens)?, self.pegs)),
            (_, Notation::GymStates) => Some(state(&numbers(tokens)?, self.pegs, self.disks.count)),
        }
    }

    pub fn move_in_slots(&mut self, slots: Slots) -> Option<RawMove> {
        let disk = |text| values::disk_in_cell(&self.tokens(text), &self.disks);
        let disk = slots.disk.map_or(Some(DiskName::Top), disk)?;
        let mut peg = |text| values::peg_in_cell(&self.tokens(text), &mut self.names, &self.disks);
        let (from, to) = (slots.from.map_or(Some(PegName::Unsaid), &mut peg)?, peg(slots.to)?);
        Some(RawMove::new(disk, from, to, Form::Fixed))
    }
}

/// The numbers of a line that has nothing else but signs and the names that NumPy prints.
fn numbers(tokens: &[Token]) -> Option<Vec<u32>> {
    let is_type = |token: &Token| says(&[*token], &["np", "int", "array", "tensor", "dtype"]);
    let mut numbers = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Number(_) | Kind::Stop | Kind::Colon
                if tokens[..index].last().is_some_and(is_type) => {}
            Kind::Number(number) => numbers.push(number),
            Kind::Open(_) | Kind::Close(_) | Kind::Separator(_) => {}
            Kind::Dash if index == 0 && tokens.get(1).is_some_and(|next| next.follows_space) => {}
            _ if is_type(token) => {}
            _ => return None,
        }
    }
    Some(numbers).filter(|numbers| !numbers.is_empty())
}

fn actions(numbers: &[u32], pegs: u8) -> Statement {
    let steps = numbers.iter().map_while(|action| Step::from_action(*action, pegs));
    let raw = |Step { from, to }| {
        let [from, to] = [from, to].map(|peg| PegName::Index(peg.index() as u8));
        RawMove::new(DiskName::Top, from, to, Form::Fixed)
    };
    let moves: Vec<RawMove> = steps.map(raw).collect();
    let last = pegs * (pegs - 1) - 1;
    let flaw = numbers.get(moves.len()).map(|action| {
        let why = format!("there is no action {action}: on {pegs} pegs they run from 0 to {last}");
        Cause::UnknownPeg.because(why)
    });
    match flaw {
        Some(error) if moves.is_empty() => Statement::near_miss(error),
        flaw => Statement::Moves(Moves { moves, board: None, flaw }),
    }
}

fn state(numbers: &[u32], pegs: u8, disks: u8) -> Statement {
    if numbers.len() != usize::from(disks) || numbers.iter().any(|peg| *peg >= pegs.into()) {
        let detail =
            format!("a state is {disks} numbers from 0 to {}, one for each disk", pegs - 1);
        return Statement::near_miss(Cause::RaggedRow.because(detail));
    }
    let stack = |peg: u8| {
        let own = (1..=disks).rev().filter(|disk| numbers[usize::from(disk - 1)] == u32::from(peg));
        Stack { peg: Some(PegName::Index(peg)), disks: own.map(DiskName::Exact).collect() }
    };
    Statement::Board { board: (0..pegs).map(stack).collect(), is_aside: false }
}
