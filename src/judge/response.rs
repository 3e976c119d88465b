//! Taking the final answer out of a model's whole text, by the rule in `docs/scoring.md`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::reading::{Reading, says_none};
use crate::domain::{Domain, Instance, Replay};

/// Only so much of a text's end is searched for an answer without tags.
const TAIL_BYTES: usize = 1 << 14;

/// A pattern that ignores letter case, compiled once, and copied for each thread to have its own
/// scratch space.
macro_rules! pattern {
    ($text:literal) => {{
        static SHARED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(concat!("(?i)", $text)).expect("a valid pattern"));
        thread_local!(static OWN: &'static Regex = Box::leak(Box::new(SHARED.clone())));
        OWN.with(|own| *own)
    }};
}

pub fn read(Instance { puzzle, state, .. }: &Instance, text: &str) -> Reading {
    if text.trim().is_empty() {
        return Reading::Missing;
    }
    match final_answer(puzzle, text) {
        Ok(answer) if answer.is_empty() && puzzle.model.replay(state, &[]) != Replay::Solved => {
            Reading::Unreadable("the answer is empty".into())
        }
        Ok(answer) => Reading::of(puzzle, &answer),
        Err(cause) => Reading::Unreadable(cause.into()),
    }
}

const CUT_OFF: &str = "the response is cut off";

fn final_answer(puzzle: &Domain, mut text: &str) -> Result<String, &'static str> {
    if let Some(tag) = pattern!(r"</?(?:think|thinking|reasoning)>").find_iter(text).last() {
        text = tag.as_str().starts_with("</").then(|| &text[tag.end()..]).ok_or(CUT_OFF)?;
    }
    if let Some(tag) = pattern!("<answer>").find_iter(text).last() {
        let end = pattern!("</answer>").find_at(text, tag.end()).ok_or(CUT_OFF)?;
        let inner = &text[tag.end()..end.start()];
        let whole = plain(inner);
        // Words within the tags may lead up to the moves.
        let narrowed = || marked(puzzle, inner.trim()).ok();
        return Ok((!is_answer(puzzle, &whole)).then(narrowed).flatten().unwrap_or(whole));
    }
    marked(puzzle, text.trim())
}

/// A stretch of the text that may be the answer.
struct Candidate {
    span: Range<usize>,
    answer: String,
    /// Whether it counts though the text after it breaks off.
    is_closed: bool,
}

/// The answer of a text without tags.
fn marked(puzzle: &Domain, text: &str) -> Result<String, &'static str> {
    if text.matches("```").count() % 2 == 1 || text.ends_with(':') {
        return Err(CUT_OFF);
    }
    let tail = (text.len().saturating_sub(TAIL_BYTES)..).find(|&at| text.is_char_boundary(at));
    let text = &text[tail.unwrap_or_default()..];
    let candidates = [boxed(text)?, announced(puzzle, text), set_off(puzzle, text)];
    // Of two that overlap, the one that is named first reads the place better.
    let later = |own: Candidate, other: Candidate| {
        if other.span.start >= own.span.end { other } else { own }
    };
    let last = candidates.into_iter().flatten().reduce(later).or_else(|| inline(puzzle, text));
    let Candidate { span, answer, is_closed } = last.ok_or("the response has no final answer")?;
    let breaks_off = text[span.end..].ends_with(|last: char| last.is_alphabetic() || last == ',');
    if breaks_off && !is_closed { Err(CUT_OFF) } else { Ok(answer) }
}

fn boxed(text: &str) -> Result<Option<Candidate>, &'static str> {
    const OPENING: &str = r"\boxed{";
    let Some(start) = text.rfind(OPENING) else { return Ok(None) };
    let (inner, mut open) = (&text[start + OPENING.len()..], 1);
    let closes = |byte: u8| {
        open += i32::from(byte == b'{') - i32::from(byte == b'}');
        open == 0
    };
    let inner = &inner[..inner.bytes().position(closes).ok_or(CUT_OFF)?];
    let span = start..start + OPENING.len() + inner.len() + 1;
    Ok(Some(Candidate { span, answer: plain(inner), is_closed: true }))
}

