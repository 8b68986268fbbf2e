//! What the words before a list say about it.

use std::sync::OnceLock;

use aho_corasick::AhoCorasick;

/// Only the end of a long paragraph leads into a list.
const LONGEST_INTRO: usize = 300;

#[rustfmt::skip]
static ANNOUNCES: Phrases = Phrases::new(&[
    "answer", "final solution", "final list", "final sequence", "final move list", "final moves", "final :",
    "final $", "solution is :", "complete list", "complete solution", "complete sequence", "full list",
    "my move", "my next move", "i play", "i ll play", "i will play", "boxed", "corrected", "correction",
    "revised", "respuesta", "resposta", "réponse", "antwort", "ответ", "答案", "答え", "回答", "정답",
]);
#[rustfmt::skip]
static RETRACTS: Phrases = Phrases::new(&[
    "a mistake", "my mistake", "no wait", "wait no", "oops", "scratch that", "me try again", "s try again",
    "try another", "start over", "give up", "disregard", "ignore the above", "retract", "doesn t work", "does not work",
]);
/// A list in the format that was asked for is an answer, and no example of a format.
const ASKED_FOR: &[&str] = &[
    " required format",
    " requested format",
    " specified format",
    " required form",
    " requested form",
];
/// `That was wrong` retracts, but `a larger disk on top is wrong` does not.
const SUBJECTS: &[&str] =
    &["that", "this", "it", "above", "solution", "list", "sequence", "answer", "draft", "wait"];
static FAULTS: Phrases = Phrases::new(&[
    "wrong",
    "incorrect",
    "invalid",
    "illegal",
    "not right",
    "not correct",
    "not valid",
]);
/// `Tell me if I made a mistake` takes nothing back.
static CONDITIONS: Phrases = Phrases::new(&["if", "whether"]);
#[rustfmt::skip]
static DIGRESSES: Phrases = Phrases::new(&[
    "example", "examples", "instance", "e g", "comparison", "if you", "would be", "would begin", "would start",
    "alternatively", "alternative", "option", "common mistake", "trick", "pattern", "assert",
    "format", "form", "in words", "note", "means", "meaning", "represented", "represents", "to read", "legend",
    "mapping", "counts", "state", "holds", "why", "explanation", "verify", "verification", "check", "trace", "key",
    "first few", "first move", "first two", "first three", "last move", "last few", "last two", "last three",
    "ejemplo", "exemplo", "exemple", "esempio", "beispiel", "überprüfung", "verificación", "vérification",
    "например", "проверка", "例如", "验证",
]);
/// After these a list is a rival to the one before: neither more of it, nor a remark on it.
static WAVERS: Phrases = Phrases::new(&[
    "actually",
    "wait",
    "instead",
    "alternatively",
    "alternative",
    "option",
    "attempt",
    "or :",
]);
/// After these a list may be more moves, even if it repeats some.
static FOLLOWS_ON: Phrases = Phrases::new(&["then", "next", "finally", "one more", "the rest"]);
/// After `Final answer:`, these point back at a list, and promise no new one.
const REFERS_BACK: &[&str] =
    &["above", "moves", "steps", "sequence", "list", "solution", "solved", "solves", "disks"];
const PHASES: &[&str] = &["phase", "part", "stage"];

/// Phrases to look for all at once. Those in ASCII match only as whole words.
struct Phrases {
    texts: &'static [&'static str],
    searcher: OnceLock<AhoCorasick>,
}

