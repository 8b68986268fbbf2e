//! Finding the final answer in free text.

use hanoi_puzzle::notation::{Cause, Options};

use crate::notation::{assert_all, lines, read};

const EXTRACT: Options = Options { peg_base: None, extract: true };

/// Fills in a right answer as `{LIST}` or `{SENTENCES}`, and a wrong one as `{DRAFT}`.
fn reply(template: &str) -> String {
    template
        .replace("{LIST}", "moves = [[1,0,1],[2,0,2],[1,1,2]]")
        .replace("{DRAFT}", "moves = [[1,0,2],[2,0,1]]")
        .replace(
            "{SENTENCES}",
            "Move disk 1 from A to B\nMove disk 2 from A to C\nMove disk 1 from B to C",
        )
}

#[track_caller]
fn assert_replies(templates: &[&str], expected: Result<&str, Cause>) {
    let texts: Vec<String> = templates.iter().map(|template| reply(template)).collect();
    assert_all(&texts.iter().map(String::as_str).collect::<Vec<_>>(), EXTRACT, expected);
}

#[test]
fn the_last_list_is_the_answer() {
    assert_replies(
        &[
            "{DRAFT}\nNo, wait.\n{LIST}",
            "{DRAFT}\n{LIST}",
            "[[1,0,2],[2,0,1]]\n\n[[1,0,1],[2,0,2],[1,1,2]]",
            "{DRAFT}\nSo the final answer is: `{LIST}`.",
            "{DRAFT}\nFinal answer: {LIST} (3 moves)",
            "<think>{DRAFT}</think>{SENTENCES}",
            "<answer>{DRAFT}</answer> or rather <answer>{SENTENCES}</answer>\n{DRAFT}\n<answer>",
            "## Draft\nMove disk 1 from A to C\n## Final\n{SENTENCES}",
            "```\nMove disk 1 from A to C\n```\n```\n{SENTENCES}\n```",
            "1. A -> C\n2. A -> B\n\n1. Disk 1: A -> B\n2. Disk 2: A -> C\n3. Disk 1: B -> C",
            "from,to,disk\nA,C,1\nThat fails.\n\nto,from,disk\n2,1,1\n3,1,2\n3,2,1\nDone.",
            "The list {LIST} solves it.",
            "1. Move disk 1 from 0 to 1\nAnd so:\nmoves = [\n[1,0,1],\n[2,0,2],\n[1,1,2]\n]",
            "{DRAFT}\nWait, wrong. The final answer is [[1,0,1],[2,0,2],[1,1,2]].",
            "{DRAFT}\n最终答案是 [[1,0,1],[2,0,2],[1,1,2]]。",
            "{DRAFT}\n$$\\boxed{[[1,0,1],[2,0,2],[1,1,2]]}$$",
        ],
        Ok("1AB 2AC 1BC"),
    );
}

