//! Which of a reply's lists is its answer. This sees no text and no notation.

/// How a list ends, as far as a choice needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Solved,
    Unfinished,
    Illegal,
    Unreadable,
}

/// How a list presents itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    /// Inside `<answer>`.
    Tagged,
    /// After words such as `final answer`.
    Announced,
    /// A list like any other.
    Plain,
    /// It may be an answer, or may not: an example, or one move with nothing to announce it.
    Doubtful,
    /// A move that prose only speaks of.
    Mention,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ListSummary {
    pub claim: Claim,
    pub ending: Ending,
    /// Its introduction says that it is no mere remark, even if it repeats some moves.
    pub insists: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Nothing,
    One(usize),
    /// Either of two, which end differently.
    Ambiguous(usize, usize),
}

/// The last list wins. `repeats(later, earlier)` says that one is only a part of the other.
pub(super) fn choose(
    lists: &[ListSummary],
    mut repeats: impl FnMut(usize, usize) -> bool,
) -> Choice {
    let mut choice = Choice::Nothing;
    for (later, list) in lists.iter().enumerate() {
        let (Choice::One(earlier) | Choice::Ambiguous(earlier, _)) = choice else {
            choice = Choice::One(later);
            continue;
        };
        let in_doubt = match list.ending == lists[earlier].ending {
            true => choice,
            false => Choice::Ambiguous(earlier, later),
        };
        choice = match (lists[earlier].claim, list.claim) {
            (Claim::Mention, _) | (_, Claim::Tagged) => Choice::One(later),
            (Claim::Tagged, Claim::Announced) if !repeats(later, earlier) => in_doubt,
            (Claim::Tagged, _) | (_, Claim::Mention) => choice,
            (_, Claim::Announced) => Choice::One(later),
            _ if list.ending != Ending::Solved && repeats(later, earlier) => {
                if list.insists && list.ending != Ending::Unreadable { in_doubt } else { choice }
            }
            (Claim::Doubtful, Claim::Doubtful) if list.insists => in_doubt,
            (Claim::Doubtful, _) | (_, Claim::Plain) => Choice::One(later),
            (_, Claim::Doubtful) => in_doubt,
        };
    }
    choice
}

#[cfg(test)]
mod tests {
    use super::Claim::*;
    use super::Ending::*;
    use super::*;

    fn chosen(lists: &[(Claim, Ending)], repeats: bool) -> Choice {
        let lists: Vec<ListSummary> = lists
            .iter()
            .map(|&(claim, ending)| ListSummary { claim, ending, insists: false })
            .collect();
        choose(&lists, |_, _| repeats)
    }

    #[test]
    fn the_last_list_wins_however_it_ends() {
        assert_eq!(chosen(&[], false), Choice::Nothing);
        for ending in [Solved, Unfinished, Illegal, Unreadable] {
            for earlier in [Announced, Plain, Doubtful, Mention] {
                assert_eq!(chosen(&[(earlier, Solved), (Plain, ending)], false), Choice::One(1));
                assert_eq!(chosen(&[(earlier, Solved), (Announced, ending)], true), Choice::One(1));
            }
        }
    }

    #[test]
    fn a_part_said_again_is_commentary_unless_it_solves() {
        assert_eq!(chosen(&[(Plain, Solved), (Plain, Unfinished)], true), Choice::One(0));
        assert_eq!(chosen(&[(Plain, Illegal), (Plain, Solved)], true), Choice::One(1));
        assert_eq!(chosen(&[(Plain, Solved), (Mention, Unreadable)], false), Choice::One(0));
    }

    #[test]
    fn a_part_that_insists_leaves_doubt() {
        let lists = [(Solved, false), (Illegal, true)].map(|(ending, insists)| ListSummary {
            claim: Plain,
            ending,
            insists,
        });
        assert_eq!(choose(&lists, |_, _| true), Choice::Ambiguous(0, 1));
    }

    #[test]
    fn doubt_matters_only_between_different_endings() {
        assert_eq!(chosen(&[(Plain, Solved), (Doubtful, Illegal)], false), Choice::Ambiguous(0, 1));
        assert_eq!(chosen(&[(Plain, Illegal), (Doubtful, Illegal)], false), Choice::One(0));
        assert_eq!(chosen(&[(Doubtful, Solved), (Doubtful, Illegal)], false), Choice::One(1));
        let settled = [(Plain, Solved), (Doubtful, Illegal), (Announced, Illegal)];
        assert_eq!(chosen(&settled, false), Choice::One(2));
    }

    #[test]
    fn only_another_answer_competes_with_answer_tags() {
        assert_eq!(chosen(&[(Tagged, Illegal), (Plain, Solved)], false), Choice::One(0));
        assert_eq!(chosen(&[(Tagged, Solved), (Tagged, Illegal)], true), Choice::One(1));
        assert_eq!(
            chosen(&[(Tagged, Solved), (Announced, Illegal)], false),
            Choice::Ambiguous(0, 1)
        );
        assert_eq!(chosen(&[(Tagged, Solved), (Announced, Illegal)], true), Choice::One(0));
    }
}
