//! From one piece of a text to what it says. Each notation has a grammar of its own, and they are
//! tried in order: the structured ones, then a learnt template, and sentences last.

mod board;
mod fields;
mod given;
mod json;
mod key;
mod learn;
mod line;
mod memo;
mod near_miss;
mod pattern;
mod picture;
mod productions;
mod prose;
mod remark;
mod row;
mod samples;
mod sentence;
mod sequence;
mod table;
mod values;

use std::rc::Rc;

pub use self::fields::Field;
pub use self::json::json_fields;
pub use self::key::Key;
use self::{memo::Memo, pattern::Pattern, samples::Samples, table::Header};
use super::{
    Cause, Comparer, Disks, Form, Kind, Moves, Names, Other, PegBase, PegName, RawMove,
    ReadOptions, Statement, Token, has, has_open_bracket, lexicon, peg_names, plain_names, says,
    tokenize,
};
use crate::samples::{rule, uses_memo};

/// No move or board is longer, even when pretty-printed. A longer line is read in chunks.
pub const LONGEST_PIECE: usize = 4096;

/// A piece of text, and what it says.
#[derive(Debug)]
pub struct Parsed {
    pub statement: Statement,
    /// It may be only the first line of a board.
    pub is_board_row: bool,
    text: Rc<str>,
    /// Equal for lines that have their words and signs in the same places.
    outline: u64,
}

impl Parsed {
    /// Whether some grammar accounted for all of it.
    pub fn is_understood(&self) -> bool {
        !matches!(self.statement, Statement::Other(_))
            && !matches!(self.statement, Statement::Moves(Moves { flaw: Some(_), .. }))
    }
}

/// A program's notation, for reading a text of its that is too short to show it.
#[derive(Clone, Debug, Default)]
pub struct Learnt {
    patterns: Vec<Pattern>,
    names: Names,
    /// The names of the pegs, in the order of first use.
    pub pegs: Vec<PegName>,
    pub base: Option<PegBase>,
    /// That of its first move.
    form: Option<Form>,
}

/// All that is known of a text's notation. It knows the numbers of pegs and disks, and no board.
pub struct Grammar<'o> {
    pub pegs: u8,
    pub disks: Disks,
    pub names: Names,
    pub key: Key,
    options: &'o ReadOptions,
    /// The names that the caller gave to pegs and disks, in lower case.
    given_names: Vec<String>,
    /// The unknown words that stand in the other fields of moves.
    statuses: Names,
    /// That of the table which the lines are in.
    header: Option<Header>,
    patterns: Vec<Pattern>,
    /// The lines to learn patterns from, while they are being collected.
    samples: Option<Samples>,
    memo: Memo,
}

impl<'o> Grammar<'o> {
    pub fn new(pegs: u8, disks: u8, options: &'o ReadOptions) -> Self {
        let disks = Disks::new(disks, options);
        let Learnt { patterns, names, .. } = options.learnt.as_deref().cloned().unwrap_or_default();
        Self {
            pegs,
            given_names: [plain_names(&options.peg_names), disks.names.clone()].concat(),
            disks,
            names,
            key: Key::default(),
            options,
            statuses: Names::default(),
            header: None,
            patterns,
            samples: None,
            memo: Memo::default(),
        }
    }

    /// What it has learnt from the text of these moves.
    pub fn into_learnt(self, moves: &[RawMove], base: Option<PegBase>) -> Learnt {
        let (pegs, form) = (peg_names(moves), moves.first().map(|first| first.form));
        Learnt { patterns: self.patterns, names: self.names, pegs, base, form }
    }

    /// How the moves of a longer text of the same program are written, if one has been read.
    pub fn known_form(&self) -> Option<Form> {
        self.options.learnt.as_ref()?.form
    }

    fn is_notation_given(&self) -> bool {
        self.options.template.is_some() || self.options.notation.is_gym()
    }

    /// Starts to collect the lines that are parsed, for [`learn`](Self::learn).
    pub fn collect_samples(&mut self) {
        self.samples = (!self.is_notation_given()).then(Samples::default);
    }

    /// Learns the sentences that the collected lines repeat, and says whether there were any. The
    /// next piece is taken to be the first of a text.
    pub fn learn(&mut self) -> bool {
        let known = self.patterns.len();
        self.samples.take().into_iter().for_each(|samples| samples.learn(self));
        if self.header.take().is_some() || self.patterns.len() > known {
            self.memo.clear();
        }
        self.patterns.len() > known
    }

