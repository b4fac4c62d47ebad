//! A chapter's own heading, at the top of its text or in its title.

use super::{Cleaner, has_prose, is_blank, is_spacer, quoted};
use crate::manuscript::{Form, Heading, Style};
use crate::msg;
use crate::story::ChapterName;
use crate::text::{fold, is_cjk, name_key};

/// One each for the book's title, the volume's, the chapter's number and its title.
const MAX_HEADING_LINES: usize = 4;
const TITLE_LABELS: [&str; 5] = ["标题:", "章节标题:", "章名:", "title:", "タイトル:"];

impl Cleaner<'_> {
    pub fn take_heading(&mut self, lines: &mut Vec<&str>) {
        let mut found_title = None;
        for taken in 0..MAX_HEADING_LINES {
            let Some(at) = lines.iter().position(|line| !is_blank(line)) else { break };
            let rest = &lines[at + 1..];
            let known = self.title.as_deref().or(found_title.as_deref());
            // A volume's line goes with the chapter's, above or below it.
            let is_volume =
                is_division(lines[at]) && (taken > 0 || starts_chapter(self.chapter, rest));
            let title = match title_in(self.chapter, lines[at], rest, known) {
                _ if is_volume => found_title.clone().unwrap_or_default(),
                Some(title) => title,
                None => break,
            };
            if !has_prose(rest) {
                break;
            }
            // The chapter's title comes after the book's and the volume's, so the last one wins.
            found_title = Some(title).filter(|title| !title.is_empty());
            self.notices.push(msg!("cleaned-heading", line = quoted(lines[at])));
            let spacers = rest.iter().take_while(|line| is_spacer(line)).count();
            lines.drain(..=at + spacers);
        }
        self.title = self.title.take().or(found_title);
    }
}

/// `title` without the chapter's number or the marks of a heading.
pub fn bare_title(chapter: &ChapterName, title: &str) -> String {
    let mut bare = title.to_owned();
    // The number may be there twice, in digits and in words.
    for _ in 0..2 {
        let level = level(&bare);
        let Some(heading) = Heading::read(&bare, level) else { break };
        if names_chapter(chapter, &heading, &bare) || matches!(heading.style, Style::Marked(_)) {
            bare = heading.title;
        }
    }
    bare
}

/// The title that `line` gives, which may be empty, if it is a heading of the whole chapter.
fn title_in(
    chapter: &ChapterName,
    line: &str,
    rest: &[&str],
    known: Option<&str>,
) -> Option<String> {
    let plain = line.trim().trim_matches(['#', '*', ' ', '\u{3000}']);
    let is_sentence = plain.ends_with(['。', '.', '，', ',', '”', '"', '」', '…']);
    let is_known = |title: &str| known.is_some_and(|known| name_key(known) == name_key(title));
    if TITLE_LABELS.iter().any(|label| fold(plain).starts_with(label)) && !is_sentence {
        let title = plain.split_once([':', '：'])?.1.trim_matches(['*', ' ']);
        return (known.is_none() || is_known(title)).then(|| bare_title(chapter, title));
    }
    let marked = level(line);
    let heading = Heading::read(line, marked);
    if let Some(heading) = heading.as_ref().filter(|heading| {
        let is_set_apart = marked.is_some() || line.trim_start().starts_with("**");
        let is_bare = matches!(heading.style, Style::Bare(..));
        names_chapter(chapter, heading, plain)
            && (!is_bare || is_known(&heading.title) || (is_set_apart && !has_sibling(line, rest)))
    }) {
        return Some(bare_title(chapter, &heading.title));
    }
    // One of several headings at its level starts a section, and not the chapter.
    let is_only_heading = marked.is_some() && !has_sibling(line, rest);
    (is_only_heading || (is_known(plain) && !is_sentence)).then(|| plain.to_owned())
}

fn is_division(line: &str) -> bool {
    Heading::read(line, None).is_some_and(|found| found.is_division() && found.form == Form::Clear)
}

fn starts_chapter(chapter: &ChapterName, lines: &[&str]) -> bool {
    lines.iter().find(|line| !is_blank(line)).is_some_and(|line| {
        Heading::read(line, level(line)).is_some_and(|found| names_chapter(chapter, &found, line))
    })
}

/// Whether `heading`, read from `line`, is a chapter's label and not a title that looks like one.
fn names_chapter(chapter: &ChapterName, heading: &Heading, line: &str) -> bool {
    let is_same = heading.number.is_some() && heading.number == chapter.number();
    match heading.style {
        // The model may count within the volume, so any number will do.
        Style::Chapter | Style::Episode if heading.form <= Form::Long => heading.number.is_some(),
        Style::Chapter | Style::Episode => is_same && heading.form == Form::Glued,
        Style::Section | Style::Act => is_same && heading.form == Form::Clear,
        Style::Extra => {
            let (label, name) = (name_key(&heading.label), name_key(&chapter.to_string()));
            heading.form == Form::Clear && (name.starts_with(&label) || label.starts_with(&name))
        }
        // "3 Wishes" is a title, even of chapter 3.
        Style::Bare(..) => {
            let is_run_on = line.contains(&format!("{} {}", heading.label, heading.title))
                && heading.label.ends_with(char::is_alphanumeric)
                && !heading.label.starts_with('0')
                && !heading.title.starts_with(is_cjk);
            is_same && heading.form == Form::Clear && !is_run_on
        }
        _ => false,
    }
}

/// The level of a Markdown heading. Chinese models often leave out the space.
fn level(line: &str) -> Option<u8> {
    let line = line.trim();
    let rest = line.trim_start_matches('#');
    // #话题# is a hashtag.
    let is_heading =
        rest.starts_with([' ', '第']) || (rest.starts_with(is_cjk) && !rest.contains('#'));
    u8::try_from(line.len() - rest.len()).ok().filter(|level| (1..=6).contains(level) && is_heading)
}

fn has_sibling(line: &str, rest: &[&str]) -> bool {
    level(line).is_some_and(|depth| rest.iter().any(|other| level(other) == Some(depth)))
}
