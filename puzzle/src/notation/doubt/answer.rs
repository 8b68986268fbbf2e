//! Where a reply's answer may be other lines than those that were chosen.

use super::{Ending, Play, settle};
use crate::notation::bind::{Binder, Bound, shown_base};
use crate::notation::find::{
    Claim, Listing, Passed, Reply, StrictAnswer, Suspect, Tone, misses_template,
};
use crate::notation::{Cause, Comparer, Note, Other, RawMove, Read, ReadError, span};
use crate::samples::rule;

/// A line beside a list is looked for among this many of its moves.
const KNOWN_WINDOW: usize = 4096;

/// The answer that was chosen, bound to the puzzle, or why it is refused.
pub fn settle_reply(reply: &Reply, binder: &Binder) -> Read<Bound> {
    let Reply { choice, afterword, is_tagged, .. } = reply;
    let mut near_misses = afterword.asides.iter().filter_map(|aside| match &aside.what {
        Other::NearMiss(error, _) if !aside.leads_in => Some((aside.tone, error)),
        _ => None,
    });
    let Some((answer, claim)) = &choice.answer else {
        return Err(near_misses.next().map_or(Cause::NoMoves.into(), |(_, error)| error.clone()));
    };
    let others = choice.earlier.iter().chain(choice.later.iter().map(|(list, _)| list));
    let base = |one: &Listing| shown_base(&one.list.moves, binder.puzzle.pegs());
    let base_nearby = [answer].into_iter().chain(others).find_map(base);
    let base_nearby = base_nearby.filter(|_| rule("base-from-another-list"));
    let binder = &Binder { base_nearby, ..*binder };
    let mut bound = settle(answer.list.clone(), binder);
    bound.notes.insert(0, Note::Judged(answer.lines.0, answer.lines.1));
    let own = Play::of(&bound, binder);
    let doubt = Doubt { answer, own, binder };
    let announced = near_misses.find(|(tone, _)| *tone == Tone::Announces);
    let is_doubtful = bound.entries.len() > 1 || choice.count > 1 || own.accepted == 0;
    let is_example = *claim == Claim::Mention && is_doubtful && !own.solves() && !is_tagged;
    if own.ending == Ending::Unreadable {
        Ok(bound)
    } else if let Some(it) = announced.filter(|_| rule("announced-answer-cannot-be-read")) {
        Err(it.1.clone())
    } else if afterword.intro.promises_answer && !is_tagged && rule("promise-with-no-list") {
        let why = "the text announces an answer after its last list, but no moves follow";
        Err(Cause::NoMoves.because(why))
    } else if afterword.intro.retracts && own.solves() && rule("solution-taken-back") {
        Err(doubt.ambiguous("the reply seems to take this list back, and gives no other"))
    } else if answer.intro.disowns && rule("list-that-is-disowned") {
        Err(doubt.ambiguous("the reply calls this list wrong, so it may not be the answer"))
    } else if is_example && rule("only-an-example") {
        Err(doubt.ambiguous("this list may be only an example, and the reply gives no other"))
    } else if let Some((after, error)) = answer.suspects.iter().find_map(|it| doubt.lost_move(it)) {
        bound.entries.truncate(after);
        Ok(Bound { error: Some(error), ..bound })
    } else {
        doubt.check_seams()?;
        choice.later.iter().try_for_each(|(other, passed)| doubt.check_later(other, *passed))?;
        choice.earlier.iter().try_for_each(|earlier| doubt.check_earlier(earlier))?;
        Ok(bound)
    }
}

/// A strict answer, unless it is only the end of a list whose earlier moves miss the template.
pub fn settle_strict(answer: StrictAnswer, binder: &Binder) -> Read<Bound> {
    let StrictAnswer { list, above, .. } = answer;
    let Some(line) = above.last().map(|last| last.line) else { return Ok(binder.bind(list)) };
    let bound = binder.bind(list.clone());
    let is_part = Play::of(&bound, binder).needs(&list.moves, 0, &above, binder);
    if is_part && rule("strict-list-starts-above") { Err(misses_template(line)) } else { Ok(bound) }
}

struct Doubt<'d> {
    answer: &'d Listing,
    own: Play,
    binder: &'d Binder<'d>,
}

