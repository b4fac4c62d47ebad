//! What a model or its client puts around a chapter: escapes, reasoning, a fence, remarks and a footer.

use std::borrow::Cow;

use regex::Captures;

use super::{Cleaner, has_prose, is_blank, is_spacer, quoted};
use crate::manuscript::{Form, Heading, Style};
use crate::msg;
use crate::prose::{Tag, is_footer, is_remark_of, reasoning_tags};
use crate::text::{is_letter, pattern};

pattern!(ESCAPE, r#"\\+(?:u(?<code>[0-9a-fA-F]{4})|(?<letter>[nrt"]))"#);
// Between two sentences, or twice in a row, which a Windows path or a line of code hardly has.
pattern!(
    ESCAPED_BREAK,
    r#"[。！？…”」』】）]\s?(\\+r)?\\+n[^"]|[.!?"*]\s?(\\+r)?\\+n[A-Z“]|\\n\\+[rn][^"]"#
);
// The rest match one folded line, without the marks around it.
pattern!(
    OPENING_REMARK,
    r"(?x) ^( ((好的?|当然|没问题|收到|明白了?|遵命)[,!。~]\s*)? (根据.{0,30},)? (以下|下面)(就|便)?(是|为)
      | (好的|当然|没问题|收到|明白了?)[,!。~].{0,30}(这是|我来|我将|为[你您]) )
      .{0,50} (章|正文|续写) [^“”]*$
    | ^((sure|certainly|of\ course|okay|ok|absolutely)[,!.]\s*)?
      (here\ is|here['’]s|below\ is) .{0,40} \b(chapter|draft|continuation)\b [^“”]*$
    | ^((はい|承知(いた)?しました|かしこまりました)[、。!]\s*)* 以下[がはに] .{0,30} (章|话|本文|[続续]き)"
);
pattern!(
    CLOSING_REMARK,
    r"(?x) ^(希望|如果?[你您]?(需|有|想)|若需|需要我|是否需要|要不要我|以上(就|便)?是)
      .{0,60} ([本这该下一]章|第.{1,6}章|正文|续写|润色)
    | ^(如果?[你您]?(需|有|想)|若需) .{0,30} (修改|调整) .{0,30} (告诉我|告知)
    | ^(i\ hope|let\ me\ know|would\ you\ like|shall\ i|do\ you\ want\ me|if\ you(['’]d|\ would)\ like)\b
      .{0,80} \b(chapter|revisions?|any\ (changes|edits|adjustments))\b"
);

impl Cleaner<'_> {
    /// Undoes a second round of JSON escaping.
    pub fn unescape<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        let is_one_line = !text.contains('\n') && text.matches("\\n").count() > 1;
        if !is_one_line && !ESCAPED_BREAK.is_match(text) {
            return text.into();
        }
        self.notices.push(msg!("cleaned-escapes"));
        ESCAPE.replace_all(text, |found: &Captures<'_>| {
            let code =
                found.name("code").and_then(|code| u32::from_str_radix(code.as_str(), 16).ok());
            match (
                found.name("letter").map(|letter| letter.as_str()),
                code.and_then(char::from_u32),
            ) {
                (Some("n"), _) => "\n".to_owned(),
                (Some("t"), _) => "\t".to_owned(),
                (Some("r"), _) => String::new(),
                (Some(quote), _) => quote.to_owned(),
                (None, Some(character)) => character.to_string(),
                (None, None) => found[0].to_owned(),
            }
        })
    }

    /// A block that is never closed, and that no heading ends, is left for the gate to refuse.
    pub fn drop_reasoning(&mut self, text: &str) -> String {
        let (mut kept, mut from, mut open) = (String::new(), 0, None);
        for (index, (tag, span)) in reasoning_tags(text).enumerate() {
            let start = match (tag, open) {
                (Tag::Opening, _) => {
                    open = open.or(Some(span.start));
                    continue;
                }
                (Tag::Closing, Some(start)) => start,
                // A client dropped the opening tag.
                (Tag::Closing, None) if index == 0 && text[span.end..].contains(is_letter) => 0,
                (Tag::Closing, None) => span.start,
            };
            kept.push_str(&text[from..start]);
            (from, open) = (span.end, None);
        }
        if let Some((start, end)) =
            open.and_then(|start| Some((start, chapter_start(text, start)?)))
        {
            kept.push_str(&text[from..start]);
            from = end;
        }
        kept.push_str(&text[from..]);
        if kept.len() < text.len() {
            let count = text.chars().count() - kept.chars().count();
            self.notices.push(msg!("cleaned-reasoning", count = count));
        }
        kept
    }

    /// Takes off a fence around the whole chapter. One around a status panel or a letter stays.
    pub fn drop_fence(&mut self, lines: &mut Vec<&str>) {
        let filled: Vec<usize> = (0..lines.len()).filter(|&at| !is_blank(lines[at])).collect();
        let fences: Vec<usize> = filled.iter().copied().filter(|&at| is_fence(lines[at])).collect();
        let (Some(&first), Some(&last)) = (fences.first(), fences.last()) else { return };
        let size = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let is_labelled = ["markdown", "md"].contains(&lines[first].trim().trim_matches('`'));
        let (opens, closes) = (filled.first() == Some(&first), filled.last() == Some(&last));
        let holds_most = size(&lines[first..=last]) * 4 >= size(lines) * 3;
        let to_remove = match fences.len() {
            // Its other half is in another piece of the draft, or was cut off.
            1 if opens || closes => vec![first],
            2 if holds_most => vec![last, first],
            count if is_labelled && opens && count % 2 == 1 => vec![first],
            _ if is_labelled && holds_most => vec![last, first],
            _ => return,
        };
        for at in to_remove {
            lines.remove(at);
        }
        self.notices.push(msg!("cleaned-fence"));
    }

    pub fn drop_opening_remarks(&mut self, lines: &mut Vec<&str>) {
        while let Some(at) = lines.iter().position(|line| !is_spacer(line))
            && is_remark_of(&OPENING_REMARK, lines[at])
            && has_prose(&lines[at + 1..])
        {
            self.notices.push(msg!("cleaned-remark", line = quoted(lines[at])));
            let spacers = lines[at + 1..].iter().take_while(|line| is_spacer(line)).count();
            lines.drain(..=at + spacers);
        }
    }

    pub fn drop_footers(&mut self, lines: &mut Vec<&str>) {
        while let Some(at) = lines.iter().rposition(|line| !is_spacer(line)) {
            let line = lines[at];
            let is_remark = is_remark_of(&CLOSING_REMARK, line);
            // A footer in brackets may follow the last sentence on its line.
            let bracketed = || {
                let start = line.rfind(['（', '(', '【', '['])?;
                Some(start).filter(|&start| is_footer(&line[start..]))
            };
            let start = if is_remark || is_footer(line) { Some(0) } else { bracketed() };
            let Some((prose, footer)) = start.map(|start| line.split_at(start)) else { break };
            if is_spacer(prose) && !has_prose(&lines[..at]) {
                break;
            }
            self.notices.push(match is_remark {
                true => msg!("cleaned-remark", line = quoted(footer)),
                false => msg!("cleaned-footer", line = quoted(footer)),
            });
            lines.truncate(at);
            lines.push(prose);
            while lines.pop_if(|line| is_spacer(line)).is_some() {}
        }
    }
}

/// Tildes alone are a scene break.
fn is_fence(line: &str) -> bool {
    let line = line.trim();
    let label = line.trim_start_matches('`');
    line.len() - label.len() >= 3 && label.chars().all(|c| c.is_ascii_alphabetic() || c == ' ')
}

/// Where the chapter starts, after reasoning that opens at `from` and is not closed.
fn chapter_start(text: &str, from: usize) -> Option<usize> {
    let mut at = from;
    text[from..].split_inclusive('\n').find_map(|line| {
        at += line.len();
        let is_heading = Heading::read(line, None).is_some_and(|heading| {
            matches!(heading.style, Style::Chapter | Style::Episode) && heading.form == Form::Clear
        });
        (is_heading || is_fence(line)).then(|| at - line.len())
    })
}
