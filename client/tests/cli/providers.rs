//! `tasks --requests`, and `check --tasks` on what providers send back.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;

const ONE_DISK: &str = "-n 1 --from A --to C";

fn jsonl(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("{object}\n")).collect()
}

fn tasks(flags: &str) -> Vec<Value> {
    run(&format!("tasks --local {flags}")).objects(0)
}

fn check(tasks: &[Value], replies: &[Value]) -> Ran {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, jsonl(tasks)).unwrap();
    let line =
        format!("check --local --batch --json --all-answers --tasks {} -", file.path().display());
    feed(command(&line), jsonl(replies).as_bytes())
}

fn openai(body: Value) -> Value {
    json!({"id": "batch_req_1", "response": {"status_code": 200, "request_id": "1", "body": body}, "error": null})
}

fn chat(message: Value, finish_reason: &str) -> Value {
    let choices = json!([{"index": 0, "message": message, "finish_reason": finish_reason}]);
    openai(
        json!({"model": "m", "choices": choices, "usage": {"prompt_tokens": 9, "completion_tokens": 5}}),
    )
}

fn anthropic(content: Value, stop_reason: &str) -> Value {
    let usage = json!({"input_tokens": 9, "output_tokens": 5});
    let message = json!({"role": "assistant", "model": "m", "content": content, "stop_reason": stop_reason, "usage": usage});
    json!({"result": {"type": "succeeded", "message": message}})
}

fn to(request: &Value, mut reply: Value) -> Value {
    reply["custom_id"] = request["custom_id"].clone();
    reply
}

/// The verdicts on one line that answers the task of one disk.
fn verdicts(line: Value) -> Vec<Value> {
    let requests = tasks(&format!("{ONE_DISK} --requests m"));
    let ran = check(&requests, &[to(&requests[0], line)]);
    ran.objects(ran.code)
}

#[test]
fn a_request_has_only_what_a_provider_takes() {
    let body = r#"{"temperature":0.5,"messages":[{"role":"system","content":"Think."}]}"#;
    let requests = tasks(&format!("{ONE_DISK} --samples 2 --requests m --body {body}"));
    let [first, second] = tasks(&format!("{ONE_DISK} --samples 2")).try_into().unwrap();
    assert_eq!((&first["id"], &second["sample"]), (&second["id"], &json!(2)));
    let messages = json!([{"role": "system", "content": "Think."}, {"role": "user", "content": first["prompt"]}]);
    let expected = |sample: u32| {
        json!({"custom_id": format!("{}-{sample}-Cu", first["id"].as_str().unwrap()), "method": "POST",
               "url": "/v1/chat/completions", "body": {"model": "m", "temperature": 0.5, "messages": messages}})
    };
    assert_eq!(requests, [expected(1), expected(2)]);
}

#[test]
fn replies_in_any_order_join_the_rows_or_the_requests() {
    for prompt in ["moves", "triples", "step"] {
        let flags = format!("-n 3..4 --count 3 --rules cyclic --prompt {prompt}");
        let rows = tasks(&format!("{flags} --samples 2"));
        let requests = tasks(&format!("{flags} --samples 2 --requests m"));
        let answer = |(request, row): (&Value, &Value)| {
            to(request, chat(json!({"role": "assistant", "content": row["answer"]}), "stop"))
        };
        let replies: Vec<Value> = requests.iter().zip(&rows).rev().map(answer).collect();
        for file in [&rows, &requests, &tasks(&flags)] {
            let ran = check(file, &replies);
            assert_eq!((ran.objects(0).len(), &*ran.err), (12, ""));
            for (verdict, row) in ran.objects(0).iter().zip(rows.iter().rev()) {
                assert_has(
                    verdict,
                    json!({"id": row["id"], "score": 1.0, "model": "m", "tokens": 5, "truncated": false}),
                );
            }
        }
    }
}

#[test]
fn a_reply_that_ran_out_of_tokens_fails_unless_it_had_answered() {
    let (answer, said) =
        ("Move disk 1 from A to C", "Move disk 1 from A to C\n\nLet me explain why th");
    let thinking = json!({"type": "thinking", "thinking": answer, "signature": "x"});
    let cut = |output: Value| {
        let details = json!({"reason": "max_output_tokens"});
        openai(
            json!({"model": "m", "status": "incomplete", "incomplete_details": details, "output": output, "usage": {"output_tokens": 5}}),
        )
    };
    let reasoning =
        json!({"type": "reasoning", "summary": [{"type": "summary_text", "text": answer}]});
    let message = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": said}]});
    let completion = json!({"model": "m", "choices": [{"text": said, "finish_reason": "length"}], "usage": {"completion_tokens": 5}});
    for (line, score) in [
        (chat(json!({"content": null}), "length"), 0.0),
        (chat(json!({"content": "", "reasoning_content": answer}), "length"), 0.0),
        (chat(json!({"content": said, "reasoning": "AB"}), "length"), 1.0),
        (openai(completion), 1.0),
        (cut(json!([reasoning])), 0.0),
        (cut(json!([reasoning, message])), 1.0),
        (anthropic(json!([]), "max_tokens"), 0.0),
        (anthropic(json!([thinking]), "model_context_window_exceeded"), 0.0),
        (anthropic(json!([thinking, {"type": "text", "text": said}]), "max_tokens"), 1.0),
    ] {
        assert_has(
            &verdicts(line)[0],
            json!({"score": score, "truncated": true, "tokens": 5, "model": "m"}),
        );
    }
    let [verdict] = verdicts(anthropic(json!([thinking]), "max_tokens")).try_into().unwrap();
    assert_has(
        &verdict["candidates"][0],
        json!({"thinking": true, "outcome": "solved", "offset": 7}),
    );
}