impl Doubt<'_> {
    fn ambiguous(&self, why: impl std::fmt::Display) -> ReadError {
        Cause::Ambiguous.at(self.answer.lines.0).saying(why)
    }

    fn play(&self, other: &Listing) -> Play {
        Play::of(&settle(other.list.clone(), self.binder), self.binder)
    }

    fn needs(&self, after: usize, more: &[RawMove]) -> bool {
        self.own.needs(&self.answer.list.moves, after, more, self.binder)
    }

    /// If a line may be one of the list's moves: how many come before it, and the error.
    fn lost_move(&self, suspect: &Suspect) -> Option<(usize, ReadError)> {
        let Suspect { after, ref aside, touches } = *suspect;
        let (error, mentioned) = match &aside.what {
            Other::NearMiss(error, moves) => (error.clone(), &moves[..]),
            _ if touches == 2 && self.own.solves() => return None,
            Other::Call => (Cause::CallTrace.at(aside.line), &[][..]),
            _ => (if touches == 2 { Cause::Stray } else { Cause::CutOff }.at(aside.line), &[][..]),
        };
        let comparer = Comparer { names: self.binder.names, disks: self.binder.disks };
        let moves = self.answer.list.moves.iter();
        let is_known = |it| moves.clone().take(KNOWN_WINDOW).any(|raw| comparer.is_same(raw, it));
        let is_new = mentioned.is_empty() || !mentioned.iter().take(16).all(is_known);
        let is_remark = self.own.solves() && !is_new && rule("remark-under-a-solution");
        let is_next = after == moves.len() && !mentioned.is_empty();
        let is_unfinished = self.own.ending == Ending::Unfinished;
        let is_missed = || {
            is_next && mentioned.len() > 1 && is_new && rule("later-list-in-unknown-words")
                || is_next && is_unfinished && rule("unfinished-list-goes-on-in-prose")
                || self.needs(after, mentioned) && rule("move-lost-in-prose")
        };
        let is_among_moves = touches > 0 && !aside.leads_in && !(is_remark && after > 0);
        let is_lost = is_among_moves && rule("near-miss-touches-the-list")
            || aside.tone != Tone::Digresses && is_missed();
        is_lost.then_some((after, error))
    }

    /// Refuses a list that was joined from phases, if one side of a seam is a solution by itself.
    fn check_seams(&self) -> Read<()> {
        let solves = |part: &[RawMove]| Play::of_moves(part.to_vec(), self.binder).solves();
        let mut sides = self.answer.seams.iter().map(|at| self.answer.list.moves.split_at(*at));
        let seam = sides.find(|(a, b)| !self.own.solves() && (solves(a) || solves(b)));
        let why = "this may go on from the list before, or start a new one";
        let seam = seam.filter(|_| rule("phase-that-solves-alone"));
        seam.map_or(Ok(()), |(_, rest)| Err(Cause::Ambiguous.at(rest[0].line).saying(why)))
    }

    fn check_later(&self, other: &Listing, passed: Passed) -> Read<()> {
        let (play, end) = (self.play(other), self.answer.list.moves.len());
        let is_rival = passed == Passed::Rival || play.solves() && rule("commentary-that-solves");
        let plays_on = self.needs(end, &other.list.moves) && rule("later-list-plays-on");
        if is_rival && play.ending != self.own.ending || plays_on {
            let [first, second] = [self.answer.lines, other.lines].map(span);
            return Err(Cause::Ambiguous.at(other.lines.0).saying(format_args!(
                "the answer may be the list at {first} or that at {second}, and they end differently"
            )));
        }
        Ok(())
    }

    fn check_earlier(&self, earlier: &Listing) -> Read<()> {
        let (Listing { intro, first_step, .. }, before) = (self.answer, self.play(earlier));
        let [first, other] = [self.answer, earlier].map(|listing| listing.list.moves.first());
        let resumes = *first_step > Some(1) && first.is_some_and(|raw| raw.step().is_some());
        let is_whole = self.own.solves() || (intro.promises_answer || before.solves()) && !resumes;
        // What cannot start a game is likely to be the middle of one.
        let follows_fragment = (before.accepted, before.ending) == (0, Ending::Illegal)
            && intro.tone != Tone::Announces
            && first.map(RawMove::shape) == other.map(RawMove::shape);
        let is_part = (self.own.accepted == 0 || follows_fragment) && rule("fragment-of-a-list")
            || self.needs(0, &earlier.list.moves) && rule("earlier-list-leads-in");
        let why = "this seems to go on from the list before; write out the whole list";
        if is_part && !is_whole { Err(self.ambiguous(why)) } else { Ok(()) }
    }
}
