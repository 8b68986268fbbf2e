//! The shapes that brackets make: groups, closing remarks and pictures of the board.

use std::ops::Range;

use super::vocabulary::{Key, Token};

/// How many disks and pegs the tokens may stand for.
pub(super) fn values(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| token.values()).sum()
}

/// The bracket pairs with none inside them, brackets included.
pub(super) fn innermost(tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
    let mut open = None;
    tokens.iter().enumerate().filter_map(move |(at, token)| match token {
        Token::Open(_) => {
            open = Some(at);
            None
        }
        Token::Close(_) => open.take().map(|start| start..at + 1),
        _ => None,
    })
}

/// A square bracket opens straight on another bracket, as a list of lists does.
pub(super) fn opens_twice(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|two| matches!(two, [Token::Open(b'['), Token::Open(_)]))
}

/// `tokens` less a closing remark in words, as in `… to C (on top of disk 2)`.
pub(super) fn without_remark(tokens: &[Token]) -> Option<&[Token]> {
    let last = innermost(tokens).last()?;
    let (remark, after) = (&tokens[last.clone()], &tokens[last.end..]);
    let has_words = remark.iter().any(|token| {
        matches!(
            token,
            Token::Word
                | Token::Key(Key::Filler | Key::Moves | Key::Several | Key::Title | Key::Total)
        )
    });
    let may_matter = |token: &Token| {
        matches!(token, Token::Arrow | Token::Pair(..) | Token::Key(Key::From | Key::Doubt))
    };
    let is_remark = remark[0] == Token::Open(b'(') && has_words && !remark.iter().any(may_matter);
    (is_remark && after.iter().all(|t| matches!(t, Token::Stop | Token::Delimiter(_))))
        .then(|| &tokens[..last.start])
}

/// The ways to cut a closing board off a sentence, as in `A -> C, A: [3, 2] B: [] C: [1]`.
pub(super) fn without_board(tokens: &[Token], pegs: u8) -> impl Iterator<Item = &[Token]> {
    let open = tokens.iter().position(|token| *token == Token::Open(b'[')).unwrap_or(0);
    let is_directed =
        tokens[..open].iter().any(|token| matches!(token, Token::Arrow | Token::Key(Key::To)));
    // The first stack may have the name of its peg before it: `Peg A:`.
    let cuts = (open.saturating_sub(3)..=open).filter(move |_| is_directed);
    cuts.filter(move |cut| {
        innermost(&tokens[*cut..]).count() == usize::from(pegs) && is_board(&tokens[*cut..], pegs)
    })
    .map(|cut| &tokens[..cut])
}

/// `[[3, 2], [], [1]]` or `Peg 2: [3, 2, 1]`: disks, each once, and in order on each peg.
pub(super) fn is_board(tokens: &[Token], pegs: u8) -> bool {
    let (mut seen, mut stacks, mut any_empty) = (0_u128, 0, false);
    for group in innermost(tokens).filter(|group| tokens[group.start] == Token::Open(b'[')) {
        let mut disks = Vec::new();
        for token in &tokens[group.start + 1..group.end - 1] {
            match *token {
                Token::Number(disk @ 1..=64) if seen >> disk & 1 == 0 => {
                    seen |= 1 << disk;
                    disks.push(disk);
                }
                Token::Delimiter(_) => {}
                _ => return false,
            }
        }
        if !disks.is_sorted() && !disks.iter().rev().is_sorted() {
            return false;
        }
        any_empty |= disks.is_empty();
        stacks += 1;
    }
    let front = tokens.split(|token| *token == Token::Open(b'[')).next().unwrap_or_default();
    let is_of_peg = front
        .iter()
        .any(|t| matches!(t, Token::Key(Key::Peg) | Token::Letter(1..=8) | Token::Side(_)));
    let has_move =
        tokens.iter().any(|token| matches!(token, Token::Key(Key::From | Key::To | Key::Move)))
            || front.contains(&Token::Arrow)
            || values(front) > 1;
    stacks > 0
        && !has_move
        && (any_empty
            || is_of_peg
            || stacks == usize::from(pegs)
                && tokens.windows(2).any(|w| w == [Token::Open(b'['); 2]))
}
