//! What the words before a list say about it.

/// Only the end of a long paragraph leads into a list.
const LONGEST_INTRO: usize = 300;

#[rustfmt::skip]
const ANNOUNCES: &[&str] = &[
    "answer", "final solution", "final list", "final sequence", "final move list", "final moves", "final :",
    "final $", "my move", "my next move", "i play", "i ll play", "i will play", "boxed", "corrected", "correction",
    "revised", "respuesta", "resposta", "réponse", "antwort", "ответ", "答案", "答え", "回答", "정답",
];
#[rustfmt::skip]
const RETRACTS: &[&str] = &[
    "was wrong", "is wrong", "s wrong", "was incorrect", "is incorrect", "s incorrect", "a mistake", "my mistake",
    "no wait", "wait no", "oops", "scratch that", "try again", "start over", "give up", "disregard", "retract", "doesn t work", "does not work",
];
#[rustfmt::skip]
const DIGRESSES: &[&str] = &[
    "example", "examples", "instance", "e g", "format", "form", "in words", "note", "means", "why", "explanation",
    "verify", "verification", "check", "key", "first few", "first move", "last move", "last few", "alternatively",
    "alternative", "state", "holds", "pattern", "to read", "legend", "meaning", "represented", "represents", "例如",
];
/// After `Final answer:`, these point back at a list, and promise no new one.
const REFERS_BACK: &[&str] =
    &["above", "moves", "steps", "sequence", "list", "solution", "solved", "solves", "disks"];
const PHASES: &[&str] = &["phase", "part", "stage", "step"];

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
    /// `Phase 2`.
    pub is_later_phase: bool,
    /// It says `Final answer:`, so a list is due.
    pub promises_answer: bool,
    /// How many lines ago `tone` was set.
    age: u8,
}

impl Intro {
    pub fn add(&mut self, text: &str) {
        let words =
            words(&text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_INTRO))..]);
        let last = |phrases: &[&str]| {
            let find = |phrase: &&str| {
                if phrase.is_ascii() {
                    words.rfind(&format!(" {phrase} "))
                } else {
                    words.rfind(*phrase)
                }
            };
            phrases.iter().filter_map(find).max()
        };
        if words.trim_matches([' ', '$', ':']).is_empty() {
            return;
        }
        let (announces, retracts, digresses) = (last(ANNOUNCES), last(RETRACTS), last(DIGRESSES));
        self.retracts |= retracts.is_some();
        (self.tone, self.age) = match announces.max(retracts) {
            at if digresses > at => (Tone::Digresses, 0),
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
        self.is_later_phase |=
            all.windows(2).any(|pair| PHASES.contains(&pair[0]) && is_later(pair[1]));
    }
}

/// The words in lower case between single spaces, with `:` for a colon and `$` for the end.
fn words(text: &str) -> String {
    let lower = text.to_lowercase().replace([':', '='], " : ");
    let words =
        lower.split(|c: char| !c.is_alphanumeric() && c != ':').filter(|word| !word.is_empty());
    words.chain(["$ "]).fold(String::new(), |all, word| all + " " + word)
}
