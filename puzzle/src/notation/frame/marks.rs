//! The marks that chat templates put around thinking, tools and turns.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Anchored, Input, MatchKind, StartKind};

use self::{Mark::*, Span::*};

/// Text between two marks that is not the assistant's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Span {
    Thinking,
    ToolCall,
    ToolOutput,
    /// The user's turn, in a template that has no header for the assistant's.
    Prompt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    /// Starts a span, which lasts up to this other mark or the end of the turn.
    Opens(Span, &'static str),
    Closes(Span),
    AssistantTurn,
    /// Starts the assistant's answer, unless the turn is another's.
    FinalChannel,
    /// Starts a turn of the user's, the system's or a tool's.
    OtherTurn,
    /// Ends the header of a turn, which may hold a name.
    EndOfHeader,
    EndOfTurn,
    StartOfText,
    /// Padding, or a wrapper of what the assistant says.
    Ignored,
    Answer,
    EndOfAnswer,
    /// A special token, `<|...|>`, that is not in the table.
    UnknownToken,
    /// A closing tag, `</...>`, that is not in the table.
    OtherTag,
}

/// The longest mark that matches wins, so a turn is another's unless its role is listed.
/// The case of ASCII letters does not matter.
#[rustfmt::skip]
const MARKS: &[(&str, Mark)] = &[
    // ChatML and Qwen. Most other families use these tags too.
    ("<|im_start|>assistant", AssistantTurn), ("<|im_start|>", OtherTurn), ("<|im_sep|>", EndOfHeader),
    ("<|im_end|>", EndOfTurn), ("<|endoftext|>", EndOfTurn),
    ("<think>", Opens(Thinking, "</think>")),
    ("<tool_call>", Opens(ToolCall, "</tool_call>")),
    ("<tool_response>", Opens(ToolOutput, "</tool_response>")),
    // Llama 3 and 4. Llama 2 has Mistral's marks.
    ("<|start_header_id|>assistant", AssistantTurn), ("<|start_header_id|>", OtherTurn), ("<|end_header_id|>", EndOfHeader),
    ("<|header_start|>assistant", AssistantTurn), ("<|header_start|>", OtherTurn), ("<|header_end|>", EndOfHeader),
    ("<|eot_id|>", EndOfTurn), ("<|eom_id|>", EndOfTurn), ("<|eot|>", EndOfTurn), ("<|eom|>", EndOfTurn),
    ("<|begin_of_text|>", StartOfText), ("<|end_of_text|>", EndOfTurn),
    ("<|finetune_right_pad_id|>", Ignored), ("<|finetune_right_pad|>", Ignored),
    ("<|reasoning_thinking_start|>", Opens(Thinking, "<|reasoning_thinking_end|>")),
    ("<|python_tag|>", Opens(ToolCall, "<|eom_id|>")), ("<|python_start|>", Opens(ToolCall, "<|python_end|>")),
    // Harmony. Only the final channel holds an answer.
    ("<|start|>assistant", AssistantTurn), ("<|start|>", OtherTurn), ("<|message|>", EndOfHeader),
    ("<|end|>", EndOfTurn), ("<|return|>", EndOfTurn), ("<|call|>", EndOfTurn),
    ("<|startoftext|>", StartOfText), ("<|constrain|>", Ignored),
    ("<|channel|>final", FinalChannel),
    ("<|channel|>analysis", Opens(Thinking, "<|end|>")), ("<|channel|>", Opens(ToolCall, "<|end|>")),
    // This is all that is left of Harmony's marks once a decoder has skipped the special tokens.
    ("assistantfinal", Closes(Thinking)),
    // DeepSeek. Its bars are full-width ones, which are ASCII by the time that they get here.
    ("<|Assistant|>", AssistantTurn), ("<|User|>", OtherTurn), ("<|System|>", OtherTurn),
    ("<|begin▁of▁sentence|>", StartOfText), ("<|end▁of▁sentence|>", EndOfTurn), ("<|▁pad▁|>", Ignored),
    ("<|tool▁calls▁begin|>", Opens(ToolCall, "<|tool▁calls▁end|>")),
    ("<|tool▁call▁begin|>", Opens(ToolCall, "<|tool▁call▁end|>")),
    ("<|DSML|function_calls>", Opens(ToolCall, "</|DSML|function_calls>")),
    ("<|DSML|tool_calls>", Opens(ToolCall, "</|DSML|tool_calls>")),
    ("<|DSML| calls>", Opens(ToolCall, "</|DSML| calls>")),
    ("<|tool▁outputs▁begin|>", Opens(ToolOutput, "<|tool▁outputs▁end|>")),
    ("<|tool▁output▁begin|>", Opens(ToolOutput, "<|tool▁output▁end|>")),
    ("<function_results>", Opens(ToolOutput, "</function_results>")),
    ("<tool_result>", Opens(ToolOutput, "</tool_result>")),
    // Gemma
    ("<start_of_turn>model", AssistantTurn), ("<start_of_turn>", OtherTurn), ("<end_of_turn>", EndOfTurn),
    ("<|turn>model", AssistantTurn), ("<|turn>", OtherTurn), ("<turn|>", EndOfTurn),
    ("<bos>", StartOfText), ("<eos>", EndOfTurn), ("<pad>", Ignored),
    ("<|channel>", Opens(Thinking, "<channel|>")), ("<unused94>", Opens(Thinking, "<unused95>")),
    ("<|tool_call>", Opens(ToolCall, "<tool_call|>")),
    ("<start_function_call>", Opens(ToolCall, "<end_function_call>")),
    ("<|tool_response>", Opens(ToolOutput, "<tool_response|>")),
    ("<start_function_response>", Opens(ToolOutput, "<end_function_response>")),
    ("```tool_code", Opens(ToolCall, FENCE)), ("```tool_output", Opens(ToolOutput, FENCE)),
    // Seed
    ("<seed:bos>assistant", AssistantTurn), ("<seed:bos>", OtherTurn), ("<seed:eos>", EndOfTurn), ("<seed:pad>", Ignored),
    ("<seed:think>", Opens(Thinking, "</seed:think>")),
    ("<seed:cot_budget_reflect>", Opens(Thinking, "</seed:cot_budget_reflect>")),
    ("<seed:tool_call>", Opens(ToolCall, "</seed:tool_call>")),
    // Kimi
    ("<|im_assistant|>", AssistantTurn), ("<|im_user|>", OtherTurn), ("<|im_system|>", OtherTurn),
    ("<|im_middle|>", EndOfHeader), ("[EOS]", EndOfTurn), ("[PAD]", Ignored),
    ("◁think▷", Opens(Thinking, "◁/think▷")),
    ("<|tool_calls_section_begin|>", Opens(ToolCall, "<|tool_calls_section_end|>")),
    ("<|tool_call_begin|>", Opens(ToolCall, "<|tool_call_end|>")),
    ("<|open|>message role=\"assistant\"<|sep|>", AssistantTurn), ("<|open|>message", OtherTurn),
    ("<|close|>message<|sep|>", EndOfTurn), ("<|end_of_msg|>", EndOfTurn),
    ("<|open|>think<|sep|>", Opens(Thinking, "<|close|>think<|sep|>")),
    ("<|open|>tools<|sep|>", Opens(ToolCall, "<|close|>tools<|sep|>")),
    ("<|open|>response<|sep|>", Ignored), ("<|close|>response<|sep|>", Ignored),
    // GLM, where the next role ends a turn. Its other roles are written as DeepSeek's are.
    ("<|observation|>", OtherTurn),
    ("[gMASK]<sop>", StartOfText), ("<|begin_of_box|>", Ignored), ("<|end_of_box|>", Ignored),
    // Mistral
    ("<s>", StartOfText), ("</s>", EndOfTurn),
    ("[INST]", Opens(Prompt, "[/INST]")), ("[SYSTEM_PROMPT]", Opens(Prompt, "[/SYSTEM_PROMPT]")),
    ("[AVAILABLE_TOOLS]", Opens(Prompt, "[/AVAILABLE_TOOLS]")),
    ("[THINK]", Opens(Thinking, "[/THINK]")),
    ("[TOOL_CALLS]", Opens(ToolCall, "</s>")), ("[TOOL_RESULTS]", Opens(ToolOutput, "[/TOOL_RESULTS]")),
    // What prompts ask for, and the transcripts of base models.
    ("<answer>", Answer), ("</answer>", EndOfAnswer),
    ("<thinking>", Opens(Thinking, "</thinking>")), ("<reasoning>", Opens(Thinking, "</reasoning>")),
    ("<thought>", Opens(Thinking, "</thought>")), ("<scratchpad>", Opens(Thinking, "</scratchpad>")),
    ("\nAssistant:", AssistantTurn), ("\nUser:", OtherTurn), ("\nHuman:", OtherTurn),
];

