use std::collections::HashSet;

use hanoi_puzzle::{Guide, Move, Puzzle, Rules, Spec};
use insta::assert_snapshot;

use super::graph::{edge, explore, node};
use super::{MOST_GRAPH_DISKS, Routes, animation, board, graph};

fn puzzle(disks: u8, rules: Rules) -> Puzzle {
    Spec { disks: Some(disks.into()), rules, ..Spec::default() }.resolve().unwrap()
}

fn shortest(puzzle: &Puzzle) -> Vec<Move> {
    Guide::without_table(puzzle).solve(&puzzle.start_state()).unwrap().moves().collect()
}

#[test]
fn small_pictures_are_these() {
    let heading = ["A title".to_owned(), "A remark.".to_owned()];
    let (two, roundabout) = (puzzle(2, Rules::Classic), shortest(&puzzle(2, Rules::Adjacent)));
    assert_snapshot!("board", board(&heading, &"3/1/2".parse().unwrap()));
    assert_snapshot!("animation", animation(&heading, two.start(), &shortest(&two)));
    let routes = Routes { played: Some(&roundabout), shortest: &shortest(&two) };
    assert_snapshot!("graph", graph(&heading, &two, &routes, true));
}

#[test]
fn each_position_has_its_own_node_and_each_move_is_one_step() {
    for disks in 1..=MOST_GRAPH_DISKS {
        let count = 3_usize.pow(disks.into());
        let all_edges = 3 * (count - 1) / 2;
        let expected =
            [(Rules::Classic, all_edges), (Rules::Adjacent, count - 1), (Rules::Cyclic, all_edges)];
        for (rules, edge_count) in expected {
            let (positions, steps) = explore(&puzzle(disks, rules));
            let edges: HashSet<_> = steps.into_iter().map(edge).collect();
            assert_eq!(positions.iter().map(node).collect::<HashSet<_>>().len(), count);
            assert_eq!(edges.len(), edge_count);
            for [(b, c), other] in edges {
                assert!([(b, c + 1), (b + 1, c), (b + 1, c.wrapping_sub(1))].contains(&other));
            }
        }
    }
}

#[test]
fn only_moves_that_go_one_way_have_arrows() {
    let drawn = |disks, rules| {
        let puzzle = puzzle(disks, rules);
        graph(&[], &puzzle, &Routes { played: None, shortest: &shortest(&puzzle) }, false)
    };
    let arrows = Rules::ALL.map(|rules| {
        drawn(2, rules).matches("zM").count() + drawn(2, rules).matches("z\"").count()
    });
    assert_eq!(arrows, [0, 0, 12]);
    assert_snapshot!("cyclic", drawn(1, Rules::Cyclic));
}