#[test]
fn commentary_is_not_an_answer() {
    assert_replies(
        &[
            "{LIST}\n\n- First move: `[1, 0, 1]`\n- Last move: `[1, 1, 2]`",
            "1. Disk 1: A -> B\n\nWe could also move disk 1 from B to C here.\n\n2. Disk 2: A -> C\nMove: [2, 0, 2]\n3. Disk 1: B -> C",
            "{LIST}\nIn words:\nMove disk 1 from A to C",
            "{SENTENCES}\nThe first two moves were:\nA -> B\nA -> C",
            "{SENTENCES}\n\nFinal answer: 3",
            "{SENTENCES}<|im_end|>",
            "{SENTENCES} — C is now complete.",
            "{SENTENCES} → A: [], B: [], C: [2, 1]",
            "{SENTENCES}\n\nIt is optimal, as disk 2 must get from A to C and disk 1 from A to B.",
            "{SENTENCES}\n\nTell me if that is wrong, or try again with 4 disks!",
            "{SENTENCES}\n\nLegend:\nA -> source\nB -> spare\nC -> target",
            "{SENTENCES}\n\nWith three disks it would begin A→C, A→B, C→B.",
            "1. Disk 1: A -> B\n2. Disk 2: A -> C\n3. Disk 1: B -> C\n\n[[1,0,1],[2,0,2],[1,1,2]]",
            "{LIST}\nEach move is [disk, from, to], so [1, 0, 2] is the smallest disk going right.",
            "{LIST}\nThe pegs end as:\n[[], [], [2, 1]]\nPeg 2: [2, 1]\n```python\nmoves = []\nhanoi(2, 0, 2)\n```",
            "{SENTENCES}\n\nNote that we move disk 2 from A to C only once.",
            "{SENTENCES}\nDisk 2 goes from A to C exactly once in this way.",
            "{SENTENCES}\n\nWhy:\n1. Move 2 disks from A to B\n2. Move disk 3 from A to C\n3. Move 2 disks from B to C",
            "{SENTENCES}\n\nLet me check...",
            "{SENTENCES}\n\nThe final answer is 3 moves from A to C.",
            "{LIST}\nThe final answer is in the form [[disk, from, to], ...].",
            "{LIST}\n```python\nif n == 1:\n    return [[1, source, target]]\nmoves = [[n, source, target]]\n```",
            "Let me think...\n{SENTENCES}",
            "{LIST}\n\n| n | moves |\n|-|-|\n|3|7|\n|4|15|",
            "{LIST}\n\nFinal state:\n[2, 1]\n\n$$2^2 - 1 = 3$$",
            "{LIST}\nPeg 2 now holds:\n```\n[]\n[]\n[3, 2, 1]\n```",
            "{LIST}\n\n| Disks | Moves |\n|--|--|\n|1|1|\n|2|3|\n|3|7|",
            "{SENTENCES}\n\nWhy:\n- First we move disk 1 from A to B to free disk 2.\n- Then disk 2 goes from A to C.",
            "Move disk 1 from A to B\nA: [2]  B: [1]  C: []\nMove disk 2 from A to C\n[[], [1], [2]]\nMove disk 1 from B to C",
            "First clear the way.\n1. Move disk 1 from A to B\nNow the large one.\n2. Move disk 2 from A to C\n### Finish\n3. Move disk 1 from B to C",
            "Move disk 1 from A to B\nWe then carefully move disk 2 from A to C\nMove disk 1 from B to C",
        ],
        Ok("1AB 2AC 1BC"),
    );
}

#[test]
fn numbered_steps_are_one_list_whatever_stands_between_them() {
    let replies = [
        "### Step {n}\nMove disk {d} from {F} to {T}.\n",
        "### Step {n}\nThe way is clear.\nMove disk {d} from {F} to {T}.\n",
        "Step {n}: Move disk {d} from {F} to {T}\n`[{d}, {f0}, {t0}]`",
        "第{n}步：\n将盘{d}从{F}移到{T}",
        "{n}. Move disk {d} from {F} to {T}\n```\nA: [2]\n```",
        "Step {n}: Move disk {d} from {f0} to {t0}\n`[{d}, {f0}, {t0}]`",
        "{n}. Move disk {d} from {F} to {T}.\n   ({F} → {T})",
        "{n}. Disk {d}: {F} → {T}: A=[2], B=[1], C=[]",
    ];
    assert_replies(&replies.map(lines).each_ref().map(String::as_str), Ok("1AB 2AC 1BC"));
}

#[test]
fn an_earlier_draft_never_stands_in() {
    assert_replies(&["{LIST}\nFinal:\nmoves = [[2,0,2]]"], Ok("2AC"));
    assert_replies(
        &[
            "{LIST}\nFinal:\nmoves = [[1,0,1], ..., [1,1,2]]",
            "{LIST}\nFinal:\nmoves = [...]",
            "{LIST}\nFinal:\nmoves = [\n[1,0,1],\n... (many more like these)\n]",
            "{SENTENCES}\n... and so on",
            "...\n{SENTENCES}",
        ],
        Err(Cause::Abbreviated),
    );
    assert_replies(
        &["{LIST}\nFinal:\nmoves = [[1,0,1],[2,", "{SENTENCES}\nMove disk 3 from"],
        Err(Cause::HalfMove),
    );
    assert_replies(&["moves = [\n[1,0,1],\n(the rest is similar)\n[1,1,2]\n]"], Err(Cause::Stray));
    assert_replies(
        &["<think>{LIST}</think>I give up.", "{LIST}<answer></answer>"],
        Err(Cause::NoMoves),
    );
    let announced =
        |answer: &str| format!("{{SENTENCES}}\n\nThat was wrong. Final answer:{answer}");
    assert_replies(&[&announced("\nMove disk 1 from")], Err(Cause::HalfMove));
    assert_replies(&[&announced("\n1. Move disk 1 to C\n2. Move disk 2 to C")], Ok("1AC 2AC"));
    assert_replies(&[&announced("\nMove disk 1 from K to Q")], Err(Cause::UnknownPeg));
    assert_replies(&[&announced(" A→C, A→C, C→B")], Ok("AC AC CB"));
    assert_replies(&["<think>{LIST}", "Sure.\n<think>\n{LIST}"], Err(Cause::StillThinking));
}

