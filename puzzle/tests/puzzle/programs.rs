//! What programs print: any sentence, any names for the pegs, and boards.

use serde_json::json;

use crate::grade::{assert_grade, graded};

const SOLUTION: [(usize, usize, usize); 7] =
    [(1, 0, 2), (2, 0, 1), (1, 2, 1), (3, 0, 2), (1, 1, 0), (2, 1, 2), (1, 0, 2)];
const LETTERS: [&str; 3] = ["A", "B", "C"];

/// A line for each move, with `{n}` as the step, `{d}` the disk, and `{F}` and `{T}` the names.
fn printed(pattern: &str, names: [&str; 3]) -> Vec<String> {
    let line = |(step, (disk, from, to)): (usize, &(usize, usize, usize))| {
        let numbers =
            pattern.replace("{n}", &(step + 1).to_string()).replace("{d}", &disk.to_string());
        numbers.replace("{F}", names[*from]).replace("{T}", names[*to])
    };
    SOLUTION.iter().enumerate().map(line).collect()
}

#[track_caller]
fn assert_solved(text: &str) {
    let solved = json!({"outcome": "solved", "accepted": 7, "first_wrong_board": null});
    assert_grade(json!({"text": text}), solved.clone());
    assert_grade(
        json!({"text": format!("Sure, here you go:\n\n{text}\n\nEnjoy!"), "extract": true}),
        solved,
    );
}

#[test]
fn a_repeated_sentence_is_read_in_any_words() {
    let patterns = [
        "2026-01-02 10:00:0{d},{n}37 INFO hanoi: shoving disk {d} from {F} to {T}",
        "[depth {n}] Zug Nr. {n}: {F} => {T}",
        "Diski {d} {F} çubuğundan {T} çubuğuna taşı",
        "انقل القرص {d} من {F} إلى {T}",
        "डिस्क {d} को {F} से {T} पर ले जाएं",
        "ย้ายจาน{d}จาก{F}ไป{T}",
        "第{n}次：把编号为{d}的盘子从{F}挪到了{T}",
        "{F} --[{d}]--> {T}",
        "{T} <- {F}",
        "Mueve de la torre {F} a la torre {T} el disco {d}",
        "Movimiento {n}\nDe {F} a {T}",
        "- disk: {d}\n  from: {F}\n  to: {T}",
        "**Move {n}**\nDisk {d}: {F} → {T}",
        "**Move {n}:**\n- Disk: {d}\n- From: {F}\n- To: {T}",
    ];
    for (pattern, names) in
        patterns.iter().flat_map(|pattern| [(pattern, LETTERS), (pattern, ["1", "2", "3"])])
    {
        let mut lines = printed(pattern, names);
        assert_solved(&lines.join("\n"));
        lines.insert(5, lines[4].clone());
        assert_grade(
            json!({"text": lines.join("\n")}),
            json!({"outcome": "illegal", "accepted": 5}),
        );
    }
}