/// What follows the last "The solution is" or "Answer:" on its line, unless that is prose.
fn announced(puzzle: &Domain, text: &str) -> Option<Candidate> {
    let lead = pattern!(
        r"(?:solution|answer|sequence|moves)(?:[ *_]*(?:\([^)\n]*\))?[ *_]*:| (?:is|are|would be):?)"
    );
    let candidate = |lead: regex::Match| {
        let line = text[lead.end()..].lines().next()?;
        // A remark may follow, but no word that could be a move is taken for one.
        let remark = pattern!(
            r"(?-i)[^0-9]\.\s|\s\([0-9a-z]|\s[-–—]\s|[,;]? (?:which|that|for|in|as|since|because|with|to|so|giving)\s|[0-9]\.\s+[A-Z][a-z ]"
        );
        let end = remark
            .find(line)
            .map_or(line.len(), |remark| remark.start() + remark.as_str().find('.').unwrap_or(0));
        let answer = plain(&line[..end]);
        let is_count = answer.parse::<u32>().is_ok() && !is_answer(puzzle, &answer);
        let counts = says_none(&answer) || !(answer.is_empty() || is_count || is_prose(&answer));
        counts.then_some(Candidate {
            span: lead.start()..lead.end() + end,
            answer,
            is_closed: false,
        })
    };
    let mut found = Vec::from_iter(lead.find_iter(text)).into_iter().rev().find_map(candidate)?;
    // The moves may go on over the next lines.
    let mut rest = text[found.span.end..].split_inclusive('\n');
    if let Some(gap) = rest.next().filter(|gap| gap.trim().is_empty() && !says_none(&found.answer))
    {
        found.span.end += gap.len();
        for (line, moves) in rest.map_while(|line| Some((line, line_of_moves(puzzle, line)?))) {
            (found.span.end, found.answer) =
                (found.span.end + line.len(), found.answer + " " + &moves);
        }
    }
    Some(found)
}

fn line_of_moves(puzzle: &Domain, line: &str) -> Option<String> {
    let number =
        pattern!(r"^[\s*_#>]*(?:(?:(?:step|move) ?[0-9]+[*_]*[.):]|[0-9]+[.):])[*_]*|[-*•])\s")
            .find(line);
    let line = &line[number.map_or(0, |number| number.end())..];
    let remark = pattern!(r"\s(?:#|//)").find(line);
    let remark =
        remark.or_else(|| pattern!(r"\s[(\-–—]|:").find(line).filter(|_| number.is_some()));
    let line = &line[..remark.map_or(line.len(), |remark| remark.start())];
    // Most lines are prose, which shows early and without a copy.
    let is_sentence =
        pattern!(r"(?-i)^[A-Z]?[a-z]{2,},? [a-z']+ [a-z']+ [a-z']+ [a-z]").is_match(line);
    (!is_sentence)
        .then(|| plain(line))
        .filter(|moves| !moves.is_empty() && is_answer(puzzle, moves))
}

/// The last code fence of moves, or the last lines that hold nothing but moves.
fn set_off(puzzle: &Domain, text: &str) -> Option<Candidate> {
    let (mut found, mut end) = (None::<Candidate>, text.len());
    for line in text.split_inclusive('\n').rev() {
        let span = end - line.len()..end;
        end = span.start;
        let is_item = |line: &str| {
            line.trim_start_matches(['*', ' ']).starts_with(|c: char| c.is_ascii_digit())
                && line.contains(['.', ')'])
        };
        match (line_of_moves(puzzle, line), &mut found) {
            (Some(answer), None) => found = Some(Candidate { span, answer, is_closed: false }),
            (Some(moves), Some(found)) => {
                (found.span.start, found.answer) = (span.start, moves + " " + &found.answer);
            }
            // The items of a list may have empty lines between them.
            (None, Some(found))
                if line.trim().is_empty() && is_item(text[found.span.clone()].lines().next()?) => {}
            (None, Some(_)) => break,
            (None, None) => {}
        }
    }
    // A picture of a position may spell moves.
    found.filter(|found| puzzle.model.parse_state(&found.answer).is_err())
}

/// The last moves in backticks or bold, if they are in the last paragraph and not taken back.
fn inline(puzzle: &Domain, text: &str) -> Option<Candidate> {
    let spans = pattern!(r"`+[^`\n]+`+|\*\*[^*\n]+\*\*");
    let paragraph = text.rfind("\n\n").unwrap_or(0);
    let candidate = |span: regex::Match| {
        let answer =
            Some(plain(span.as_str())).filter(|own| !own.is_empty() && is_answer(puzzle, own))?;
        Some(Candidate {
            span: paragraph + span.start()..paragraph + span.end(),
            answer,
            is_closed: false,
        })
    };
    let last = spans.find_iter(&text[paragraph..]).filter_map(candidate).last()?;
    let doubt = pattern!(r"(?-u:\b)(?:but|not|however|wait|fails|failed|wrong)(?-u:\b)|n't");
    (!doubt.is_match(&text[last.span.end..])).then_some(last)
}

fn is_prose(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_lowercase))
        && text.split(' ').any(|word| word.bytes().filter(u8::is_ascii_digit).count() == 0)
}

fn is_answer(puzzle: &Domain, text: &str) -> bool {
    says_none(text) || !is_prose(text) && puzzle.model.parse_moves(text).is_ok()
}

