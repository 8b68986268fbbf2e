//! Packed moves give the same text as the moves themselves, whatever is copied on the way.

use hanoi_puzzle::notation::{Format, Transcriber, Writer};
use hanoi_puzzle::{Algorithm, Move, Position, Rules, Spec};

use crate::{between, guide, tower};

fn check(position: Position, moves: &[Move], format: Format, piece: usize) {
    let mut writer = Writer::new(format, position.pegs());
    let expected = writer.moves(moves.iter().copied()).to_vec();

    let packed: Vec<u8> = moves.iter().map(|played| played.step().to_byte()).collect();
    let mut transcriber = Transcriber::new(Writer::new(format, position.pegs()), position);
    let mut text = Vec::new();
    for piece in packed.chunks(piece) {
        text.extend_from_slice(transcriber.moves(piece).unwrap());
    }
    assert!(text == expected, "{format:?} from {position}, in pieces of {piece}");
    assert_eq!(transcriber.tail(), writer.tail());
}

#[test]
fn a_solution_is_written_as_its_moves_are() {
    let specs = Rules::ALL.map(|rules| Spec { rules, ..tower(3, 40) });
    let spread = between(
        Rules::Classic,
        "17,13,9,5,1/18,16,14,12,3,2/15,11,10,8,7,6,4",
        "18,2/17,16,15,14,13,12,11,10,9,8,7,6,5,4,3/1",
    );
    for spec in specs.into_iter().chain([spread, tower(4, 60)]) {
        for (skip, piece, format) in
            [(0, 4096, Format::Triples), (7, 4096, Format::Text), (0, 200, Format::Named)]
        {
            let guide = guide(&spec.resolve().unwrap());
            let (position, moves) = Algorithm::Auto.run(&guide, skip).unwrap();
            check(position, &moves.take(100_000).collect::<Vec<_>>(), format, piece);
        }
    }
}

#[test]
fn a_byte_that_cannot_be_played_gives_no_text() {
    let start = *tower(3, 2).resolve().unwrap().start();
    for bad in [0x00, 0x14, 0x23, 0xff] {
        for good in [0, 62, 200] {
            let packed = [[0x12, 0x21].repeat(good / 2), vec![bad, 0x12]].concat();
            assert_eq!(Transcriber::new(Writer::new(Format::Text, 3), start).moves(&packed), None);
        }
    }
}
