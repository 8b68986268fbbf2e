//! A position, drawn in plain text.

use crate::piece::{Disk, Peg};
use crate::position::Position;

const WIDTH: usize = 80;

/// A picture where one fits in 80 columns, and otherwise a line for each peg.
pub fn draw(position: &Position) -> String {
    let stacks: Vec<(Peg, Vec<Disk>)> =
        Peg::all(position.pegs()).map(|peg| (peg, position.stack(peg).collect())).collect();
    let column = 2 * usize::from(position.disks()) + 3;
    if column * stacks.len() > WIDTH {
        let line = |(peg, stack): &(Peg, Vec<Disk>)| {
            stack.iter().fold(format!("{peg}:"), |line, disk| format!("{line} {disk}"))
        };
        return stacks.iter().map(line).collect::<Vec<_>>().join("\n");
    }

    let row = |cell: &dyn Fn(Peg, &[Disk]) -> String| {
        let cells = stacks.iter().map(|(peg, stack)| format!("{:^column$}", cell(*peg, stack)));
        cells.collect::<String>().trim_end().to_owned()
    };
    let disk = |disk: &Disk| format!("{disk:=^width$}", width = 2 * usize::from(disk.number()) + 1);
    let level = |height: usize| row(&|_, stack| stack.get(height).map_or("|".to_owned(), disk));
    let base = row(&|peg, _| format!("{peg:-^width$}", width = column - 2));
    (0..usize::from(position.disks())).rev().map(level).chain([base]).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_board_is_a_picture_and_a_large_one_a_list() {
        let small = [
            "    |        |        |",
            "  ==2==      |        |",
            " ===3===     |       =1=",
            " ---A---  ---B---  ---C---",
        ];
        assert_eq!(draw(&"3,2//1".parse().unwrap()), small.join("\n"));
        assert_eq!(
            draw(&"12,11,10,9,8,7//6,5,4,3,2,1".parse().unwrap()),
            "A: 12 11 10 9 8 7\nB:\nC: 6 5 4 3 2 1"
        );
    }
}