/// Without markup, numbering and separators: words with one space between them.
fn plain(text: &str) -> String {
    let primed = pattern!(r"\^\{?\\prime\}?|\\prime").replace_all(text, "'");
    let markup = pattern!(
        r#"(?m)^```[a-z]*$|\\[a-z]+|\\.|(?:^|\s)[0-9]+[.)]\s|->|(?-u:\b)(?:and|then)(?-u:\b)|[`*$"“”\[\],;→~]"#
    );
    let bare = markup.replace_all(&primed, " ").replace(['{', '}', '^'], "");
    // Python's lists put moves in the very mark that makes a prime.
    fn unquoted(word: &str) -> &str {
        word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(word)
    }
    Vec::from_iter(bare.trim_end().trim_end_matches(['.', '!']).split_whitespace().map(unquoted))
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::puzzle;

    fn answer(name: &str, text: &str) -> Option<String> {
        final_answer(puzzle(name), text).ok()
    }

    const FORMS: [&str; 30] = [
        "@",
        "@.",
        "<answer>@</answer>",
        "<ANSWER>\n@\n</ANSWER>\nI hope that",
        "<answer>The solution is: **@**</answer>",
        "<answer>\n```text\n@\n```\n</answer>",
        "```\n@\n```",
        "Here it is:\n```text\n@\n```\nThat solves it.",
        "So ```@``` it is.",
        r"\boxed{@}",
        r"Therefore $\boxed{\text{@}}$ works",
        "So we get\n\\[\n\\boxed{@}\n\\]",
        "`@`",
        "**@**",
        "Play `@` to finish.",
        "So it must be **@**. Good luck!",
        "The solution is: @",
        "The solution is @.",
        "The solution is: @. It cannot be shorter.",
        "The answer is `@`, which takes 3 moves. The solution is optimal.",
        "**Final answer:** @ (3 moves)",
        "**Solution (3 moves):** @\nTotal moves: 3",
        "The solution is:\n\n@\n\nDone.",
        "The solution is: %",
        "<answer>%</answer>",
        "[%]",
        "The moves:\n#",
        "The solution is:\n#\n\nThis solves it.",
        "<answer>\n#\n</answer>",
        "<think>No: <answer>?</answer></think>\n@",
    ];

    #[test]
    fn the_final_answer_is_found_in_every_form_and_after_any_reasoning() {
        let puzzles = [
            ("cube htm", "R U2 F'", "D L"),
            ("mayan", "21R 31L 30R", "00R 10L"),
            ("tiles15", "U L D", "R R"),
        ];
        let reasoning = [
            "",
            "I could try ?, or maybe `?`. That fails.\n\n",
            "First **?** looked good. No.\n\n",
        ];
        for (name, moves, decoy) in puzzles {
            let items = (1..).zip(moves.split(' ')).map(|(n, played)| format!("{n}. {played}"));
            let list = Vec::from_iter(items).join("\n");
            for text in
                reasoning.iter().flat_map(|start| FORMS.map(|form| format!("{start}{form}")))
            {
                let text = text.replace('@', moves).replace('%', &moves.replace(' ', ", "));
                let text = text.replace('#', &list).replace('?', decoy);
                assert_eq!(answer(name, &text).as_deref(), Some(moves), "{text}");
            }
        }
    }

    #[test]
    fn odd_spellings_and_second_thoughts_are_read() {
        let solved = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
        for text in [
            r"\boxed{R\,U^2\;F^{\prime}}",
            r#"Answer: ['R', 'U2', "F'"]"#,
            "The solution is R → U2 → F'",
            "The solution is R, then U2, and then F'.",
            "The solution is: R U2\nF'",
            "1. **R** - turn the right face\n\n2. **U2** (a half turn)\n\n3. `F'`: the front",
            "Step 1: R\nStep 2: U2\nStep 3: F'",
            "- R\n- U2\n- F'",
            "```\nR   # right\nU2  # top\nF'\n```",
            "The solution is: D. Wait, no.\n```\nR U2 F'\n```",
            "```\nD\n```\nThat fails. The answer is R U2 F'.",
            "<answer>D</answer> No: <answer>R U2 F'</answer>",
            "The solution is: R U2 F'. Its last move is `F'`.",
            &format!("The solution is: R U2 F'\nThat gives:\n```\n{solved}\n```"),
        ] {
            assert_eq!(answer("cube htm", text).as_deref(), Some("R U2 F'"), "{text}");
        }
        assert_eq!(answer("cube htm", "`R`\nNo. The solution is: R Q F").as_deref(), Some("R Q F"));
        for text in [
            "<answer>none</answer>",
            "I looked.\nThe answer is: no solution.",
            "**Unsolvable**",
            "-1",
        ] {
            assert!(says_none(&answer("mayan", text).unwrap()), "{text}");
        }
    }

    #[test]
    fn reasoning_and_cut_off_text_hold_no_answer() {
        for text in [
            "Let me try R U and see.",
            "One idea is `R U`, but I am not sure.",
            "Maybe **R U** works.\n\nI give up.",
            "Let me try `R U` and see what the",
            "Try:\n```\nR U\n```\nNow I check whether the",
            "<think>The solution is: R U.",
            "<answer>R U</answer> No. <answer>R",
            "```\nR U",
            r"\boxed{R U",
            "`R U` fails. The solution is:",
            "The solution is hard to find.",
        ] {
            assert_eq!(answer("cube qtm", text), None, "{text}");
        }
    }
}