#[test]
fn a_request_that_failed_is_a_bad_record() {
    let error = json!({"message": "Too\u{1b} busy"});
    for (line, words) in [
        (
            json!({"response": null, "error": {"code": "batch_expired", "message": "Too late"}}),
            "Too late",
        ),
        (
            json!({"response": {"status_code": 429, "body": {"error": error}}, "error": null}),
            r"Too\u{1b} busy",
        ),
        (json!({"response": {"status_code": 500, "body": null}}), "status 500"),
        (json!({"response": {"status_code": 400, "body": null}, "error": "No room"}), "No room"),
        (chat(json!({"content": "AC"}), "abort"), "abort"),
        (openai(json!({"status": "failed", "output": []})), "failed"),
        (
            json!({"result": {"type": "errored", "error": {"type": "error", "error": error}}}),
            "busy",
        ),
        (json!({"result": {"type": "canceled"}}), "canceled"),
        (json!({"result": {"type": "expired"}}), "expired"),
    ] {
        let [verdict] = verdicts(line).try_into().unwrap();
        assert_has(
            &verdict,
            json!({"cause": "BAD_RECORD", "score": null, "disks": 1, "truncated": null}),
        );
        assert!(verdict["error"].as_str().unwrap().ends_with(words), "{verdict}");
    }
}

#[test]
fn each_choice_is_a_sample() {
    let choices =
        ["AC", "AB"].map(|text| json!({"message": {"content": text}, "finish_reason": "stop"}));
    let found = verdicts(openai(json!({"choices": choices, "usage": {"completion_tokens": 4}})));
    let found: Vec<Value> =
        found.iter().map(|one| json!([one["outcome"], one["tokens"]])).collect();
    assert_eq!(json!(found), json!([["solved", null], ["unfinished", null]]));
}

#[test]
fn what_finds_no_partner_is_counted_and_named() {
    let rows = [("a", 1), ("b", 1), ("b", 1), ("c", 2)]
        .map(|(id, disks)| json!({"id": id, "disks": disks, "meta": id}));
    let replies = ["x", "b", "a"].map(|id| json!({"id": id, "text": "AC", "tokens": [1, 2]}));
    let ran = check(&rows, &replies);
    let [stray, joined, _] = ran.objects(2).try_into().unwrap();
    assert_has(&stray, json!({"id": "x", "cause": "BAD_RECORD"}));
    assert_has(&joined, json!({"id": "b", "score": 1.0, "meta": "b", "tokens": null}));
    let notes = [
        "1 task with no reply: c",
        "1 task with fewer replies than samples: b",
        "1 reply with no task: x",
    ];
    assert_eq!(ran.err, notes.map(|note| format!("note: {note}\n")).concat());

    let replies = [("a", "m"), ("b", "m"), ("b", "n")]
        .map(|(id, model)| json!({"id": id, "text": "AC", "model": model}));
    let ran = check(&rows[..2], &replies);
    assert_eq!((ran.code, &*ran.err), (2, "note: 1 task with no reply from n: a\n"));
}

#[test]
fn a_reply_is_never_judged_against_the_wrong_task() {
    let requests = tasks(&format!("{ONE_DISK} --requests m --prompt step"));
    let replies = [to(&requests[0], chat(json!({"content": "AC"}), "stop"))];
    let error = |ran: Ran| ran.object(2)["error"].as_str().unwrap().to_owned();
    assert!(error(check(&tasks(ONE_DISK), &replies)).contains("asked for `step`"));
    assert!(error(check(&requests, &requests)).contains("this is a request"));
    let alone = feed(command("check --local --batch --json -"), jsonl(&replies).as_bytes());
    assert!(error(alone).contains("--tasks FILE"));
    check(&replies, &replies).fails(2, "line 1: this is a reply");
    check(&[json!({"custom_id": "own", "body": {}})], &replies).fails(2, "it gives no puzzle");
    let twins = [1, 2].map(|disks| json!({"id": 7, "disks": disks}));
    assert!(
        error(check(&twins, &[json!({"id": "7", "text": "AC"})]))
            .contains("several different tasks")
    );
}

#[test]
fn a_request_that_is_answered_twice_is_named() {
    let requests = tasks(&format!("{ONE_DISK} --requests m"));
    let reply = to(&requests[0], chat(json!({"content": "AC"}), "stop"));
    let ran = check(&requests, &[reply.clone(), reply]);
    assert!(
        ran.objects(0).len() == 2 && ran.err.contains("1 request that one model answered again"),
        "{ran:?}"
    );
}