impl Phrases {
    const fn new(texts: &'static [&'static str]) -> Self {
        Self { texts, searcher: OnceLock::new() }
    }

    fn starts(&self, words: &str) -> impl Iterator<Item = usize> {
        let pattern =
            |text: &&str| if text.is_ascii() { format!(" {text} ") } else { (*text).to_owned() };
        let build =
            || AhoCorasick::new(self.texts.iter().map(pattern)).expect("a few short phrases");
        self.searcher.get_or_init(build).find_overlapping_iter(words).map(|found| found.start())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tone {
    #[default]
    Plain,
    /// `Final answer:`, or `That was wrong.`
    Announces,
    /// `For example:`
    Digresses,
}

/// The prose since the last list.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Intro {
    pub tone: Tone,
    /// It takes back what came before.
    pub retracts: bool,
    /// `Phase 2`, or `Then continue`.
    pub goes_on: bool,
    /// That, or `Step 2`, which may as well be a step of the reasoning.
    pub is_later_phase: bool,
    /// It says `Final answer:`, so a list is due.
    pub promises_answer: bool,
    /// `Or instead:`.
    pub wavers: bool,
    /// `And then:`.
    pub follows_on: bool,
    /// How many lines ago `tone` was set.
    age: u8,
}

impl Intro {
    pub fn add(&mut self, text: &str) {
        let words =
            words(&text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_INTRO))..]);
        let words = ASKED_FOR.iter().fold(words, |words, phrase| words.replace(phrase, " answer"));
        let last = |phrases: &Phrases| phrases.starts(&words).max();
        if words.trim_matches([' ', '$', ':']).is_empty() {
            return;
        }
        let retracts =
            last(&RETRACTS).max(calls_it_wrong(&words)).filter(|_| last(&CONDITIONS).is_none());
        let (announces, digresses) = (last(&ANNOUNCES), last(&DIGRESSES));
        self.retracts |= retracts.is_some();
        // A label such as `moves =` leaves the line above it in force.
        let is_label = words.split_whitespace().count() <= 3;
        self.wavers = last(&WAVERS).is_some() || self.wavers && is_label;
        self.follows_on =
            (last(&FOLLOWS_ON).is_some() || self.follows_on && is_label) && digresses.is_none();
        (self.tone, self.age) = match announces.max(retracts) {
            at if digresses > at && retracts.is_none() => (Tone::Digresses, 0),
            Some(_) => (Tone::Announces, 0),
            // A heading still speaks for the list after a sentence or two.
            None if self.age < 2 => (self.tone, self.age + 1),
            None if self.retracts => (Tone::Announces, self.age),
            None => (Tone::Plain, self.age),
        };
        let answer = words.rfind(" answer : ").or(words.rfind(" final answer $"));
        let after =
            answer.map_or(&words[..], |at| words[at..].split_once("answer").unwrap_or_default().1);
        let is_count =
            after.trim_matches([' ', ':', '$']).trim_start_matches("boxed ").parse::<u64>().is_ok();
        let refers_back = is_count
            || after.split(' ').any(|word| REFERS_BACK.contains(&word)) && !after.ends_with(": $ ");
        self.promises_answer = (self.promises_answer || answer.is_some())
            && !refers_back
            && self.tone != Tone::Digresses;
        let all: Vec<&str> = words.split(' ').collect();
        let is_later = |number: &str| number.parse().is_ok_and(|number: u32| number > 1);
        let follows = |word: &str| all.windows(2).any(|pair| pair[0] == word && is_later(pair[1]));
        self.goes_on |= PHASES.iter().any(|word| follows(word)) || all.contains(&"continue");
        self.is_later_phase |= self.goes_on || follows("step");
    }
}

/// Where the last fault is that `words` find with what came before.
fn calls_it_wrong(words: &str) -> Option<usize> {
    let has_subject =
        |at: &usize| words[..*at].rsplit(' ').take(2).any(|word| SUBJECTS.contains(&word));
    FAULTS.starts(words).filter(has_subject).max()
}

/// The words in lower case between single spaces, with `:` for a colon and `$` for the end.
fn words(text: &str) -> String {
    let lower = text.to_lowercase().replace([':', '='], " : ");
    let words =
        lower.split(|c: char| !c.is_alphanumeric() && c != ':').filter(|word| !word.is_empty());
    words.chain(["$ "]).fold(String::new(), |all, word| all + " " + word)
}
