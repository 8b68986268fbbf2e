//! The phrases with which a reply's prose speaks of its lists.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::has;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The next list is the answer.
    Announces,
    /// So it is, unless the line also digresses.
    Concludes,
    /// It so surely is that a reply with no further list has no answer.
    Promises,
    /// After a promise, the answer is a list that was given already.
    RefersBack,
    /// The list before is taken back.
    Retracts,
    /// With a subject just before it, this takes the list back too.
    Fault,
    Subject,
    /// `Tell me if I made a mistake` takes nothing back.
    Condition,
    /// The next list is an example, a check or an explanation.
    Digresses,
    /// With a number after it, the next list is only some of the moves.
    Excerpt,
    /// `The required format` introduces an answer, and no example of a format.
    AskedFor,
    /// The next list is a rival to the one before: neither more of it, nor a remark on it.
    Wavers,
    /// The next list may be more of the one before.
    FollowsOn,
    /// With a number above 1 after it, the next list is more of the one before.
    Phase,
    /// The same, but it may as well count the steps of the reasoning.
    Step,
}

impl Cue {
    pub const COUNT: usize = Self::Step as usize + 1;
}

/// Phrases are parted by commas. `:` stands for a colon or an equals sign, and `$` for the line's end.
#[rustfmt::skip]
const PHRASES: &[(Cue, &str)] = &[
    (Cue::Announces, "answer,final solution,final list,final sequence,final move list,final moves,final :,\
        final $,complete list,complete solution,complete sequence,full list,my move,my next move,\
        i play,i ll play,i will play,boxed,corrected,correction,revised,respuesta,resposta,réponse,antwort,ответ,\
        答案,答え,回答,정답"),
    (Cue::Concludes, "solution is :"),
    (Cue::Promises, "answer :,final answer $"),
    (Cue::RefersBack, "above,moves,steps,sequence,list,solution,solved,solves,disks"),
    (Cue::Retracts, "a mistake,my mistake,no wait,wait no,oops,scratch that,me try again,s try again,no let me redo,\
        try another,start over,give up,disregard,ignore the above,retract,doesn t work,does not work"),
    (Cue::Fault, "wrong,incorrect,invalid,illegal,not right,not correct,not valid,not my answer"),
    (Cue::Subject, "that,this,it,above,solution,list,sequence,answer,draft,wait"),
    (Cue::Condition, "if,whether"),
    (Cue::Digresses, "example,examples,instance,e g,comparison,if you,would be,would begin,would start,\
        alternatively,alternative,option,common mistake,trick,pattern,assert,format,form,in words,note,means,\
        meaning,represented,represents,to read,legend,mapping,counts,state,holds,why,explanation,verify,\
        verification,check,trace,key,first few,first move,first two,first three,last move,last few,last two,\
        last three,threw out,discarded,rejected,abandoned,failed attempt,ejemplo,exemplo,exemple,esempio,\
        not do this,don t do this,never do this,not to do,\
        notice,observe,bonus,net result,net effect,beispiel,überprüfung,verificación,vérification,например,проверка,例如,验证"),
    (Cue::Excerpt, "first,last"),
    (Cue::AskedFor, "required format,requested format,specified format,required form,requested form"),
    (Cue::Wavers, "actually,wait,instead,alternatively,alternative,option,attempt,another,redo,or :"),
    (Cue::FollowsOn, "then,next,after that,finally,one more,the rest,continue,continuing"),
    (Cue::Phase, "phase,part,stage"),
    (Cue::Step, "step"),
];

/// Each cue in `words`, in the order of their ends. `words` are in lower case, with a space before
/// and after each, so that a phrase in ASCII matches only whole words.
pub fn find_cues(words: &str) -> impl Iterator<Item = (Cue, Range<usize>)> {
    static SEARCHER: LazyLock<(Vec<Cue>, AhoCorasick)> = LazyLock::new(|| {
        let padded = |it: &str| if it.is_ascii() { format!(" {it} ") } else { it.to_owned() };
        let all = PHRASES.iter().flat_map(|(cue, all)| all.split(',').map(|it| (*cue, padded(it))));
        let (cues, texts): (Vec<_>, Vec<_>) = all.unzip();
        let searcher = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(texts);
        (cues, searcher.expect("a few short phrases"))
    });
    let (cues, searcher) = &*SEARCHER;
    searcher.find_overlapping_iter(words).map(|found| (cues[found.pattern()], found.range()))
}

/// Whether `words` do nothing but call the next list wrong, as `Do not do this:` does. With any
/// other word, as in `Let me fix my wrong answer:`, they may speak of an earlier list.
pub fn disowns(words: &str) -> bool {
    // The `t` is that of `don't`.
    const AGAINST: &str = "not t never wrong incorrect invalid failed rejected mistake";
    const NEUTRAL: &str = ": $ a an the this these my i here is are s what following to do don does \
        doesn use work answer solution sequence list moves attempt approach example common of";
    let mut others = words.split_ascii_whitespace().filter(|word| !has(NEUTRAL, word));
    let is_apology = words.contains(" my mistake ");
    others.next().is_some_and(|word| has(AGAINST, word)) && others.next().is_none() && !is_apology
}
