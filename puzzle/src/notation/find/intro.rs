//! What the prose before a list says about it.

use super::gap::leads_in;
use crate::notation::lexicon::{Cue, disowns, find_cues};
use crate::samples::rule;

/// Only the end of a long paragraph leads into a list.
const LONGEST_INTRO: usize = 300;
/// A heading still speaks for a list after this many more lines.
const REACH: u8 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    /// `Final answer:`, or `That was wrong.`
    Announces,
    /// `For example:`
    Digresses,
}

/// How a list stands to the one before it. Of two links in one introduction, the later here wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    #[default]
    Unknown,
    /// `And then:` or `Step 2`. It may be more of that list.
    FollowsOn,
    /// `Phase 2`. It is more of that list.
    Phase,
    /// `Or instead:`
    Rival,
}

/// The prose since the last list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intro {
    pub tone: Tone,
    pub link: Link,
    /// It takes back what came before.
    pub retracts: bool,
    /// Its last line calls the next list wrong.
    pub disowns: bool,
    /// It says `Final answer:`, so a list is due.
    pub promises_answer: bool,
    /// How many lines ago `tone` and `link` were set.
    ages: [u8; 2],
}

impl Intro {
    pub fn add(&mut self, text: &str) {
        let start = text.ceil_char_boundary(text.len().saturating_sub(LONGEST_INTRO));
        let words = words(&text[start..]);
        if words.trim_matches([' ', '$', ':']).is_empty() {
            return;
        }
        // Of two tones in a line the later wins, so this keeps where each cue ends for the last time.
        let mut ends: [Option<usize>; Cue::COUNT] = Default::default();
        for (cue, place) in find_cues(&words) {
            let next = || words[place.end..].split(' ').next()?.parse::<u32>().ok();
            let subject = ends[Cue::Subject as usize].map(|end| end - 1..place.start.max(end - 1));
            let has_subject = subject.is_some_and(|gap| words[gap].matches(' ').nth(1).is_none());
            let holds = match cue {
                Cue::Fault => has_subject && rule("that-was-wrong"),
                Cue::Excerpt => next() > Some(1) && rule("the-last-3-moves"),
                Cue::Step => next() > Some(1) && rule("step-2"),
                Cue::Phase => next() > Some(1),
                _ => true,
            };
            if holds {
                ends[cue as usize] = Some(place.end);
            }
        }
        let last = |cues: &[Cue]| cues.iter().map(|cue| ends[*cue as usize]).max().flatten();
        let has = |cues: &[Cue]| last(cues).is_some();
        let is_conditional = has(&[Cue::Condition]) && rule("if-i-made-a-mistake");
        let retracts = has(&[Cue::Retracts, Cue::Fault]) && !is_conditional;
        let asked_for = last(&[Cue::AskedFor]).filter(|_| rule("the-required-format"));
        let is_aside = has(&[Cue::Digresses]) && rule("solution-for-comparison");
        let concludes = last(&[Cue::Concludes]).filter(|_| !is_aside);
        let announces = last(&[Cue::Announces]).max(asked_for).max(concludes);
        let [tone_age, link_age] = self.ages.map(|age| age.saturating_add(1));
        let reaches = tone_age <= REACH && rule("heading-reaches-past-a-sentence");
        self.retracts |= retracts;
        // In `moves = [...]` the name is a piece of its own, which says nothing new.
        if words != " moves : $ " {
            self.disowns = (leads_in(text) || words.ends_with(": $ ")) && disowns(&words);
        }
        (self.tone, self.ages[0]) = match last(&[Cue::Digresses, Cue::Excerpt]) {
            digresses if digresses > announces && !retracts => (Tone::Digresses, 0),
            _ if announces.is_some() || retracts => (Tone::Announces, 0),
            _ if reaches => (self.tone, tone_age),
            _ => (if self.retracts { Tone::Announces } else { Tone::Plain }, tone_age),
        };
        let link = match (has(&[Cue::Wavers]), has(&[Cue::Phase])) {
            (true, _) => Link::Rival,
            (_, true) => Link::Phase,
            _ if has(&[Cue::FollowsOn, Cue::Step]) => Link::FollowsOn,
            _ => Link::Unknown,
        };
        let is_new = link >= self.link || link_age > REACH;
        (self.link, self.ages[1]) = if is_new { (link, 0) } else { (self.link, link_age) };

        let promise = last(&[Cue::Promises]);
        let after = &words[promise.unwrap_or(0)..];
        let count = after.trim_matches([' ', ':', '$']).trim_start_matches("boxed ").parse::<u64>();
        let is_above = last(&[Cue::RefersBack]) > promise && !after.ends_with(": $ ");
        let is_kept = count.is_ok() && rule("the-answer-is-a-count")
            || is_above && rule("the-answer-is-above");
        self.promises_answer |= promise.is_some();
        self.promises_answer &= !is_kept && self.tone != Tone::Digresses;
    }
}

/// The words in lower case between single spaces, with `:` for a colon and `$` for the end.
fn words(text: &str) -> String {
    let mut words = String::with_capacity(text.len() + 8);
    words.push(' ');
    for c in text.chars() {
        match c {
            _ if c.is_ascii_alphanumeric() => words.push(c.to_ascii_lowercase()),
            _ if c.is_alphanumeric() => words.extend(c.to_lowercase()),
            ':' | '=' => words += if words.ends_with(' ') { ": " } else { " : " },
            _ => words.extend((!words.ends_with(' ')).then_some(' ')),
        }
    }
    let end = if words.ends_with(' ') { "$ " } else { " $ " };
    words + end
}
