//! Strict reading: the answer is the run of lines that ends the reply and that match one template.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::list::RawList;
use crate::notation::frame::{Frame, Part};
use crate::notation::grammar::Grammar;
use crate::notation::{
    Cause, DiskName, Form, Moves, Notation, Note, Other, PegBase, PegName, RawMove, Read,
    ReadError, ReadOptions, Statement, Template, raw,
};
use crate::samples::rule;
use crate::tasks::MOVE_TEMPLATE;

/// The moves that end a reply.
pub struct StrictAnswer {
    pub list: RawList,
    pub lines: (u32, u32),
    /// The moves on the lines just above, which miss the template. They can only cast doubt.
    pub above: Vec<RawMove>,
}

impl StrictAnswer {
    fn new(moves: Vec<RawMove>, last_line: u32) -> Option<Self> {
        let lines = (moves.first()?.line, last_line);
        let notes = vec![Note::Judged(lines.0, lines.1)];
        Some(Self { list: RawList { moves, notes, ..RawList::default() }, lines, above: vec![] })
    }
}

pub fn strictly(frame: &Frame, options: &ReadOptions, grammar: &mut Grammar) -> Read<StrictAnswer> {
    static PROMPTED: LazyLock<Template> = LazyLock::new(|| MOVE_TEMPLATE.parse().expect("valid"));
    if options.notation == Notation::Triples {
        return closing_triples(frame);
    }
    let template = options.template.as_ref().unwrap_or(&PROMPTED);
    let mut known: HashMap<&str, RawMove> = HashMap::default();
    let mut read = |line| {
        let raw = known.get(line).copied().or_else(|| exact_move(line, template, grammar))?;
        known.extend((known.len() < 4096).then_some((line, raw)));
        Some(raw)
    };
    let mut lines = closing_lines(frame).peekable();
    let last_line = lines.peek().ok_or(Cause::NoMoves)?.1;
    let mut moves = Vec::new();
    while let Some(raw) = lines.peek().and_then(|(line, at)| Some(read(line)?.at_line(*at))) {
        moves.push(raw);
        lines.next();
    }
    moves.reverse();
    let why = "in strict mode a reply must end with its moves, \
               and this line does not match the template";
    let answer = StrictAnswer::new(moves, last_line);
    let mut answer = answer.ok_or(Cause::UnknownNotation.at(last_line).saying(why))?;
    if let Some((line, at)) = lines.peek().filter(|(_, at)| at + 1 == answer.lines.0)
        && marked_move(line, template, grammar).is_some()
        && rule("strict-first-move-with-a-mark")
    {
        return Err(misses_template(*at));
    }
    let above = lines.map_while(|(line, at)| loose_moves(line, at, template, grammar));
    answer.above = above.flat_map(|moves| moves.into_iter().rev()).collect();
    answer.above.reverse();
    let list = &mut answer.list;
    let is_unusual = |name: &PegName| {
        let is_zero = *name == PegName::Number(0) && options.peg_base != Some(PegBase::Zero);
        (is_zero || !grammar.is_standard(*name)) && options.peg_names.is_empty()
    };
    let name = raw::peg_names(&list.moves).into_iter().find(is_unusual);
    let index =
        name.and_then(|name| list.moves.iter().position(|it| it.from == name || it.to == name));
    if let Some(index) = index.filter(|_| rule("strict-takes-no-roles")) {
        let why = "in strict mode the pegs are letters, sides or numbers from 1, \
                   unless options say otherwise";
        list.fail_after(index, Cause::UnknownPeg.at(list.moves[index].line).saying(why));
    }
    Ok(answer)
}

/// The error for a line above the run that seems to be one of the answer's moves.
pub fn misses_template(line: u32) -> ReadError {
    let why = "in strict mode every move must match the template, and this one does not";
    Cause::UnknownNotation.at(line).saying(why)
}

/// The parts in the last `<answer>` tags, or else all that the assistant said.
fn answer_parts<'f>(frame: &'f Frame) -> &'f [Part<'f>] {
    frame.tagged().next().map_or(&frame.said[..], |index| &frame.said[index..=index])
}

/// The lines that may end the answer, from the last to the first, without the empty ones.
pub fn closing_lines<'f>(frame: &'f Frame) -> impl Iterator<Item = (&'f str, u32)> {
    let lines = answer_parts(frame).iter().rev().flat_map(lines_from_the_end);
    lines.filter(|(line, _)| !line.trim().is_empty())
}