    pub fn comparer(&self) -> Comparer<'_> {
        Comparer { names: &self.names, disks: &self.disks }
    }

    pub fn is_given_name(&self, text: &str) -> bool {
        self.given_names.contains(&text.to_lowercase())
    }

    /// Whether a peg's name means the same in every puzzle.
    pub fn is_standard(&self, name: PegName) -> bool {
        let text = self.names.text(name).to_lowercase();
        matches!(name, PegName::Number(_)) || lexicon::standard_peg(&text, self.pegs).is_some()
    }

    pub fn has_templates(&self) -> bool {
        !self.patterns.is_empty() || self.is_notation_given()
    }

    pub fn tokens<'a>(&self, text: &'a str) -> Vec<Token<'a>> {
        tokenize(text, &self.given_names)
    }

    #[inline(always)]
    pub fn parse(&mut self, text: &str) -> Rc<Parsed> {
        self.memo.get(text).unwrap_or_else(|| self.parse_anew(text))
    }

    /// The same, for text that may be one of a program's lines. Each is to come here only once.
    #[inline(always)]
    pub fn parse_sample(&mut self, text: &str) -> Rc<Parsed> {
        let parsed = self.parse(text);
        self.samples.iter_mut().for_each(|samples| samples.add(&parsed));
        parsed
    }

    fn parse_anew(&mut self, text: &str) -> Rc<Parsed> {
        let is_whole = text.len() <= LONGEST_PIECE * usize::from(self.pegs);
        let text = if is_whole { text } else { &text[..text.floor_char_boundary(LONGEST_PIECE)] };
        let tokens = self.tokens(text);
        let (statement, outline) = match is_whole {
            true => self.statement(text, &tokens),
            false => (Statement::near_miss(Cause::LineTooLong), 0),
        };
        self.key.add(&tokens);
        let is_board_row = board::is_row(&tokens, &self.disks);
        let parsed = Rc::new(Parsed { statement, is_board_row, text: text.into(), outline });
        if is_whole && uses_memo() {
            self.memo.insert(&parsed);
        }
        parsed
    }

    /// The moves of `text`, though it could be a header too.
    pub fn parse_as_move(&mut self, text: &str) -> Option<Rc<Parsed>> {
        let statement = self.moves(&self.tokens(text));
        let parsed = Parsed { statement, is_board_row: false, text: text.into(), outline: 0 };
        matches!(parsed.statement, Statement::Moves(_)).then(|| Rc::new(parsed))
    }

    /// The board that `text` is, if it has every peg and nothing else.
    pub fn whole_board(&mut self, text: &str) -> Option<Statement> {
        let (start, board) = board::at_end(&self.tokens(text), self)?;
        (start == 0 && board.len() == usize::from(self.pegs))
            .then_some(Statement::Board { board, is_aside: false })
    }

    pub fn starts_with_role(&self, text: &str) -> bool {
        let tokens = self.tokens(&text[..text.floor_char_boundary(40)]);
        let first = tokens.iter().find(|token| !token.is_sign());
        first.is_some_and(|token| matches!(token.kind, Kind::Role(_)))
    }

    /// What `text` says, and its outline if a template could be learnt from it.
    fn statement(&mut self, text: &str, tokens: &[Token]) -> (Statement, u64) {
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let is_language = |rest: &str| rest.trim().chars().all(|c| c.is_alphanumeric() || c == '`');
        if start.strip_prefix("```").is_some_and(is_language) {
            return (Statement::Fence, 0);
        } else if let Some(statement) = self.in_given_notation(text, tokens) {
            return (statement, 0);
        } else if tokens.is_empty() && start.starts_with(['#', '/']) {
            return (self.comment(start), 0);
        }
        let structured = self.json_move(text).or_else(|| self.table_line(text, tokens));
        let (statement, outline) = structured.map_or_else(|| self.with_board(tokens), |it| (it, 0));
        if matches!(statement, Statement::Moves(_)) && self.is_notation_given() {
            let why = "this is a move, but not in the notation that was asked for";
            return (Statement::near_miss(Cause::UnknownNotation.because(why)), 0);
        }
        (statement, outline)
    }

    /// A comment may still stand for a gap, and a Markdown heading may hold a numbered move.
    fn comment(&mut self, start: &str) -> Statement {
        let tokens = self.tokens(start.trim_start_matches(['#', '/']));
        let is_gap = tokens.first().is_some_and(|first| first.kind == Kind::Ellipsis);
        if is_gap && rule("dots-in-a-comment") {
            return Other::Omission.into();
        } else if self.is_notation_given() {
            return Statement::Comment;
        } else if !start.starts_with("##") {
            let is_header =
                Header::of_moves(start).is_some() && rule("header-that-starts-with-a-hash");
            return if is_header { Statement::Header } else { Statement::Comment };
        }
        let (heading, _) = self.with_board(&tokens);
        let is_item = match &heading {
            Statement::Moves(own) => own.moves[0].number().is_some() && rule("move-in-a-heading"),
            other => matches!(other, Statement::Label(_)),
        };
        if is_item { heading } else { Statement::Comment }
    }

    /// A board at the end of a line is taken off first, so that it is never read as moves.
    fn with_board(&mut self, tokens: &[Token]) -> (Statement, u64) {
        let Some((start, board)) = board::at_end(tokens, self) else {
            return (self.moves(tokens), pattern::outline(tokens));
        };
        let (caption, lead) = (&tokens[..start], board::lead(&tokens[..start]));
        let is_aside = says(caption, &prose::TASK_WORDS) || has(caption, &[Kind::Denial]);
        let statement = match self.moves(lead) {
            Statement::Moves(found) => Statement::Moves(Moves { board: Some(board), ..found }),
            other @ Statement::Other(Other::NearMiss(..) | Other::Omission) => other,
            _ => Statement::Board { board, is_aside },
        };
        (statement, pattern::outline(lead))
    }

    /// What a line says that is in no structured notation.
    fn moves(&mut self, tokens: &[Token]) -> Statement {
        let learnt = self.patterns.iter().zip(0..).find(|(pattern, _)| pattern.fits(tokens));
        let learnt =
            learnt.map(|(pattern, id)| pattern.read(id, tokens, &mut self.names, &self.disks));
        if let Some(raw) = learnt.or_else(|| self.plan_step(tokens)) {
            return raw.into();
        } else if picture::is_caption(tokens, self.pegs) {
            return Other::Picture.into();
        }
        let has_dots = |rest: &[Token]| has(&rest[..rest.len().min(3)], &[Kind::Ellipsis]);
        match self.whole_line(tokens) {
            Some((moves, [])) if !has_open_bracket(tokens) => {
                Statement::Moves(Moves { moves, board: None, flaw: None })
            }
            Some((moves, rest)) if has_dots(rest) && prose::is_omission(rest) => {
                let flaw = Some(Cause::Abbreviated.into());
                Statement::Moves(Moves { moves, board: None, flaw })
            }
            _ => self.without_moves(tokens),
        }
    }
}