#[test]
fn a_last_list_that_cannot_be_read_is_still_the_answer() {
    let endings = [
        r#"Final answer: [["K","Q"],["K","J"]]"#,
        "Final answer:\n[[\"K\",\"Q\"]]",
        r#"moves = [[1,"K","Q"],[2,"K","J"]]"#,
        r#"[["red","green"],["red","blue"]]"#,
        r#"[{"from":"K","to":"Q"},{"from":"K","to":"J"}]"#,
        "moves = [\n[\"K\",\"Q\"],\n[\"K\",\"J\"]\n]",
        "The final answer is [[1,0,1],[2,",
        "The final answer is [[1,0,1], ...]",
        "The final answer is [[1,0",
        "moves = [[1,0",
    ];
    for draft in ["{SENTENCES}", "{LIST}"] {
        let after = |ending| reply(&format!("{draft}\n\nThat was wrong.\n{ending}"));
        for text in endings.map(after) {
            assert!(read(&text, EXTRACT).is_err_and(|why| why.place.is_some()), "{text}");
        }
        assert_replies(&[&after("The final answer is [[1,0,2]].")], Ok("1AC"));
    }
    assert_replies(&["{SENTENCES}\nNo. Final answer: K -> Q, K -> J"], Err(Cause::UnknownPeg));
    assert_replies(
        &[
            "{SENTENCES}\nFinal answer:",
            "{SENTENCES}\nFinal answer: I cannot do it.",
            "{LIST}\nFinal answer:\nRot nach Blau",
        ],
        Err(Cause::NoMoves),
    );
}

#[test]
fn doubt_between_lists_that_end_differently_is_a_refusal() {
    let replies = [
        "{LIST}\nHmm.\nC -> A",
        "{LIST}\nFor example:\nA -> C\nA -> C",
        "{LIST}\nThat was wrong.",
        "Option 1:\n{DRAFT}\nOption 2:\n{LIST}\nI choose the first.",
        "I cannot give the list. The format would be [[1,0,1],[2,0,2]].",
        "{LIST}\nWait, I can do it in two:\nA -> B\nA -> C",
        "{LIST}\nAnd then one more:\nA -> B",
        "A -> B\nA -> B\nOops, that is illegal. Instead:\nDisk 2: A -> C\nB -> C",
    ];
    assert_replies(&replies, Err(Cause::Ambiguous));
}

#[test]
fn a_list_that_the_reply_calls_wrong_is_no_answer() {
    let disowned = [
        "Here's what not to do:\n{SENTENCES}",
        "**Wrong answer:**\n```\n{LIST}\n```",
        "This is NOT my answer:\n{LIST}",
        "The following doesn't work: {DRAFT}",
        "## A failed attempt\n{SENTENCES}",
        "{LIST}\nThis is not my answer.",
    ];
    assert_replies(&disowned, Err(Cause::Ambiguous));
    let meant = [
        "Wrong answer:\n{DRAFT}\nRight answer:\n{LIST}",
        "{DRAFT}\nThis is wrong.\n{SENTENCES}",
        "{DRAFT}\nMy mistake:\n{LIST}",
        "Let me fix my incorrect solution:\n{LIST}",
        "This is not wrong:\n{SENTENCES}",
    ];
    assert_replies(&meant, Ok("1AB 2AC 1BC"));
}

#[test]
fn a_move_that_is_lost_in_prose_is_never_left_out() {
    let replies = [
        "Start by nudging disk 1 from A to B. Then:\n\n- Disk 2: A -> C\n- Disk 1: B -> C",
        "Disk 1: A -> B\n\nNext, disk 2 hops from A to C.\n\nDisk 1: B -> C",
        "Disk 1: A -> B\nDisk 2: A -> C\n\nLast, nudge disk 1 from B to C, and you're done!",
        "1. A -> B\n2. A -> C\n\n3. Finally, put the little fellow on top!",
        "1. A -> B\n2. A -> B\nOops, illegal.\n2. Disk 2: A -> C\n3. B -> C",
    ];
    for text in replies {
        assert!(read(text, EXTRACT).is_err(), "{text}");
    }
}