/// This closes a span only where the table says so. Anywhere else it is Markdown.
pub(super) const FENCE: &str = "```";
const LONGEST_UNKNOWN: usize = 64;

/// The marks with their closers, and a searcher whose patterns are in the same order.
struct Table {
    marks: Vec<Mark>,
    searcher: AhoCorasick,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let closers = MARKS.iter().filter_map(|(_, mark)| match mark {
        Opens(span, closer) => Some((*closer, Closes(*span))),
        _ => None,
    });
    // Of two equal texts the first wins, so a closer that also ends the turn keeps that meaning.
    let (texts, marks): (Vec<_>, _) = MARKS.iter().copied().chain(closers).unzip();
    let searcher = AhoCorasick::builder()
        .start_kind(StartKind::Anchored)
        .match_kind(MatchKind::LeftmostLongest)
        .ascii_case_insensitive(true)
        .build(texts);
    Table { marks, searcher: searcher.expect("a few short marks") }
});

/// Every mark of `text`, in order. One may start inside the one before.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Mark, Range<usize>)> {
    let bytes = text.as_bytes();
    // A list of triples is full of brackets, so those are ruled out first.
    let is_start = |next: &u8| next.is_ascii_alphabetic() || b"/|".contains(next);
    let brackets = memchr::memchr2_iter(b'<', b'[', bytes);
    let mut starts: Vec<usize> =
        brackets.filter(|at| bytes.get(at + 1).is_some_and(is_start)).collect();
    for start in ["◁", FENCE, "assistantfinal", "\nAssistant:", "\nUser:", "\nHuman:"] {
        starts.extend(memchr::memmem::find_iter(bytes, start));
    }
    starts.sort_unstable();
    starts.into_iter().filter_map(move |start| {
        match TABLE.searcher.find(Input::new(text).range(start..).anchored(Anchored::Yes)) {
            Some(found) => Some((TABLE.marks[found.pattern()], found.range())),
            None => unknown(&text[start..]).map(|(mark, length)| (mark, start..start + length)),
        }
    })
}

fn unknown(rest: &str) -> Option<(Mark, usize)> {
    let head = rest.strip_prefix('<')?;
    let inside = &head[..head.bytes().take(LONGEST_UNKNOWN).position(|byte| byte == b'>')?];
    let is_name = !inside.contains(char::is_whitespace) && inside.contains(char::is_alphabetic);
    let is_token = inside.starts_with('|') || inside.ends_with('|');
    let mark = if is_token { UnknownToken } else { OtherTag };
    (is_name && (is_token || inside.starts_with('/'))).then_some((mark, inside.len() + 2))
}