/// The `moves = [[disk, from, to], ...]` that ends the reply, which must be plain JSON.
fn closing_triples(frame: &Frame) -> Read<StrictAnswer> {
    let (_, last_line) = closing_lines(frame).next().ok_or(Cause::NoMoves)?;
    let read = |part: &Part| {
        let (name, json) = part.text.rsplit_once('=')?;
        let is_named = name.trim_end().rsplit(char::is_whitespace).next() == Some("moves");
        let triples: Vec<[u32; 3]> = serde_json::from_str(json).ok().filter(|_| is_named)?;
        let mut cursor = part.cursor();
        cursor.take(name.len() + 1 + json.find('[')? + 1);
        let raw = |triple: [u32; 3]| {
            cursor.take(cursor.rest.find('[').map_or(0, |at| at + 1));
            let [disk, from, to] = triple.map(|number| number.min(u8::MAX as u32 - 1) as u8);
            let [from, to] = [from, to].map(PegName::Index);
            RawMove::new(DiskName::Number(disk), from, to, Form::Fixed).at_line(cursor.line)
        };
        Some(triples.into_iter().map(raw).collect::<Vec<_>>())
    };
    let why =
        "in strict mode this reply must end with moves = [[disk, from, to], ...], as plain JSON";
    let moves = answer_parts(frame).last().and_then(read);
    let moves = moves.ok_or(Cause::UnknownNotation.at(last_line).saying(why))?;
    Ok(StrictAnswer::new(moves, last_line).ok_or(Cause::NoMoves)?)
}

/// A slot holds only its value, with no markup and no comment.
fn exact_move(line: &str, template: &Template, grammar: &mut Grammar) -> Option<RawMove> {
    let slots = template.slots(line)?;
    let is_plain = |text: &str| {
        text.chars().all(|c| c.is_alphanumeric() || c == ' ') || grammar.is_given_name(text)
    };
    let is_exact = [slots.from, Some(slots.to), slots.disk].into_iter().flatten().all(is_plain);
    (is_exact || !rule("strict-slot-with-a-comment")).then(|| grammar.move_in_slots(slots))?
}

/// A move that would match but for marks or a step number around it. With a colon it is a heading.
fn marked_move(line: &str, template: &Template, grammar: &mut Grammar) -> Option<RawMove> {
    let bare = line.trim_matches(|c: char| !c.is_alphanumeric() && c != ':');
    let unnumbered = bare.trim_start_matches(|c: char| !c.is_alphabetic());
    [line, bare, unnumbered].into_iter().find_map(|text| exact_move(text, template, grammar))
}

/// The moves that a line states or mentions in any notation, if it has some.
fn loose_moves(
    line: &str,
    at: u32,
    template: &Template,
    grammar: &mut Grammar,
) -> Option<Vec<RawMove>> {
    if let Some(raw) = marked_move(line, template, grammar) {
        return Some(vec![raw.at_line(at)]);
    }
    let mut parsed = grammar.parse(line);
    if let Statement::Other(Other::NearMiss(error, _)) = &parsed.statement
        && error.cause == Cause::UnknownNotation
    {
        parsed = grammar.parse_as_move(line)?;
    }
    let (Statement::Moves(Moves { moves, .. }) | Statement::Other(Other::NearMiss(_, moves))) =
        &parsed.statement
    else {
        return None;
    };
    (!moves.is_empty()).then(|| moves.iter().map(|raw| raw.at_line(at)).collect())
}

/// The lines of `part` from the last to the first, each with its number. So reading can stop at
/// the first line above an answer that has no move.
fn lines_from_the_end<'p>(part: &'p Part) -> impl Iterator<Item = (&'p str, u32)> {
    let (mut rest, mut number) = (Some(&*part.text), part.cursor().last_line_of(&part.text));
    std::iter::from_fn(move || {
        let (text, own) = (rest.take()?, number);
        let Some(end) = memchr::memrchr2(b'\n', b'\r', text.as_bytes()) else {
            return Some((text, own));
        };
        let is_crlf = text[..=end].ends_with("\r\n");
        (rest, number) = (Some(&text[..end - usize::from(is_crlf)]), number.saturating_sub(1));
        Some((&text[end + 1..], own))
    })
}
