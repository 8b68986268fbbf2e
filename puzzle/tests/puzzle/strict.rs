//! Strict mode: the answer is the run of lines that ends the reply and that match the template.

use serde_json::{Value, json};

use crate::grade::assert_grade;

const MOVES: &str = "Move disk 1 from A to B\nMove disk 2 from A to C\nMove disk 1 from B to C";

/// Checks each reply, in which `{}` stands for a solution, with and without `extract`.
#[track_caller]
fn assert_replies(replies: &[&str], expected: Value) {
    for (reply, extract) in replies.iter().flat_map(|reply| [(reply, false), (reply, true)]) {
        let text = reply.replace("{}", MOVES);
        assert_grade(
            json!({"disks": 2, "strict": true, "extract": extract, "text": text}),
            expected.clone(),
        );
    }
}

#[test]
fn the_lines_that_end_the_reply_are_the_answer() {
    let spaced = MOVES.replace('\n', " \r\n\r\n").to_uppercase();
    assert_replies(
        &[
            "{}",
            "Move disk 2 from A to C\nNo, that was wrong. For example:\n{}\n\n",
            "<think>Move disk 2 from A to C</think>{}<|im_end|>",
            "<answer>Move disk 2 from A to C</answer> <answer>\nHere:\n{}</answer> I hope this helps.",
            "<answer>{}",
            &spaced,
        ],
        json!({"outcome": "solved", "accepted": 3}),
    );
    assert_replies(
        &["Move disk 1 from A to C\n\n{}"],
        json!({"outcome": "illegal", "accepted": 1}),
    );
}

#[test]
fn anything_after_them_makes_the_reply_unreadable() {
    assert_replies(
        &[
            "{}\nDone.",
            "{}.",
            "{} (done)",
            "```\n{}\n```",
            "{}\nMove disk 1 fr",
            "<answer>{}\nDone.</answer>",
            "AB AC BC",
        ],
        json!({"cause": "UNKNOWN_NOTATION", "score": 0.0, "suggestions": []}),
    );
    assert_replies(&["", "{}<answer></answer>", "{}</think>"], json!({"cause": "NO_MOVES"}));
    assert_replies(&["<think>{}"], json!({"cause": "STILL_THINKING"}));
    assert_replies(&["{}<|what|>"], json!({"cause": "UNKNOWN_MARK"}));
}

#[test]
fn a_list_is_never_judged_without_moves_that_miss_the_template() {
    let (first, rest) = MOVES.split_once('\n').unwrap();
    let cut = [
        "Move disk 2 from A to C.\n{}",
        "- Move disk 2 from A to C\n{}",
        "1. {}",
        "Answer: {}",
        &format!("**{first}**\n\n{rest}"),
        &format!("{first} (the smallest)\n{rest}"),
        &format!("A -> B\n{rest}"),
        &MOVES.replace("to C\n", "to C.\n"),
    ];
    assert_replies(&cut, json!({"cause": "UNKNOWN_NOTATION", "score": 0.0}));
    for first in ["1>2;\n", "Move disk 1 from 1 to 2"] {
        let text = format!("{first}\n1>3\n2>3");
        assert_grade(
            json!({"disks": 2, "strict": true, "template": "{from}>{to}", "text": text}),
            json!({"cause": "UNKNOWN_NOTATION"}),
        );
    }

    let whole = [
        "Move disk 2 from A to C:\n{}",
        "1. Move disk 1 from A to C\n\n{}",
        "I cannot yet move disk 2 from A to C.\n{}",
    ];
    assert_replies(&whole, json!({"outcome": "solved", "accepted": 3}));
    assert_replies(
        &[&format!("I will move disk 1 from A to B first.\n{first}")],
        json!({"outcome": "unfinished", "accepted": 1}),
    );
}

#[test]
fn a_line_is_numbered_as_in_the_whole_reply() {
    for end in ["\n", "\r\n", "\r"] {
        let text =
            "<think>\nHm.\n</think>\nSo:\nMove disk 1 from A to C\n\nMove disk 2 from A to C\n"
                .replace('\n', end);
        assert_grade(
            json!({"disks": 2, "strict": true, "text": text}),
            json!({"refusal": {"line": 7}, "notes": ["judged lines 5 to 7"]}),
        );
    }
}

#[test]
fn nothing_is_guessed_of_the_pegs() {
    let numbered =
        |text: &str| json!({"disks": 1, "strict": true, "template": "{from}>{to}", "text": text});
    assert_grade(numbered("1>3"), json!({"outcome": "solved"}));
    assert_grade(numbered("0>2"), json!({"cause": "UNKNOWN_PEG"}));
    assert_grade(numbered("X>Z"), json!({"cause": "UNKNOWN_PEG"}));
    assert_grade(numbered("A>D"), json!({"refusal": {"reason": "NO_SUCH_PEG"}}));
    for (key, value, text) in
        [("peg_base", json!(0), "0>2"), ("peg_names", json!("X,Y,Z-1"), "X>Z-1")]
    {
        let mut record = numbered(text);
        record[key] = value;
        assert_grade(record, json!({"outcome": "solved"}));
    }
    assert_grade(
        json!({"strict": true, "notation": "gym-actions", "text": "1"}),
        json!({"cause": "BAD_RECORD"}),
    );
}