#[test]
fn pegs_go_by_many_names() {
    let names = [
        ["source", "aux", "dst"],
        ["START", "SPARE", "END"],
        ["S", "T", "D"],
        ["P", "Q", "R"],
        ["А", "Б", "В"],
        ["L", "C", "R"],
        ["peg_0", "peg_1", "peg_2"],
        ["torre1", "torre2", "torre3"],
        ["I", "II", "III"],
    ];
    for pattern in
        ["Move disk {d} from {F} to {T}", "{F} {T}", "Mover {d} de {F} a {T}", r#"["{F}", "{T}"],"#]
    {
        names.iter().for_each(|names| assert_solved(&printed(pattern, *names).join("\n")));
    }
}

#[test]
fn a_prompt_may_share_the_first_line_and_line_ends_may_be_missing() {
    for prompt in ["Cuantos discos? ", "Enter n: 3 ", "输入层数", "How many disks "] {
        for pattern in ["Mover disco {d} de {F} a {T}", "{F} --> {T}"] {
            assert_grade(
                json!({"text": format!("{prompt}{}", printed(pattern, LETTERS).join("\n"))}),
                json!({"accepted": 7}),
            );
        }
    }
    for pattern in ["Mover disco {d} de {F} a {T}", "move disk {d} from {F} to {T}", "{F}->{T}"] {
        assert_solved(&printed(pattern, LETTERS).concat());
    }
}

#[test]
fn a_base_case_may_have_its_own_sentence() {
    let [base, other] = ["Mover disco {d} de {F} a {T}", "Lleva el disco {d} desde {F} hasta {T}"]
        .map(|pattern| printed(pattern, LETTERS));
    let lines: Vec<&str> = (0..7).map(|at| [&base, &other][at % 2][at].as_str()).collect();
    assert_solved(&lines.join("\n"));
}

#[test]
fn a_drawn_tower_is_passed_over_and_hides_nothing() {
    let mut lines = printed("Move disk {d} from {F} to {T}\n | | |\n 3 2 1\n A B C", LETTERS);
    assert_grade(json!({"text": lines.join("\n")}), json!({"outcome": "solved"}));
    lines[3] = format!("Failed to {}", lines[3]);
    assert_grade(json!({"text": lines.join("\n")}), json!({"outcome": "unreadable"}));
}

#[test]
fn boards_are_read_alone_and_compared_after_moves() {
    let mut boards = vec![[vec![3, 2, 1], vec![], vec![]]];
    for (disk, from, to) in SOLUTION {
        let mut board = boards.last().unwrap().clone();
        board[from].pop();
        board[to].push(disk);
        boards.push(board);
    }
    type Board = [Vec<usize>; 3];
    let styles: [fn(&Board) -> String; 7] = [
        |[a, b, c]| json!({"C": c, "A": a, "B": b}).to_string(),
        |[a, b, c]| format!("{{0: {a:?}, 1: {b:?}, 2: {c:?}}}"),
        |[a, b, c]| format!("{a:?}\n{b:?}\n{c:?}\n"),
        |[a, b, c]| format!("State:\nSource: {a:?}\nTarget: {c:?}\nAux: {b:?}"),
        |[a, b, c]| {
            format!("Peg 1: {a:?}\nPeg 2: {b:?}\nPeg 3: {c:?}").replace(['[', ']', ','], "")
        },
        |board| format!("{board:#?}"),
        |board| {
            format!("{:?}", board.clone().map(|stack| stack.into_iter().rev().collect::<Vec<_>>()))
        },
    ];
    for style in styles {
        let mut drawn: Vec<String> = boards.iter().map(style).collect();
        assert_solved(&drawn.join("\n"));
        let with_moves = |drawn: &[String]| {
            let moves = printed("Mover de {F} a {T}", LETTERS);
            moves
                .iter()
                .zip(&drawn[1..])
                .map(|(line, board)| format!("{line}\n{board}\n"))
                .collect::<String>()
        };
        assert_solved(&with_moves(&drawn));
        drawn[4] = drawn[3].clone();
        assert_grade(
            json!({"text": with_moves(&drawn)}),
            json!({"outcome": "solved", "first_wrong_board": 4}),
        );
        assert_grade(
            json!({"text": drawn.join("\n")}),
            json!({"cause": "BOARDS_SKIP", "partial": {"accepted": 3}}),
        );
    }
}

#[test]
fn a_qualified_move_is_refused_wherever_it_stands() {
    let before =
        ["Failed to ", "Do not ", "Try to ", "Maybe ", "Error: ", "Rejected: ", "xyzzy ", "No "]
            .map(|words| (words, ""));
    let after = [
        " (failed)",
        " twice",
        " x2",
        " ❌",
        "?",
        " (fehlgeschlagen)",
        " and back",
        " again and again",
        " (or B)",
    ]
    .map(|words| ("", words));
    for (before, after) in before.into_iter().chain(after) {
        for (at, extract) in [0, 3, 6].into_iter().flat_map(|at| [(at, false), (at, true)]) {
            let mut lines = printed("Move disk {d} from {F} to {T}", LETTERS);
            lines[at] = format!("{before}{}{after}", lines[at]);
            assert_eq!(
                graded(json!({"text": lines.join("\n"), "extract": extract}))["outcome"],
                "unreadable",
                "{lines:?} {extract}"
            );
        }
    }
}
