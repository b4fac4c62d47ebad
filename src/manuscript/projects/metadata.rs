//! The blocks of metadata that models add before and after a chapter's prose.

use crate::manuscript::has_word;
use crate::manuscript::lines::{Line, Mark, total_chars};
use crate::manuscript::typography::is_rule;
use crate::text::name_key;

const METADATA_WORDS: [&str; 7] =
    ["摘要", "元数据", "统计", "信息", "metadata", "summary", "wordcount"];
/// A heading that starts with one of these is about the chapter, and not about something in the story.
const OF_THE_CHAPTER: [&str; 4] = ["本章", "章节", "chapter", "meta"];
/// Labels that no speaker and no game panel would have.
const METADATA_KEYS: &str = "字数 本章字数 总字数 字数统计 章节 章节号 视角 摘要 本章摘要 钩子 章末钩子 伏笔 爽点 出场人物 出场角色 \
    words wordcount chapter pov summary strand hook";
/// The most lines that a block of metadata has.
const MAX_BLOCK_LEN: usize = 80;

/// `- 字数：2000`, `> **POV**: Mara`.
fn is_field(line: &Line<'_>) -> bool {
    let key = line.text.split([':', '：']).next().filter(|key| key.len() < line.text.len());
    key.is_some_and(|key| key.starts_with(['-', '>', '*']) && key.chars().count() <= 20)
}

fn has_metadata_key(line: &Line<'_>) -> bool {
    let Some((key, _)) = line.text.split_once([':', '：']) else { return false };
    has_word(METADATA_KEYS, &name_key(key.trim_matches(['-', '>', '*', ' '])))
}

fn opens_comment(line: &Line<'_>) -> bool {
    line.text.trim_start().starts_with("<!--")
}

fn closes_comment(line: &Line<'_>) -> bool {
    line.text.ends_with("-->")
}

/// The length of the comment or run of fields that `lines` start with. They run inwards from
/// either end of a chapter.
fn block<'l>(
    lines: impl Iterator<Item = &'l Line<'static>> + Clone,
    [is_outer_end, is_inner_end]: [fn(&Line<'_>) -> bool; 2],
    inner_mark: &str,
) -> usize {
    let lines = lines.take(MAX_BLOCK_LEN);
    if lines.clone().find(|line| !line.is_blank()).is_some_and(is_outer_end) {
        let inner = lines.enumerate().find(|(_, line)| line.text.contains(inner_mark));
        return inner.filter(|(_, line)| is_inner_end(line)).map_or(0, |(at, _)| at + 1);
    }
    let run = lines.take_while(|line| line.is_blank() || is_rule(&line.text) || is_field(line));
    let (mut fields, mut is_metadata) = (0, false);
    for (at, line) in run.enumerate() {
        // Dialogue has the shape of fields too, so the block ends at its rule and needs a known key.
        if is_rule(&line.text) && fields > 0 {
            return if fields >= 2 && is_metadata { at + 1 } else { 0 };
        }
        fields += usize::from(is_field(line));
        is_metadata |= has_metadata_key(line);
    }
    0
}

/// Whether the lines under a heading such as 信息 describe the chapter, and are not part of it.
fn is_metadata_section(section: &[Line<'_>]) -> bool {
    let Some((heading, body)) = section.split_first() else { return false };
    let heading = name_key(&heading.text);
    let is_of_chapter =
        heading == "元数据" || OF_THE_CHAPTER.iter().any(|start| heading.starts_with(start));
    let is_listed = |line: &Line<'_>| {
        is_field(line) || has_metadata_key(line) || line.text.trim_start().starts_with("- ")
    };
    let paragraphs =
        body.iter().filter(|line| !line.is_blank() && !is_rule(&line.text) && !is_listed(line));
    let is_summary = is_of_chapter && (heading.ends_with("摘要") || heading.ends_with("summary"));
    paragraphs.count() <= usize::from(is_summary)
        && (is_of_chapter || body.iter().any(has_metadata_key))
}

pub fn take_metadata(lines: &mut Vec<Line<'static>>) -> Vec<Line<'static>> {
    let heads_metadata = |line: &Line<'_>| {
        matches!(line.mark, Mark::Level(_))
            && METADATA_WORDS.iter().any(|word| name_key(&line.text).ends_with(word))
    };
    let headed = lines.iter().rposition(heads_metadata).filter(|at| {
        lines.len() - at <= MAX_BLOCK_LEN
            && total_chars(&lines[..*at]) > 0
            && is_metadata_section(&lines[*at..])
    });
    let is_text = |line: &Line<'_>| !line.is_blank() && !is_rule(&line.text);
    let end = match headed {
        Some(at) => lines[..at].iter().rposition(is_text).map_or(at, |last| last + 1),
        None => lines.len() - block(lines.iter().rev(), [closes_comment, opens_comment], "<!--"),
    };
    let mut closing = lines.split_off(end);
    let mut taken: Vec<_> =
        lines.drain(..block(lines.iter(), [opens_comment, closes_comment], "-->")).collect();
    taken.append(&mut closing);
    taken
}