#[test]
fn phases_are_one_list() {
    assert_replies(
        &[
            "Phase 1:\nDisk 1: A -> B\nPhase 2:\nDisk 2: A -> C\nPhase 3:\nDisk 1: B -> C",
            "```\n[[1,0,1],[2,0,2]]\n```\nand then\n```\n[[1,1,2]]\n```",
            "First:\n1. Disk 1: X -> Y\n2. Disk 2: X -> Z\n\nTo finish:\n1. Disk 1: Y -> Z",
        ],
        Ok("1AB 2AC 1BC"),
    );
    let headed = [
        "**Clear the way**\n- Disk 1: A -> B\n\n**Move the largest disk to C**\n- Disk 2: A -> C\n\n**Restack**\n- Disk 1: B -> C",
        "1. Disk 1: A -> B\n\n**Move disk 2 from A to C**\n2. Disk 2: A -> C\n\n**Restack**\n3. Disk 1: B -> C",
    ];
    assert_replies(&headed, Ok("1AB 2AC 1BC"));
    assert_replies(&["Phase 1:\nA -> B\nA -> B\nPhase 2:\nB -> C"], Ok("AB AB BC"));
}

#[test]
fn thinking_is_no_answer_in_any_tag() {
    for (open, close) in [
        ("<think>", "</think>"),
        ("<Thinking>", "</Thinking>"),
        ("<reasoning>", "</reasoning>"),
        ("[THINK]", "[/THINK]"),
    ] {
        assert_replies(
            &[&format!("{open}{{LIST}}{close} I pass."), &format!("{{LIST}}{close}")],
            Err(Cause::NoMoves),
        );
        assert_replies(&[&format!("{open}<answer>{{LIST}}</answer>")], Err(Cause::StillThinking));
        assert_replies(&[&format!("{open}{{DRAFT}}{close}{{LIST}}")], Ok("1AB 2AC 1BC"));
    }
}

#[test]
fn a_note_says_which_lines_were_judged() {
    let list =
        read(&reply("<think>\n{DRAFT}\n</think>\nHere:\n{SENTENCES}\nDone."), EXTRACT).unwrap();
    assert_eq!(list.notes(), ["judged lines 5 to 7"]);
}

#[test]
fn depths_of_a_recursion_neither_split_nor_join_lists() {
    let moves = ["1AC", "2AB", "1CB", "3AC", "1BA", "2BC", "1AC"];
    for deepest in [2, 3] {
        let line = |text: &&str| {
            let (disk, from, to) = (&text[..1], &text[1..2], &text[2..]);
            let depth = deepest + 1 - disk.parse::<u8>().unwrap();
            format!("[{depth}] move disk {disk} from {from} to {to}\n")
        };
        let list: String = moves.iter().map(line).collect();
        let smaller = "[1] move disk 1 from A to B\n[0] move disk 2 from A to C\n\
                       [1] move disk 1 from B to C";
        let both = format!("{smaller}\n\nThree disks:\n{list}");
        assert_replies(&[&list, &both], Ok(&moves.join(" ")));
    }
}

#[test]
fn each_candidate_says_at_which_character_it_starts() {
    let reply = "Hi <think>塔 \\left[x\\right]\r\nＩ could try moves = [[1,0,2],[2,0,1]] but then moves = [[1,0,1],[2,0,2]].\n\
                 </think>So:\n\n  Move disk 1 from A to B\nMove disk 2 from A to C\nMove disk 1 from B to C";
    let mut options = hanoi_puzzle::notation::ReadOptions::default();
    (options.extract, options.all_answers) = (true, true);
    let guide = crate::guide(&crate::tower(3, 2).resolve().unwrap());
    let candidates =
        hanoi_puzzle::grade::grade(&guide, reply, &options).unwrap().candidates.unwrap();
    let start = |offset| reply.chars().skip(offset).take(7).collect::<String>();
    let starts: Vec<String> = candidates.iter().map(|one| start(one.offset)).collect();
    assert_eq!(starts, ["[1,0,2]", "[1,0,1]", "Move di"]);
}
